import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { LiveStroke, Stroke } from '../../api/strokes.ts';
import { type Placement, pointToLocal, pointToRoom } from '../../math/pose.ts';
import { clamp, newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import { objectId, playerId } from '../../scene/scene.ts';
import type { SceneObject } from '../../scene/state.ts';
import { bucketOf } from '../../wire/digests.ts';
import type { CompiledWorld } from '../../world/compiled.ts';
import type { Data } from '../../world/json.ts';
import { pointOf, unpack } from './grid.ts';
import type { StrokeData, StrokeHeader } from './schema.ts';

/** A stroke ends and another begins once its author has walked this far, so that all of it could be sent again. */
export const MAX_WALK = 3;

const DATA = Symbol();
/** Only the last stroke that was read stays unpacked. */
let unpacked: { readonly data: StrokeData; readonly points: readonly ReadonlyVec3[] } | undefined;

export function pointsOf(data: StrokeData): readonly ReadonlyVec3[] {
  if (unpacked?.data !== data)
    unpacked = {
      data,
      points: Object.freeze(unpack(data.packed, data.count).map((cell) => pointOf(cell, data.scale))),
    };
  return unpacked.points;
}

const POINTS: PropertyDescriptor = {
  enumerable: true,
  get(this: { [DATA]: StrokeData }): readonly ReadonlyVec3[] {
    return pointsOf(this[DATA]);
  },
};

export function strokeId(number: number): string {
  return `s${number}`;
}

/** 0 if it is not a stroke's id. */
export function strokeNumber(id: unknown): number {
  return typeof id === 'string' && /^s[1-9]\d{0,8}$/.test(id) ? Number(id.slice(1)) : 0;
}

export function describe(world: CompiledWorld, header: StrokeHeader): Omit<LiveStroke, 'id' | 'points'> {
  const { player, object, onCanvas, ink, scale } = header;
  return {
    player: player === 0 ? null : playerId(player),
    object: object === null ? null : objectId(world, object),
    onCanvas,
    color: ink.color,
    width: ink.width / scale,
  };
}

export function strokeView(world: CompiledWorld, data: StrokeData): Stroke {
  const view = Object.defineProperty({ id: strokeId(data.number), ...describe(world, data) }, DATA, { value: data });
  return Object.defineProperty(view, 'points', POINTS) as Stroke;
}

/** Neighbours share a bucket, so that new strokes change few of them. */
export function strokeBucket(number: number): number {
  return bucketOf(number >> 5);
}

/** What stands for these strokes among the digests, by which a snapshot leaves out what a client has. */
export function* strokeDigests(strokes: Iterable<StrokeData>): Iterable<[number, Data]> {
  const sums = new Map<number, number>();
  for (const { number, key, packed } of strokes) {
    const mixed = Math.imul(Math.imul(number, 0x9e3779b1) ^ key ^ (packed.length << 16), 0x85ebca6b);
    const bucket = strokeBucket(number);
    sums.set(bucket, ((sums.get(bucket) ?? 0) + Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35)) >>> 0);
  }
  for (const [bucket, strokes] of sums) yield [bucket, { strokes }];
}

/** Of a pen or an eraser, in the room. */
export function tipOf(tool: SceneObject, at: Readonly<Placement> = tool): Vec3 {
  return pointToRoom(newVec3(), at, (tool.kind.pen ?? tool.kind.eraser)?.tip as ReadonlyVec3, at.scale);
}

/** A point of the room as it is measured from an object, or with none as it is. */
export function pointIn(frame: Readonly<Placement> | null, point: ReadonlyVec3): Vec3 {
  return frame ? pointToLocal(newVec3(), frame, point, frame.scale) : newVec3(point);
}

const along = newVec3();
const offset = newVec3();

export function distanceToSegment(point: ReadonlyVec3, from: ReadonlyVec3, to: ReadonlyVec3): number {
  vec3.subtract(along, to, from);
  vec3.subtract(offset, point, from);
  const share = clamp(vec3.dot(offset, along) / (vec3.squaredLength(along) || 1), 0, 1);
  return vec3.length(vec3.scaleAndAdd(offset, offset, along, -share));
}

export function passesWithin(line: readonly ReadonlyVec3[], point: ReadonlyVec3, distance: number): boolean {
  return line.some((to, i) => distanceToSegment(point, line[i - 1] ?? to, to) <= distance);
}
