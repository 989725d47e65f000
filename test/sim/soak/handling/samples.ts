import { vec3 } from 'gl-matrix';
import type { Pose, ReadonlyVec3, ServerRoom, Vec3 } from '../../../../shared/index.ts';
import { newPose } from '../../../../shared/math/pose.ts';
import { angleBetween, newVec3 } from '../../../../shared/math/vectors.ts';
import type { Checker } from '../trial.ts';
import { show, toRoom } from '../world/geometry.ts';
import { describe, falls, type Piece, type Scene } from '../world/scene.ts';

export const TICK_S: number = 1 / 30;

export type Fail = (checker: Checker, message: string, ...steps: Step[]) => void;

/** An object as a tick left it. */
export interface Sample extends Pose {
  readonly linear: ReadonlyVec3;
  readonly angular: ReadonlyVec3;
  readonly heldBy: string | null;
  readonly attachedTo: string | null;
  /** The middle of each of its parts, in the room. */
  readonly cores: readonly Vec3[];
}

/** What one tick did to one object. */
export interface Step {
  readonly id: string;
  readonly piece: Piece;
  readonly from: Sample;
  readonly to: Sample;
  /** The most that any point of it moved, or would have at the speed that it had at either end. */
  readonly sweep: number;
  /** Physics moved it, or could have: it is loose or in a physics grip. */
  readonly physical: boolean;
  /** It is back at its starting place. */
  readonly returned: boolean;
  /** It may have got there by no path: a grab, a release, a return, a socket, or a jump of whoever carries it. */
  jumped: boolean;
  /** It lay in or on something that jumped. */
  carried: boolean;
}

export function describeStep({ id, piece, from, to }: Step): string {
  const line = ({ position, rotation, linear, angular, heldBy }: Sample): string =>
    `${show(position)} ${show(rotation)} at ${show(linear)} m/s, ${show(angular)} rad/s, held by ${heldBy ?? 'nobody'}`;
  return `${id === piece.id ? '' : `${id} is a `}${describe(piece)}\n      from ${line(from)}\n      to   ${line(to)}`;
}

/** Reads every object after each tick. */
export class Sampler {
  /** The last tick's. */
  steps: Step[] = [];
  readonly #scene: Scene;
  readonly #last = new Map<string, Sample>();
  readonly #spawnedAt = new Map<string, ReadonlyVec3>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** `jumping` are the players whose teleport or snap turn the room may be taking in. */
  read(room: ServerRoom, jumping: ReadonlySet<string>): void {
    this.steps = [];
    for (const object of room.objects.values()) {
      const { id, heldBy, attachedTo, velocity } = object;
      const piece = this.#scene.pieces.get(object.kind);
      // The rest of the world has no form for the checkers to measure.
      if (!piece) continue;
      const cores = piece.form.blocks.map(({ centre }) => toRoom(object, centre));
      const to = {
        ...newPose(object),
        linear: newVec3(velocity.linear),
        angular: newVec3(velocity.angular),
        heldBy,
        attachedTo,
        cores,
      };
      const from = this.#last.get(id) ?? to;
      this.#last.set(id, to);
      const distance = vec3.distance(from.position, to.position);
      const fastest = (part: 'linear' | 'angular'): number => Math.max(vec3.length(from[part]), vec3.length(to[part]));
      const angle = Math.max(angleBetween(from.rotation, to.rotation), fastest('angular') * TICK_S);
      const sweep = Math.max(distance, fastest('linear') * TICK_S) + Math.min(angle, Math.PI) * piece.form.radius;
      const start = this.#spawnedAt.get(id) ?? piece.start.position;
      const loose = piece.role === 'thing' || piece.role === 'shot';
      // It may have fallen for a tick since, under the strongest gravity.
      const home = vec3.distance(to.position, start) < 0.012 && vec3.length(to.linear) < 0.55;
      const returned = loose && home && distance > 0.03 && !heldBy;
      const seated = !!(attachedTo ?? from.attachedTo);
      const jumped = returned || seated || from.heldBy !== heldBy || (!!heldBy && jumping.has(heldBy));
      const physical = falls(piece) && !attachedTo && (!heldBy || piece.kind.grab?.mode === 'physics');
      this.steps.push({ id, piece, from, to, sweep, physical, returned, jumped, carried: false });
    }
    // A container takes its contents along.
    for (const carrier of this.steps.filter(({ jumped, sweep }) => jumped && sweep > 0.001)) {
      for (const step of this.steps) {
        const reach = carrier.piece.form.radius + step.piece.form.radius + 0.05;
        if (step === carrier || !step.physical || vec3.distance(step.from.position, carrier.from.position) > reach)
          continue;
        step.jumped = true;
        step.carried = true;
      }
    }
  }

  spawned(id: string, position: ReadonlyVec3): void {
    this.#spawnedAt.set(id, position);
  }
}
