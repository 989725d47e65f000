import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { LivePlayer } from '../../state/live-player.ts';

/** No step brings two bodies nearer than `CONTACT`. One that gives way keeps `SPACING`, which leaves the other room to go on. */
const CONTACT = 0.5;
export const SPACING = 0.6;
/** How far ahead a walker looks for someone to pass, and how wide a lane it wants. */
const SIGHT = 1.6;
const LANE = 0.7;
/** Eyes that differ by more are on different floors. */
const STOREY = 1.5;
/** A walker has the rank of one who is this near in front and going the same way. */
const CONVOY = 1.2;
/** The least that a body gives way by in a tick. */
const MIN_PACE = 0.03;

/** A player or an NPC, as the crowd sees them in one tick. */
export class Figure {
  readonly player: LivePlayer;
  readonly feet: Vec3 = newVec3();
  /** The way that it wants to go, of length 1, and how far in this tick. */
  wishX = 0;
  wishZ = 0;
  pace = 0;
  /** It need not pass anyone who is farther off than this, since it will have arrived. */
  range = 0;
  /** The lower has the right of way. */
  rank = Infinity;
  /** A player or a seated NPC never gives way. One that stands does only for a walker that `insists`. */
  yields: 'never' | 'if asked' | 'always' = 'never';
  insists = false;
  /** Which side it passes on, when either would do. */
  side = 1;
  /** The way that it chose, for it to face. */
  facingX = 0;
  facingZ = 0;
  hasMoved = false;
  gaveWay = false;
  readonly near: Figure[] = [];

  constructor(player: LivePlayer) {
    this.player = player;
  }
}

/** Moves a point as much of a way as walls and the ground allow. */
type Go = (figure: Figure, feet: Vec3, wayX: number, wayZ: number, isAstray: boolean) => void;

const to = newVec3();

/**
 * Moves every figure for one tick, in order of rank. Whoever is in the way of one that has moved goes next, and gives way
 * with the same right, so the first in rank always gets on. Those who follow it share its rank, and take a doorway as one.
 */
export function moveCrowd(figures: Figure[], go: Go): void {
  findNeighbours(figures);
  const walkers = figures.filter(({ pace }) => pace > 0).sort(byRank);
  for (const walker of walkers) {
    for (const other of walker.near)
      if (other.rank < walker.rank && follows(walker, other)) walker.rank = other.rank + 1e-3;
  }
  for (const walker of walkers.sort(byRank)) if (!walker.hasMoved) move(walker, null, go);
}

function byRank(a: Figure, b: Figure): number {
  return a.rank - b.rank || a.player.number - b.player.number;
}

function findNeighbours(figures: Figure[]): void {
  figures.sort((a, b) => a.feet[0] - b.feet[0]);
  for (const figure of figures) figure.near.length = 0;
  for (let i = 0; i < figures.length; i++) {
    const one = figures[i]!;
    one.hasMoved = one.gaveWay = false;
    for (let j = i + 1; j < figures.length && figures[j]!.feet[0] - one.feet[0] < SIGHT; j++) {
      const other = figures[j]!;
      if (gapBetween(one.feet, other.feet) > SIGHT || Math.abs(one.feet[1] - other.feet[1]) > STOREY) continue;
      one.near.push(other);
      other.near.push(one);
    }
  }
}

function gapBetween(a: ReadonlyVec3, b: ReadonlyVec3): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[2] - b[2]) ** 2);
}

/** How far another is in front of a figure that looks this way, and how far to its right. */
function ahead({ feet }: Figure, other: Figure, x: number, z: number): number {
  return (other.feet[0] - feet[0]) * x + (other.feet[2] - feet[2]) * z;
}

function aside(figure: Figure, other: Figure, x: number, z: number): number {
  return ahead(figure, other, -z, x);
}

function agreement(a: Figure, b: Figure): number {
  return a.pace > 0 && b.pace > 0 ? a.wishX * b.wishX + a.wishZ * b.wishZ : 0;
}

function follows(walker: Figure, leader: Figure): boolean {
  const isBehind = ahead(walker, leader, walker.wishX, walker.wishZ) > 0;
  return isBehind && agreement(walker, leader) > 0.3 && gapBetween(walker.feet, leader.feet) < CONVOY;
}

