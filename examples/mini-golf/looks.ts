import type { RoomObject } from 'handhold';
import { shapeGeometry } from 'handhold/three';
import {
  BoxGeometry,
  type BufferGeometry,
  ConeGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  IcosahedronGeometry,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  SphereGeometry,
} from 'three';
import { CUP_RADIUS } from './course.ts';
import { BALL_RADIUS, type Hole, ROPE } from './world.ts';

export const COLOURS = { red: '#e5484d', blue: '#3e8bf0', gold: '#f5c02b', green: '#35c98b' };
const [WOOD, DARK, CREAM, TILES, STEEL] = ['#a8703f', '#4a3222', '#f6eedb', '#b8432f', '#c9ced6'];
const GROUND: Record<string, string> = { green: '#2f9e4f', sand: '#ecd59a', water: '#3d9be0', rail: CREAM };
const paints: Record<string, MeshLambertMaterial> = {};

export function part(geometry: BufferGeometry, color: string, x = 0, y = 0, z = 0) {
  paints[color] ??= new MeshLambertMaterial({ color, flatShading: true });
  const mesh = new Mesh(geometry, paints[color]);
  mesh.position.set(x, y, z);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}
const group = (...parts: Object3D[]) => new Group().add(...parts);
const block = (width: number, height: number, depth: number) => new BoxGeometry(width, height, depth);
const rod = (radius: number, height: number, top = radius, sides = 16) =>
  new CylinderGeometry(top, radius, height, sides);
const ring = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Trees, flowers and far hills, placed by the golden angle so that they look scattered. */
function park() {
  const around = (index: number, radius: number, thing: Object3D, scale: number) => {
    thing.position.set(radius * Math.sin(index * 2.4), 0.1, radius * Math.cos(index * 2.4) - 3);
    thing.scale.setScalar(scale);
    return thing;
  };
  const tree = (index: number) =>
    group(
      part(rod(0.16, 1.6, 0.1, 6), DARK, 0, 0.8),
      index % 3
        ? part(new IcosahedronGeometry(1.1, 1), index % 2 ? '#4f9a3c' : '#6fae3f', 0, 2.3)
        : part(new ConeGeometry(1, 3, 7), '#2c7350', 0, 2.4),
    );
  const bush = (index: number) =>
    group(part(new IcosahedronGeometry(0.4, 1), ['#3f8a3f', '#e58bb0', '#5aa445'][index % 3] ?? '', 0, 0.15));
  const hill = () => part(new IcosahedronGeometry(1, 2).scale(1, 0.3, 1), '#6aa85a');
  return group(
    part(rod(90, 0.2), '#86bd55'),
    ...ring(22).map((index) => around(index, 8 + (index % 5) * 1.6, tree(index), 0.9 + (index % 4) * 0.15)),
    ...ring(14).map((index) => around(index, 5.6 + (index % 3) * 0.6, bush(index), 0.8 + (index % 4) * 0.2)),
    ...ring(8).map((index) => around(index, 55, hill(), 18 + (index % 3) * 5)),
  );
}

function sail(index: number) {
  const slats = ring(6).map((slat) => part(block(0.28, 0.015, 0.04), WOOD, 0, 0.3 + slat * 0.19));
  return group(
    part(block(0.04, 1.25, 0.05), DARK, 0, 0.625),
    part(block(0.26, 0.95, 0.02), 'white', 0, 0.775),
    ...slats,
  ).rotateZ((index * Math.PI) / 2);
}

