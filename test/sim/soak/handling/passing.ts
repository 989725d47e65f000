import { vec3 } from 'gl-matrix';
import type { ReadonlyVec3, ServerRoom, Vec3 } from '../../../../shared/index.ts';
import { angleBetween, newVec3, UP } from '../../../../shared/math/vectors.ts';
import { AXES, type Block, between, gapTo, plus, toLocal, toRoom, towards } from '../world/geometry.ts';
import { isSolid, type Scene } from '../world/scene.ts';
import { type Fail, type Step, TICK_S } from './samples.ts';

/** Contacts give a little, so less than this far in or beyond proves nothing. */
export const SLOP = 0.005;
/** What is let go passes through the hands' other things for a moment, by design. */
const RELEASE_GRACE_MS = 300;

/**
 * Whether a held or steered object presses a thing against something else. Nothing can stop such an object, and it may
 * poke into scenery, so the thing has no way out but through it.
 */
export function isPinned(room: ServerRoom, thing: Step, mover: Step, way: ReadonlyVec3): boolean {
  if (mover.physical || (mover.piece.role !== 'steered' && mover.piece.role !== 'thing')) return false;
  const maxDistance = mover.sweep + 2 * thing.piece.form.radius + 0.05;
  const options = { maxDistance, ignore: [thing.id, mover.id] };
  return vec3.length(way) > 0 && thing.from.cores.some((core) => room.castRay(core, way, options));
}

/**
 * Finds things that pass through a solid or a held object. Two samples do not show the path between them, so a thing
 * is accused only if it changed sides with no time to go round an edge, or flew straight on through the material.
 */
export class Passing {
  /** The side of a block that a thing is known to be on, by the two ids and the block's index. */
  #sides = new Map<string, number>();
  readonly #releasedMs = new Map<string, number>();
  readonly #gravity: number;

  constructor({ definition }: Scene) {
    this.#gravity = -(definition.gravity?.[1] ?? -9.81);
  }

