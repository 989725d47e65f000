import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Pose, pointToRoom } from '../../../../shared/math/pose.ts';
import * as quat from '../../../../shared/math/quat.ts';
import {
  clampLength,
  newQuat,
  newVec3,
  rotationFromTurn,
  smoothstep,
  type Vec3,
} from '../../../../shared/math/vectors.ts';
import { anchorOf } from '../../../../shared/mechanics/grab/solve.ts';
import { shareOf } from '../../../../shared/scene/shares.ts';
import { type Grip, hasLimitedGrip, isLine, jointsOf } from '../../../../shared/scene/state.ts';
import type { Client } from '../../core.ts';
import type { PoseDriver } from '../../mechanic.ts';
import type { ShownObject } from '../../state.ts';

/** How the room's picture of an object is moved to put it in this player's hands. */
interface Pin {
  /** None once they have let go. */
  grips: readonly Grip[];
  /** Midway between the spots that they hold, in the object's frame, and the way from there to their hands. */
  readonly anchor: Vec3;
  readonly gap: Vec3;
  /** How much of that gap is left open, since what is taken from afar has to come first. */
  slack: number;
  /** The share of the gap that is closed, and how long ago the player let go. */
  closed: number;
  freeMs: number;
}

/** Slack under this is taken up within a few frames. */
const ARRIVED = 0.15;
const ARRIVING_MS = 40;
/** After a release, the picture goes back to the room's over this time and two round trips. */
const FADE_MS = 300;
const MAX_TURN = 0.5;

const point = newVec3();
const shift = newVec3();
const turn = newQuat();

/**
 * The room's picture of a limited grip is a round trip behind the hand. So the holder's own end is drawn in their hand,
 * and the object is turned to leave its far end where the room has it.
 */
export function createPinDriver({ scene, me, sender }: Client): PoseDriver<Pin> {
  const pins = new WeakMap<ShownObject, Pin>();
  const fadeMs = (): number => FADE_MS + 2 * sender.cadence.roundTripMs;

  return {
    causeOf(object, { claim }): Pin | null {
      const held = shareOf(claim, me.number)?.grips ?? [];
      // Any joint but a rope or a spring would be drawn torn apart.
      const grips = held.length > 0 && hasLimitedGrip(object) && jointsOf(scene, object).every(isLine) ? held : [];
      let pin = pins.get(object);
      if (grips.length > 0 && !pin?.grips.length)
        pin = { grips, anchor: newVec3(), gap: newVec3(), slack: Infinity, closed: 0, freeMs: 0 };
      if (!pin) return null;
      pins.set(object, Object.assign(pin, { grips }));
      const isOver = pin.freeMs > fadeMs() || (grips.length === 0 && (held.length > 0 || object.mount !== null));
      return isOver && pins.delete(object) ? null : pin;
    },
    advance(_object, pin, _previous, frameMs): void {
      if (pin.grips.length === 0) pin.freeMs += frameMs;
      else if (pin.slack < ARRIVED) pin.slack *= Math.exp(-frameMs / ARRIVING_MS);
    },
    place(out, object, pin): void {
      const { grips, anchor, gap } = pin;
      if (grips.length > 0) {
        vec3.zero(anchor);
        vec3.zero(gap);
        for (const grip of grips) {
          vec3.scaleAndAdd(anchor, anchor, anchorOf(point, grip), 1 / grips.length);
          vec3.scaleAndAdd(gap, gap, (me.sources[grip.source] as Pose).position, 1 / grips.length);
        }
        const length = vec3.length(vec3.subtract(gap, gap, pointToRoom(point, out, anchor)));
        pin.slack = Math.min(pin.slack, length);
        pin.closed = 1 - (pin.slack / length || 0);
      }
      vec3.scale(shift, gap, pin.closed * (1 - smoothstep(0, fadeMs(), pin.freeMs)));
      const arm = vec3.transformQuat(point, anchor, out.rotation);
      vec3.add(out.position, vec3.add(out.position, out.position, shift), arm);
      const radius = object.collider.radius * out.scale;
      vec3.scale(shift, vec3.cross(shift, arm, shift), 1 / (vec3.squaredLength(arm) + radius * radius));
      clampLength(shift, MAX_TURN);
      quat.multiply(out.rotation, rotationFromTurn(turn, shift, 1), out.rotation);
      vec3.subtract(out.position, out.position, vec3.transformQuat(point, anchor, out.rotation));
    },
  };
}
