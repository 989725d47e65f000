import { Quaternion, Vector3 } from 'three';
import type { KindDefinition } from '../../../shared/api/definition.ts';
import type { RoomObject } from '../../../shared/api/views.ts';
import { headingToRotation } from '../../../shared/math/heading.ts';
import { newQuat, newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import type { Room } from '../../core/api.ts';
import { shapeGeometry } from '../geometry.ts';
import type { Cursor } from './cursor.ts';

const LOB_SPEED = 4.5;
const FULL_SPEED = 16;
/** A spear lobbed gently would land side on. */
const POINTED_SPEED = 11;
const ARC_POINTS = 24;
const gravity = new Vector3();
const start = new Vector3();
const point = new Vector3();

export function kindOf(room: Room, object: RoomObject): KindDefinition {
  return room.world.definition.kinds[object.kind] as KindDefinition;
}

/** Whether it is another player's, with no place left for this one. */
export function isOthers(room: Room, object: RoomObject): boolean {
  const { claimedBy, holders } = object;
  const hasPlace = holders.length > 0 && holders.length < (kindOf(room, object).grab?.players ?? 1);
  return !!claimedBy && claimedBy !== room.me.id && !holders.includes(room.me.id) && !hasPlace;
}

/** With no filter, anything passes. */
export function hasTag(room: Room, object: RoomObject, filter: readonly string[] | null | undefined): boolean {
  return filter?.some((tag) => tag === object.kind || kindOf(room, object).tags?.includes(tag)) ?? true;
}

/** The throw that takes an object to a point. `power` is from 0, a lob, to 1. */
export class Toss {
  readonly linear: Vec3 = newVec3();
  readonly arc = { count: 0, points: Array.from({ length: ARC_POINTS }, () => newVec3()), valid: true };

  aim(room: Room, object: RoomObject, to: Vector3, power: number, maxSpeed: number): void {
    const kind = kindOf(room, object);
    gravity.fromArray(room.world.definition.gravity ?? [0, -9.81, 0]).multiplyScalar(kind.body?.gravityScale ?? 1);
    const distance = start.fromArray(object.position).distanceTo(to);
    // Far throws are faster, so that they never go higher than a lob at 45 degrees.
    const least = Math.max(kind.embed ? POINTED_SPEED : LOB_SPEED, Math.sqrt(distance * gravity.length() * 0.7));
    const speed = Math.min(least + Math.max(0, FULL_SPEED - least) * power, maxSpeed);
    const seconds = Math.max(distance / speed, 0.05);
    point
      .subVectors(to, start)
      .divideScalar(seconds)
      .addScaledVector(gravity, -seconds / 2)
      .toArray(this.linear);
    for (const [i, out] of this.arc.points.entries()) {
      const t = (seconds * i) / (ARC_POINTS - 1);
      point
        .fromArray(this.linear)
        .multiplyScalar(t)
        .add(start)
        .addScaledVector(gravity, (t * t) / 2)
        .toArray(out);
    }
    this.arc.count = ARC_POINTS;
  }
}

/** Where a held object's origin must go to be seated in what is under the cursor. */
export function socketPlace(room: Room, object: RoomObject, cursor: Cursor): Vector3 | null {
  const { target } = cursor;
  if (!target) return null;
  for (const socket of Object.values(kindOf(room, target).sockets ?? {})) {
    if (!hasTag(room, object, socket.accepts)) continue;
    const place = new Vector3().fromArray(socket.position ?? [0, 0, 0]).multiplyScalar(target.scale);
    place.applyQuaternion(new Quaternion().fromArray(target.rotation)).add(point.fromArray(target.position));
    if (place.distanceTo(cursor.point) < 0.5) return place;
  }
  return null;
}

/** Where a held object's origin must go to rest on what is under the cursor. */
export function restingPlace(room: Room, object: RoomObject, cursor: Cursor): Vector3 {
  const geometry = shapeGeometry(kindOf(room, object).shape).applyQuaternion(
    new Quaternion().fromArray(object.rotation),
  );
  geometry.computeBoundingBox();
  return cursor.point.clone().setY(cursor.point.y + 0.01 - (geometry.boundingBox?.min.y ?? 0) * object.scale);
}

/** Where the first of the player's empty holsters that takes an object is now. */
export function holsterPlace(room: Room, object: RoomObject): Vector3 | null {
  const worn = [...room.objects.values()].filter(({ attachedTo }) => attachedTo === room.me.id);
  const { position } = room.me.head;
  for (const [name, holster] of Object.entries(room.world.definition.holsters ?? {})) {
    if (!hasTag(room, object, holster.accepts) || worn.some(({ socket }) => socket === name)) continue;
    const yaw = new Quaternion().fromArray(headingToRotation(newQuat(), room.me.heading));
    return new Vector3()
      .fromArray(holster.position ?? [0, 0, 0])
      .applyQuaternion(yaw)
      .add(point.fromArray(position));
  }
  return null;
}

/** Where a second hand takes hold: the grip point farthest from the first hand, or else the far side. */
export function secondGrip(room: Room, object: RoomObject, first: Vector3, sideways: Vector3): Vector3 {
  const centre = new Vector3().fromArray(object.position);
  const kind = kindOf(room, object);
  const rotation = new Quaternion().fromArray(object.rotation);
  const points = Object.values(kind.grab?.points ?? {})
    .map(({ position = [0, 0, 0] }) => new Vector3().fromArray(position).multiplyScalar(object.scale))
    .map((local) => local.applyQuaternion(rotation).add(centre))
    .sort((a, b) => b.distanceTo(first) - a.distanceTo(first));
  if (points[0] && points.length > 1) return points[0];
  const outside = centre.clone().addScaledVector(sideways, 1);
  const ignore = [...room.objects.keys()].filter((id) => id !== object.id);
  const hit = room.castRay(outside.toArray(), sideways.clone().negate().toArray(), { ignore });
  return hit ? outside.fromArray(hit.position) : centre;
}
