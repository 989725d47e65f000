import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Sweep } from '../../../../shared/math/time-of-impact.ts';
import { newVec3, ORIGIN, type ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { MIN_HIT_SPEED } from '../../../../shared/mechanics/hitboxes/definition.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import type { Contact } from './sweep.ts';

export type HitParts = Parts<
  | 'scene'
  | 'world'
  | 'players'
  | 'awake'
  | 'moves'
  | 'motion'
  | 'history'
  | 'lag'
  | 'provisional'
  | 'simulation'
  | 'rules'
  | 'changes'
  | 'tickMs'
  | 'stayAwake'
>;

interface Timed extends Sweep {
  readonly timeMs: number;
  /** See `speedScaleOf`. */
  readonly speedScale: number;
}

/** One tick of one object's motion. */
export interface ObjectLeg extends Timed {
  readonly object: LiveObject;
  /** What it is attached to, or else the object itself. */
  readonly root: LiveObject;
  /** Who held it, or else who threw it. */
  readonly by: LivePlayer | null;
  /** All who hold or wear it, or what it is jointed to. It hits none of them. */
  readonly bearers: readonly LivePlayer[];
}

/** The same for a bare hand. */
export interface HandLeg extends Timed {
  readonly object: null;
  readonly root: LiveSource;
  readonly by: LivePlayer;
}

export type Leg = ObjectLeg | HandLeg;

/**
 * The speed of a leg's touching point against something that went `otherTravel` meanwhile, and whether that is enough
 * for a hit. `frame` is the deck that the leg was made on.
 */
export function forceOf(
  { world, history }: Pick<HitParts, 'world' | 'history'>,
  leg: Leg,
  { position, travel }: Pick<Contact, 'position' | 'travel'>,
  frame: LiveObject | null,
  otherTravel: ReadonlyVec3 = ORIGIN,
): { speed: number; isHard: boolean } {
  const borne = vec3.scale(newVec3(), history.velocityAt(frame, position), TICK_S);
  const own = vec3.lerp(borne, borne, travel, leg.speedScale);
  const speed = vec3.distance(own, otherTravel) / TICK_S;
  // Walking into something that is slow is no hit.
  return { speed, isHard: Math.min(speed, vec3.length(own) / TICK_S) >= minSpeedIn(world) };
}

export function minSpeedIn({ playerBody }: HitParts['world']): number {
  return playerBody?.minSpeed ?? MIN_HIT_SPEED;
}
