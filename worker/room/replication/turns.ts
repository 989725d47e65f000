import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import type { RoomMotionCoder } from '../../../shared/wire/room-motion.ts';
import { isFree } from '../motion/carriers.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';

/** Up to this many moving objects are all sent on every tick. Past it, a tick has about this many samples. */
const SAMPLES_PER_TICK = 100;
/** However many there are, each is sent this often. */
const MAX_GAP_TICKS = 10;
/** In metres from a player's head. It takes in all that an arm can reach. */
const NEAR = 2;
/** What is on its way to a player is back at the full rate before it arrives. */
const LOOK_AHEAD_S = 0.25;
/** A player watches what they have just thrown. */
const THROWN_MS = 3000;

const ahead = newVec3();

/**
 * The coders that get no sample in this tick. When more objects move than a tick has room for, the loose bodies that
 * are far from every player take turns, the longest wait first.
 */
export function waitingTheirTurn({ changes, players, tickMs }: RoomState): Set<RoomMotionCoder> | undefined {
  const { moving } = changes;
  if (moving.size <= SAMPLES_PER_TICK) return undefined;
  const heads = [...players.values()].flatMap(({ connection, head }) => (connection ? [head.position] : []));
  const queue: RoomMotionCoder[] = [];
  for (const [object, coder] of moving) {
    const isLoose =
      isFree(object) && !object.ride && !object.kind.sentEveryTick && tickMs - object.releasedMs > THROWN_MS;
    if (isLoose && !isNear(object, heads)) queue.push(coder);
  }
  const turns = Math.max(SAMPLES_PER_TICK - (moving.size - queue.length), Math.ceil(queue.length / MAX_GAP_TICKS));
  return new Set(queue.sort((a, b) => b.waited - a.waited).slice(turns));
}

function isNear({ position, linear, collider, scale }: LiveObject, heads: readonly ReadonlyVec3[]): boolean {
  const squared = (NEAR + collider.radius * scale) ** 2;
  vec3.scaleAndAdd(ahead, position, linear, LOOK_AHEAD_S);
  for (const head of heads)
    if (vec3.squaredDistance(head, position) <= squared || vec3.squaredDistance(head, ahead) <= squared) return true;
  return false;
}