function move(figure: Figure, pusher: Figure | null, go: Go): void {
  const { feet, near } = figure;
  figure.hasMoved = true;
  figure.gaveWay = !!pusher && !leadsAway(figure, pusher);
  const pace = figure.gaveWay ? Math.max(pusher?.pace ?? 0, MIN_PACE) : figure.pace;
  const isAstray = pusher && figure.gaveWay ? giveWay(figure, pusher) : steer(figure);
  const { facingX, facingZ } = figure;
  figure.pace = pace;
  to[0] = feet[0] + facingX * pace;
  to[2] = feet[2] + facingZ * pace;
  const isPressed = keepApart(figure, pace);
  const [wayX, wayZ] = [to[0] - feet[0], to[2] - feet[2]];
  const share = Math.min(1, (1.25 * pace) / Math.sqrt(wayX * wayX + wayZ * wayZ));
  for (let axis = 0; axis < 3; axis++) to[axis] = feet[axis]!;
  go(figure, to, wayX * share, wayZ * share, isAstray || isPressed);
  if (near.every((other) => isApart(figure, other))) for (let axis = 0; axis < 3; axis++) feet[axis] = to[axis]!;

  for (const other of near) {
    if (other.hasMoved || other.yields === 'never' || gapBetween(feet, other.feet) >= SPACING) continue;
    const mayAsk = other.yields === 'always' || figure.insists || (figure.gaveWay && !!pusher?.insists);
    if (!mayAsk || ahead(figure, other, facingX, facingZ) < 0) continue;
    other.insists ||= figure.insists;
    move(other, figure, go);
  }
}

/** Whether a figure gets out of another's way just by going on. */
function leadsAway(figure: Figure, pusher: Figure): boolean {
  const gap = gapBetween(figure.feet, pusher.feet);
  return figure.pace > 0 && ahead(figure, pusher, figure.wishX, figure.wishZ) < -0.5 * gap;
}

/** Faces a figure away from one who has the right of way, and out of their lane. */
function giveWay(figure: Figure, pusher: Figure): true {
  const { facingX, facingZ } = pusher;
  const gap = gapBetween(figure.feet, pusher.feet) || 1;
  const side = Math.sign(aside(pusher, figure, facingX, facingZ)) || -pusher.side;
  const awayX = (figure.feet[0] - pusher.feet[0]) / gap;
  const awayZ = (figure.feet[2] - pusher.feet[2]) / gap;
  face(figure, awayX - 0.7 * side * facingZ, awayZ + 0.7 * side * facingX);
  return true;
}

/** Faces a figure along its wish, or past those who are in its lane. Returns whether it has turned aside. */
function steer(figure: Figure): boolean {
  const { wishX, wishZ } = figure;
  let swerve = 0;
  for (const other of figure.near) {
    const along = ahead(figure, other, wishX, wishZ);
    const across = aside(figure, other, wishX, wishZ);
    const isLeading = agreement(figure, other) > 0.3 && !other.gaveWay && other.pace > 0.8 * figure.pace;
    if (along <= 0 || along > figure.range || Math.abs(across) >= LANE || isLeading) continue;
    // One who has the right of way keeps nearly to its line, and leaves most of the passing to the other.
    const duty = other.yields === 'always' && other.rank > figure.rank ? 0.4 : 1.6;
    const side =
      Math.abs(across) < 0.05 || (figure.insists && other.yields === 'never') ? figure.side : -Math.sign(across);
    const urge =
      side * duty * (1 - Math.max(0, -side * across) / LANE) * Math.min(1, (SIGHT - along) / (SIGHT - SPACING));
    if (Math.abs(urge) > Math.abs(swerve)) swerve = urge;
  }
  face(figure, wishX - swerve * wishZ, wishZ + swerve * wishX);
  return swerve !== 0;
}

function face(figure: Figure, x: number, z: number): void {
  const length = Math.sqrt(x * x + z * z) || 1;
  figure.facingX = x / length;
  figure.facingZ = z / length;
}

/** Slides `to` round the others. Returns whether any was in the way. */
function keepApart(figure: Figure, pace: number): boolean {
  let isPressed = false;
  for (let round = 0; round < 3 && (round === 0 || isPressed); round++) {
    for (const other of figure.near) {
      const before = gapBetween(figure.feet, other.feet);
      const wanted = other.hasMoved || other.yields === 'never' ? SPACING : CONTACT + 0.01;
      const least = Math.min(wanted, before + pace);
      const gap = gapBetween(to, other.feet);
      if (gap >= least) continue;
      isPressed = true;
      to[0] += (gap > 0 ? (to[0] - other.feet[0]) / gap : figure.side) * (least - gap);
      to[2] += gap > 0 ? ((to[2] - other.feet[2]) / gap) * (least - gap) : 0;
    }
  }
  return isPressed;
}

/** Bodies that were put on one spot must be free to move, or they could not part. */
function isApart(figure: Figure, other: Figure): boolean {
  const before = gapBetween(figure.feet, other.feet);
  return before < CONTACT - 0.1 || gapBetween(to, other.feet) >= Math.min(CONTACT, before) - 1e-9;
}
