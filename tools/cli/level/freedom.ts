import type { JointDefinition } from '../../../shared/api/joints.ts';
import type { Limit, Link } from './links.ts';

type Range = readonly [number, number];

/** The one of the world's joints that is nearest to a link's limits, in the link's first frame and in metres. */
export interface Freedom extends Pick<JointDefinition, 'type' | 'cone' | 'length' | 'stiffness' | 'damping'> {
  readonly axis?: number;
  readonly range?: Range | undefined;
  /** Where the limits hold it on each axis that is locked, along and about it. */
  readonly shift: readonly number[];
  readonly twist: readonly number[];
}

/** A range narrower than this is a lock. */
const LOCKED = 1e-4;
/** As far as a slider can go, and as little as a ball can be allowed to turn. */
const [MAX_TRAVEL, MIN_ANGLE] = [1000, 0.01];
const FREE: Range = [-Infinity, Infinity];
const AXES = [0, 1, 2];

const isLocked = ([min, max]: Range): boolean => max - min < LOCKED;
const isUnlimited = ([min, max]: Range): boolean => max - min >= 2 * Math.PI - LOCKED;
const reachOf = ([min, max]: Range): number => Math.max(-min, max);

/** Null if no joint is near. `leaveOut` hears of each way in which the one that is given differs. */
export function freedomOf(link: Link, scale: number, leaveOut: (what: string) => void): Freedom | null {
  const [along, about] = [false, true].map((turns) => AXES.map((axis) => rangeOf(link.limits, turns, axis))) as [
    Range[],
    Range[],
  ];
  const [slides, turns] = [along, about].map((ranges) => AXES.filter((axis) => !isLocked(ranges[axis]!))) as [
    number[],
    number[],
  ];
  const held = (ranges: Range[], by: number): number[] => ranges.map((range) => (isLocked(range) ? range[0] * by : 0));
  const locks = { shift: held(along, scale), twist: held(about, 1) };
  const distance = link.limits.findLast((limit) => !limit.turns && limit.axes.length === 3);
  const turnsFreely = about.every(isUnlimited);

  if (
    distance?.stiffness &&
    turnsFreely &&
    isLocked([Math.max(0, distance.min), distance.max]) &&
    (link.hasTrueStiffness || distance.max > 0)
  )
    return {
      ...locks,
      type: 'spring',
      length: distance.max * scale,
      stiffness: distance.stiffness,
      damping: distance.damping ?? 0,
    };
  if (link.limits.some(({ stiffness }) => stiffness !== undefined))
    leaveOut("the stiffness and damping of a joint's limits, which are rigid");

  if (slides.length === 1) {
    if (turns.length > 0) leaveOut('the turning of a joint that also slides');
    const [axis] = slides as [number];
    const range = along[axis]!.map((end) => Math.max(-MAX_TRAVEL, Math.min(MAX_TRAVEL, end * scale))) as [
      number,
      number,
    ];
    return { ...locks, type: 'slider', axis, range: along[axis]!.some(Number.isFinite) ? range : undefined };
  }
  if (slides.length > 0) {
    if (slides.length < 3 || !distance || distance.max === Infinity) return null;
    if (distance.min > 0) leaveOut("a joint's least distance");
    if (!turnsFreely || link.limits.some((limit) => !limit.turns && limit !== distance))
      leaveOut("a rope's other limits");
    return { ...locks, type: 'rope', length: distance.max * scale };
  }

  const angles = (range: Range): Range | undefined => {
    if (isUnlimited(range)) {
      if (
        range.some((end) => Number.isFinite(end) && Math.abs(end) > Math.PI + LOCKED) ||
        Number.isFinite(range[0]) !== Number.isFinite(range[1])
      )
        leaveOut("a joint's limits of over half a turn");
      return undefined;
    }
    if (reachOf(range) > Math.PI + LOCKED) leaveOut("a joint's limits of over half a turn");
    const [min, max] = [Math.max(-Math.PI, range[0]), Math.min(Math.PI, range[1])];
    return isLocked(range) ? [-MIN_ANGLE, MIN_ANGLE] : min < max ? [min, max] : undefined;
  };
  if (turns.length === 0) return { ...locks, type: 'fixed' };
  if (turns.length === 1) return { ...locks, type: 'hinge', axis: turns[0]!, range: angles(about[turns[0]!]!) };
  if (turnsFreely) return { ...locks, type: 'ball' };

  // A ball twists about one axis and swings evenly about the other two, so those are the two that are most alike.
  const swingsOf = (axis: number): Range[] => about.filter((_, other) => other !== axis);
  const misfitOf = (axis: number): number => {
    const ends = swingsOf(axis).flatMap(([min, max]) => [-min, max].map((end) => Math.min(Math.PI, end)));
    return Math.max(...ends) - Math.min(...ends);
  };
  const cone = link.limits.findLast((limit) => limit.turns && limit.axes.length === 2);
  const axis =
    AXES.find((each) => cone && !cone.axes.includes(each)) ??
    AXES.reduce((best, each) => (misfitOf(each) < misfitOf(best) ? each : best));
  if (misfitOf(axis) > MIN_ANGLE) leaveOut('the uneven swing of a joint, which gets a cone round all of it');
  const swing = Math.max(MIN_ANGLE, ...swingsOf(axis).map(reachOf));
  return { ...locks, type: 'ball', axis, range: angles(about[axis]!), ...(swing < Math.PI && { cone: swing }) };
}

/** A limit on several axes is on the distance or the angle from them, which is never below 0. The last limit wins. */
function rangeOf(limits: readonly Limit[], turns: boolean, axis: number): Range {
  const limit = limits.findLast((each) => each.turns === turns && each.axes.includes(axis));
  if (!limit) return FREE;
  const { axes, min, max } = limit;
  return axes.length === 1 || (min < 0 && min > -Infinity) ? [min, max] : [-max, max];
}
