import { type Pose, pointToRoom } from '../../math/pose.ts';
import { newVec3, type Vec3 } from '../../math/vectors.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import type { SceneObject } from '../../scene/state.ts';
import { offsetOf } from '../../world/defaults.ts';

/** From the hips to the eyes. */
const SEATED_HEIGHT = 0.75;

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly sit: Pose | null;
  }
}

export const sittingDefinition: MechanicDefinition = {
  kind: { sit: offsetOf },
  traits: ({ sit }) => (sit ? { takesRiders: true } : undefined),
};

/** Where the eyes of someone who sits upright on a seat are. */
export function seatedEyes(seat: SceneObject): Vec3 {
  const eyes = pointToRoom(newVec3(), seat, (seat.kind.sit as Pose).position, seat.scale);
  eyes[1] += SEATED_HEIGHT;
  return eyes;
}