const MODELS: Record<string, (object: RoomObject) => Object3D> = {
  lawn: park,
  ball: () => part(new SphereGeometry(BALL_RADIUS), 'white'),
  putter: () =>
    group(
      part(rod(0.006, 0.9).rotateX(Math.PI / 2), STEEL, 0, 0, -0.39),
      part(rod(0.014, 0.22).rotateX(Math.PI / 2), '#22262c', 0, 0, -0.04),
      part(block(0.03, 0.14, 0.05), STEEL, 0, 0.04, -0.85),
    ),
  cup: () =>
    group(
      part(rod(CUP_RADIUS - 0.002, 0.002), '#10200f', 0, 0.05),
      part(rod(0.011, 1.1), 'white', 0, 0.55),
      part(
        rod(0.17, 0.006, 0.17, 3)
          .rotateX(Math.PI / 2)
          .rotateZ(Math.PI / 2)
          .scale(1.4, 0.75, 1),
        COLOURS.red,
        0.12,
        0.98,
      ),
    ),
  mill: () =>
    group(
      ...[-0.475, 0.475].map((x) => part(block(0.55, 0.3, 0.7), '#9a9488', x, 0.15)),
      part(block(1.1, 0.06, 0.74), WOOD, 0, 0.33),
      part(rod(0.46, 1.2, 0.33, 8).rotateY(Math.PI / 8), CREAM, 0, 0.95),
      part(new ConeGeometry(0.46, 0.5, 8).rotateY(Math.PI / 8), TILES, 0, 1.8),
      part(block(0.14, 0.2, 0.8), '#35506b', 0, 0.8),
    ),
  sails: () => group(part(rod(0.07, 0.24).rotateX(Math.PI / 2), TILES, 0, 0, -0.05), ...ring(4).map(sail)),
  gallows: () =>
    group(
      part(block(3.4, 0.12, 0.12), WOOD),
      ...[-1.55, 1.55].map((x) => part(block(0.12, ROPE + 0.5, 0.12), WOOD, x, -0.25 - ROPE / 2)),
    ),
  bob: () => group(part(new SphereGeometry(0.2), COLOURS.red), part(rod(0.205, 0.07, 0.205, 32), 'white')),
  house: () =>
    group(
      part(block(7, 3, 4), CREAM),
      part(
        rod(3.2, 1.5, 0.8, 4)
          .rotateY(Math.PI / 4)
          .scale(1.8, 1, 1.15),
        TILES,
        0,
        2.25,
      ),
      part(block(1, 2.1, 0.1), DARK, -2.6, -0.45, 2),
      part(block(1.2, 1.2, 0.08), DARK, 2.6, 0.1, 2),
      ...ring(4).map((pane) =>
        part(block(0.5, 0.5, 0.1), '#a9d8f0', 2.32 + (pane % 2) * 0.56, pane < 2 ? -0.18 : 0.38, 2),
      ),
    ),
  post: () => part(block(0.5, 1.3, 0.16), WOOD),
  button: ({ id }) => part(rod(0.1, 0.06).rotateX(Math.PI / 2), id === 'start' ? COLOURS.red : COLOURS.blue),
  mat: () => group(part(rod(1.38, 0.01, 1.38, 48), CREAM), part(rod(1.3, 0.02, 1.3, 48), GROUND.green ?? '')),
};

/** Squares a green, and makes it paler as it rises, so that its slopes can be read. */
function mown(green: ReturnType<typeof part>) {
  const geometry = green.geometry.index ? green.geometry.toNonIndexed() : green.geometry;
  const points = geometry.getAttribute('position');
  const shades = ring(points.count).flatMap((index) => {
    const corners = ring(3).map((corner) => index - (index % 3) + corner);
    const tile = (axis: number) =>
      Math.round((2 * corners.reduce((sum, at) => sum + points.getComponent(at, axis), 0)) / 3);
    const shade = ((tile(0) + tile(2)) % 2 ? 0.85 : 1.05) + 2 * points.getY(index);
    return [shade, shade, shade];
  });
  green.geometry = geometry.setAttribute('color', new Float32BufferAttribute(shades, 3));
  green.material = Object.assign(green.material.clone(), { vertexColors: true });
  return green;
}

/** The model of an object. The ground of a hole is drawn from the very shapes that the ball rolls on. */
export function model(object: RoomObject, hole?: Hole): Object3D | undefined {
  const colour = GROUND[object.kind];
  if (!hole || !colour) return MODELS[object.kind]?.(object);
  const ground = part(shapeGeometry(hole.world.definition.kinds[object.kind as 'green'].shape), colour);
  return object.kind === 'green' ? mown(ground) : ground;
}
