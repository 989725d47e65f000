import type { KindName, RoomObject, Shape } from 'handhold';
import type { Room, WatchedRoom } from 'handhold/client';
import { shapeGeometry } from 'handhold/three';
import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Group,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshStandardMaterial,
  type MeshStandardMaterialParameters,
  type Object3D,
  SphereGeometry,
} from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { type DemoWorld, world } from '../world.ts';
import { highQuality } from './quality.ts';

export type ShownRoom = Room<DemoWorld> | WatchedRoom<DemoWorld>;
/** How each kind is drawn. */
export type Looks = {
  readonly [Kind in KindName<DemoWorld>]?: (object: RoomObject<DemoWorld, Kind>, room: ShownRoom) => Object3D;
};
export type Point = readonly [number, number, number];
type Paint = string | Material;

export const COLOR = {
  plaster: '#f3d9b8',
  blush: '#e9a988',
  clay: '#cf6f4a',
  cream: '#fbf4e6',
  oak: '#d9a464',
  walnut: '#8a5634',
  sea: '#2b7f86',
  plum: '#7b4a72',
  ink: '#26344a',
  red: '#e0432f',
  orange: '#ff7b39',
  brass: '#e2b04f',
  steel: '#cfd6de',
} as const;

// Shared, so that objects can come and go without leaving anything on the graphics card.
const materials = new Map<string, Material>();
const geometries = new Map<unknown, BufferGeometry>();

function shared<Key, Value>(cache: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}

export function surface(color: string, options: MeshStandardMaterialParameters = {}): Material {
  const metal = color === COLOR.brass || color === COLOR.steel;
  const { roughness = metal ? 0.35 : 0.75, ...rest } = options;
  if (!highQuality) return new MeshLambertMaterial({ color, ...rest });
  return new MeshStandardMaterial({ color, roughness, metalness: metal ? 0.6 : 0, ...rest });
}

export function part(geometry: BufferGeometry, paint: Paint, position: Point = [0, 0, 0]): Mesh {
  const mesh = new Mesh(geometry, typeof paint === 'string' ? shared(materials, paint, () => surface(paint)) : paint);
  mesh.position.fromArray(position);
  // Flat trim lies on something that casts the shadow already.
  mesh.castShadow = !/Circle|Ring|Shape/.test(geometry.type);
  mesh.receiveShadow = true;
  return mesh;
}

export function block(size: Point, paint: Paint, position?: Point): Mesh {
  const rounded = highQuality && Math.max(...size) < 4;
  const make = (): BufferGeometry =>
    rounded ? new RoundedBoxGeometry(...size, 2, Math.min(0.014, Math.min(...size) / 4)) : new BoxGeometry(...size);
  return part(shared(geometries, size.join(), make), paint, position);
}

export function post(radius: number, height: number, paint: Paint, position?: Point): Mesh {
  const make = (): BufferGeometry => new CylinderGeometry(radius, radius, height, radius > 0.03 ? 28 : 12);
  return part(shared(geometries, `${radius},${height}`, make), paint, position);
}

function solid(shape: Shape, paint: Paint): Mesh {
  if (shape.type === 'box') return block([shape.width, shape.height, shape.depth], paint);
  return part(
    shared(geometries, shape, () => shapeGeometry(shape)),
    paint,
  );
}

/** An object's own shape, with one paint for each part. The last paint covers the rest. */
export function painted({ kind }: { readonly kind: KindName<DemoWorld> }, ...paints: Paint[]): Group {
  const { shape } = world.definition.kinds[kind];
  const parts = shape.type === 'compound' ? shape.parts : [{ shape }];
  const meshes = parts.map(({ shape, position, rotation }, i) => {
    const mesh = solid(shape, paints[i] ?? paints.at(-1) ?? COLOR.cream);
    if (position) mesh.position.fromArray(position);
    if (rotation) mesh.quaternion.fromArray(rotation);
    return mesh;
  });
  return new Group().add(...meshes);
}

export function lamp(color: string, radius: number, position: Point): Mesh & { light(on: boolean): void } {
  const material = new MeshBasicMaterial({ toneMapped: false });
  const lit = new Color(color).multiplyScalar(1.5).addScalar(0.08);
  const dark = new Color(color).multiplyScalar(0.12);
  return Object.assign(part(new SphereGeometry(radius, 16, 12), material, position), {
    light: (on: boolean): void => void material.color.copy(on ? lit : dark),
  });
}

/** Has `step` called on every frame for as long as the mesh is an object's. */
export function animated(mesh: Object3D, step: (seconds: number) => void): Object3D {
  mesh.userData.animate = step;
  return mesh;
}
