import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyPart } from '../../api/shots.ts';
import { capsuleGeometry, type Geometry } from '../../math/primitives.ts';
import { clamp, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import { NONE } from '../../scene/state.ts';
import { EYE_HEIGHT } from '../../world/limits.ts';
import type { PlayerBody } from './definition.ts';
import type { Sizes } from './schema.ts';

/** An upright capsule that hangs from the eyes. Its axis runs `halfLength` each way from `drop` below them. */
export interface Part {
  readonly name: BodyPart;
  readonly radius: number;
  readonly drop: number;
  readonly halfLength: number;
  readonly geometry: Geometry;
}

const LEG_RADIUS = 0.15;

const known = new WeakMap<PlayerBody, WeakMap<object, Part[]>>();

/** A player's parts, or with no player the usual ones. */
export function partsOf(body: PlayerBody | null, player?: { readonly hitboxSizes: Sizes | null }): readonly Part[] {
  if (!body) return NONE;
  const sizes = player?.hitboxSizes;
  const bySizes = known.get(body) ?? new WeakMap<object, Part[]>();
  let parts = bySizes.get(sizes ?? body);
  if (!parts) {
    parts = newParts(sized(body, sizes ?? {}));
    known.set(body, bySizes.set(sizes ?? body, parts));
  }
  return parts;
}

export function sized(body: PlayerBody, { head, torso, legs }: Sizes): PlayerBody {
  return {
    ...body,
    head: { ...body.head, ...head },
    torso: { ...body.torso, ...torso },
    legs: legs ? { ...body.legs, ...legs } : body.legs,
  };
}

function newParts({ head, torso, legs }: PlayerBody): Part[] {
  const hips = head.radius + torso.height;
  const parts = [
    part('head', head.radius, 0, 0),
    part('torso', torso.radius, hips - torso.height / 2, Math.max(0, torso.height / 2 - torso.radius)),
  ];
  if (!legs) return parts;
  const { radius = LEG_RADIUS, height = EYE_HEIGHT - hips } = legs;
  // They begin inside the torso, or a shot could pass between the two round ends.
  const top = hips - torso.radius + Math.max(0, radius - torso.radius);
  const halfLength = Math.max(0, hips + height - radius - top) / 2;
  return [...parts, part('legs', radius, top + halfLength, halfLength)];
}

function part(name: BodyPart, radius: number, drop: number, halfLength: number): Part {
  return { name, radius, drop, halfLength, geometry: capsuleGeometry(radius, halfLength) };
}

/** The point of a part's axis that is nearest to `point`. */
export function onAxis(out: Vec3, { drop, halfLength }: Part, eyes: ReadonlyVec3, point: ReadonlyVec3): Vec3 {
  const middle = eyes[1] - drop;
  return vec3.set(out, eyes[0], clamp(point[1], middle - halfLength, middle + halfLength), eyes[2]) as Vec3;
}
