import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Collider } from '../../math/collider.ts';
import { nearestOnCollider, rayToCollider } from '../../math/collider.ts';
import type { Placement } from '../../math/pose.ts';
import type { ReadonlyVec3, Vec3 } from '../../math/vectors.ts';
import { AXIS_DIRECTIONS, newVec3 } from '../../math/vectors.ts';
import type { Measure, Scene } from '../../scene/scene.ts';
import { firstSolid, NOBODY, newBlock } from '../../scene/sight.ts';
import type { SceneObject } from '../../scene/state.ts';
import * as field from '../../world/basic-fields.ts';
import { matchesTags } from '../../world/tags.ts';
import type { Member } from './schema.ts';

/** A player reaches from the eyes down to the ground, and no further than this. */
export const MAX_HEIGHT = 2.2;
/** A member must get this far out to leave, so that a tracker's noise on the edge crosses nothing. */
export const MARGIN = 0.02;
/** A player's path is tested in steps of this length, and in no more than this many. */
const STEP = 0.05;
const MAX_STEPS = 64;
const DOWN: ReadonlyVec3 = [0, -1, 0];

const probe = newVec3();
const nudged = newVec3();
const heading = newVec3();
const unused = newVec3();
const ground = newBlock();

export const byVolume: Measure = ({ volume }) => (volume ? { size: volume.radius } : null);

export function noticesPlayer({ kind, mount }: SceneObject, player: number): boolean {
  return !!kind.zone?.players && mount?.player !== player;
}

/** With no `tags`, a zone leaves out scenery. It never notices another zone, or what it is attached to. */
export function noticesObject(scene: Scene, zone: SceneObject, object: SceneObject): boolean {
  const tags = zone.kind.zone?.tags ?? null;
  const wanted = tags ? matchesTags(object.kind, tags) : !object.kind.solid;
  return wanted && !object.kind.zone && !scene.isWithin(zone, object);
}

/** How far a player reaches down from these eyes. */
export function heightAt(scene: Scene, eyes: ReadonlyVec3): number {
  firstSolid(scene, eyes, vec3.scaleAndAdd(probe, eyes, DOWN, MAX_HEIGHT) as Vec3, NOBODY, null, ground);
  return ground.distance;
}

/** Whether a point is inside, or any of the line that hangs `height` down from it. `was` is the answer so far. */
export function isInside(
  zone: Placement & Pick<SceneObject, 'kind'>,
  top: ReadonlyVec3,
  height: number,
  was: boolean,
): boolean {
  const volume = zone.kind.volume as Collider;
  if (height === 0) return nearestOnCollider(volume, zone, top, was ? MARGIN : 0, unused) < Infinity;
  const meets = (from: ReadonlyVec3): boolean => rayToCollider(volume, zone, from, DOWN, height, unused) < Infinity;
  return (
    meets(top) || (was && AXIS_DIRECTIONS.some((way) => meets(vec3.scaleAndAdd(nudged, top, way, MARGIN) as Vec3)))
  );
}

/** The share of a straight path after which it first meets the zone. Null if it does not. */
export function firstMeeting(zone: SceneObject, from: ReadonlyVec3, to: ReadonlyVec3, height: number): number | null {
  const length = vec3.distance(from, to);
  if (length === 0) return null;
  vec3.scale(heading, vec3.subtract(heading, to, from), 1 / length);
  const share = rayToCollider(zone.kind.volume as Collider, zone, from, heading, length, unused) / length;
  const steps = height > 0 ? Math.min(MAX_STEPS, Math.ceil(length / STEP)) : 0;
  for (let step = 1; step < steps && step / steps < share; step++) {
    if (isInside(zone, vec3.lerp(probe, from, to, step / steps) as Vec3, height, false)) return step / steps;
  }
  return share < Infinity ? share : null;
}

/** The public list of what is in a zone. A zone that has been destroyed is empty. */
export function listInside<Item extends SceneObject, Person extends Member & { readonly view: unknown }>(
  scene: Scene<Item>,
  players: Iterable<Person>,
  objects: Iterable<Item>,
  id: string,
): { players: Person['view'][]; objects: Item['view'][] } {
  const zone = scene.byId.get(id);
  if (zone && !zone.kind.zone) field.expected('inside', 'the id of a zone', id);
  const viewsOf = <Each extends Item | Person>(all: Iterable<Each>): Each['view'][] =>
    zone ? [...all].filter(({ zones }) => zones.includes(zone.index)).map(({ view }) => view) : [];
  return { players: viewsOf(players), objects: viewsOf(objects) };
}