  check(room: ServerRoom, steps: readonly Step[], fail: Fail): void {
    const before = this.#sides;
    this.#sides = new Map();
    for (const thing of steps) {
      if (thing.from.heldBy) this.#releasedMs.set(thing.id, room.nowMs);
      if (!thing.physical || thing.jumped) continue;
      const fresh = room.nowMs - (this.#releasedMs.get(thing.id) ?? -Infinity) < RELEASE_GRACE_MS;
      const near = steps.filter((other) => other !== thing && areNear(thing, other));
      // Whatever hits it within the tick can give it up to twice its own speed.
      const blow = Math.max(0, ...near.map((other) => (other.jumped ? 0 : other.sweep)));
      const longestPath = 1.2 * thing.sweep + 3 * blow + 0.02;
      for (const barrier of near) {
        if (barrier.jumped || !(isSolid(barrier.piece) || (barrier.to.heldBy && !fresh))) continue;
        // A bat meets its balls only by a strike, which its holder's client reports later.
        if (barrier.piece.kind.strike && thing.piece.kind.tags?.includes('round')) continue;
        if (isBeyondWall(room, thing, barrier)) continue;
        for (const [index, block] of barrier.piece.form.blocks.entries()) {
          const key = `${thing.id} ${barrier.id} ${index}`;
          const how = this.#changesSide(room, thing, barrier, block, longestPath, key, before.get(key))
            ? 'is on the other side of'
            : fliesThrough(room, thing, barrier, block, this.#gravity) && 'went untouched through';
          if (how) fail('no passing', `${thing.id} ${how} part ${index} of ${barrier.id}`, thing, barrier);
        }
      }
    }
  }

  #changesSide(
    room: ServerRoom,
    thing: Step,
    barrier: Step,
    block: Block,
    longestPath: number,
    key: string,
    known: number | undefined,
  ): boolean {
    const { centre, half } = block;
    const thin = half.indexOf(Math.min(...half)) as 0 | 1 | 2;
    const [from, to] = (['from', 'to'] as const).map((end) =>
      thing[end].cores.map((core) => plus(toLocal(barrier[end], core), centre, -1)),
    ) as [Vec3[], Vec3[]];
    const toEdge = (points: Vec3[]): number =>
      Math.min(...points.flatMap((point) => AXES.map((i) => (i === thin ? Infinity : half[i] - Math.abs(point[i])))));
    if (Math.min(toEdge(from), toEdge(to)) <= 0 || toEdge(from) + toEdge(to) <= longestPath) return false;
    const sideOf = (points: Vec3[], margin: number): number | undefined =>
      [-1, 1].find((side) => points.every((point) => side * point[thin] > half[thin] + margin));
    const was = known ?? sideOf(from, 0);
    if (was === undefined) return false;
    const push = toRoom(barrier.from, AXES.map((axis) => (axis === thin ? was : 0)) as Vec3);
    if (isPinned(room, thing, barrier, towards(barrier.from.position, push))) return false;
    this.#sides.set(key, was);
    return sideOf(to, SLOP) === -was;
  }
}

/** The part of a held object that pokes through a solid touches nothing there, by design. */
function isBeyondWall(room: ServerRoom, thing: Step, barrier: Step): boolean {
  const holder = room.players.get(barrier.to.heldBy);
  const hand = holder?.pose(holder.held('right')?.id === barrier.id ? 'right' : 'left')?.position;
  const [core] = thing.to.cores;
  if (!hand || !core || vec3.distance(hand, core) < SLOP) return false;
  const options = { maxDistance: vec3.distance(hand, core), solid: true, ignore: [barrier.id] };
  return room.castRay(hand, towards(hand, core), options) !== null;
}

function areNear(a: Step, b: Step): boolean {
  const reach = a.piece.form.radius + b.piece.form.radius + a.sweep + b.sweep;
  return vec3.distance(a.from.position, b.from.position) < reach;
}

/** A thing that kept its velocity met nothing, so its path is known. This catches bats, which have no broad side. */
function fliesThrough(room: ServerRoom, thing: Step, barrier: Step, block: Block, gravity: number): boolean {
  const { from, to, piece } = thing;
  if (to.heldBy || barrier.physical || piece.form.blocks.length > 1 || thing.sweep + barrier.sweep < SLOP) return false;
  const fall = gravity * (piece.kind.body?.gravityScale ?? 1) * TICK_S;
  const kept = [from.linear, plus(from.linear, UP, -fall)].some((linear) => vec3.distance(linear, to.linear) < 0.02);
  const ahead = plus(plus(from.position, from.linear, TICK_S / 2), to.linear, TICK_S / 2);
  if (!kept || vec3.distance(ahead, to.position) > 0.003) return false;
  // A turning object may take a chord or an arc from one pose to the next.
  const bulge = ((barrier.piece.form.radius + 0.5) * angleBetween(barrier.from.rotation, barrier.to.rotation) ** 2) / 8;
  const depth = SLOP + bulge;
  const startsClear = barrier.piece.form.blocks.every(
    (each) => gapTo(each, toLocal(barrier.from, from.position)) > piece.form.radius,
  );
  // One that is still in the material may be met in the next tick.
  const endsClear = gapTo(block, toLocal(barrier.to, to.position)) > 0;
  if (Math.min(...block.half) < depth || !startsClear || !endsClear) return false;
  for (let share = 0; share <= 1; ) {
    const point = vec3.lerp(newVec3(), from.position, to.position, share) as Vec3;
    const gap = gapTo(block, toLocal(between(barrier.from, barrier.to, share), point));
    if (gap < -depth) {
      const carried = toRoom(barrier.to, toLocal(barrier.from, from.position));
      return !isPinned(room, thing, barrier, towards(from.position, carried));
    }
    share += Math.max(gap, SLOP) / (thing.sweep + barrier.sweep);
  }
  return false;
}
