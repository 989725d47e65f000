import type { RoomObject } from 'handhold';
import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  SphereGeometry,
} from 'three';
import { type End, HALL, TABLE, type world } from './world.ts';

type Triple = [number, number, number];

export const END_COLOURS = { red: '#d92b2b', blue: '#2b7bf0' };
const [WHITE, STEEL, OAK, GREEN] = ['#f6f4ee', '#262b33', '#d9a866', '#2f7d6d'];
const SIDES = [-1, 1];

function part(geometry: BufferGeometry, color: string, position: Triple): Mesh {
  const mesh = new Mesh(geometry, new MeshLambertMaterial({ color }));
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

const block = (size: Triple, color: string, position: Triple = [0, 0, 0]): Mesh =>
  part(new BoxGeometry(...size), color, position);

/** Shade does not dim it, as for a lamp or a window. */
function glowing(mesh: Mesh, color: string): Mesh {
  mesh.material = new MeshBasicMaterial({ color, toneMapped: false });
  return mesh;
}

/** This many numbers, `step` apart and centred on 0. */
const spread = (count: number, step: number): number[] =>
  Array.from({ length: count }, (_, i) => (i - (count - 1) / 2) * step);

function floor(): Object3D[] {
  const woods = ['#cf9a5c', '#c58e50', '#d6a468', '#c99457'];
  return [
    ...spread(32, HALL.width / 32).map((x, i) =>
      block([HALL.width / 32, 0.002, HALL.length], woods[i % 4] ?? OAK, [x, 0.099, 0]),
    ),
    block([4.3, 0.004, 6.7], WHITE, [0, 0.1, 0]),
    block([4.2, 0.012, 6.6], '#7d3238', [0, 0.1, 0]),
  ];
}

/** Makes something four times, each on the origin and facing +Z, and stands it at the middle of a wall. */
export function onEachWall(make: (width: number) => Object3D): Object3D[] {
  return [0, 1, 2, 3].map((i) => {
    const [along, across] = i % 2 ? [HALL.length, HALL.width] : [HALL.width, HALL.length];
    return make(along)
      .rotateY((i * Math.PI) / 2)
      .translateZ(-across / 2);
  });
}

function wall(width: number): Object3D {
  return new Group().add(
    block([width, HALL.height, 0.02], '#fff4de', [0, HALL.height / 2, 0]),
    block([width, 2.6, 0.08], GREEN, [0, 1.3, 0]),
    block([width, 0.06, 0.14], OAK, [0, 2.6, 0]),
    block([width, 0.1, 0.12], STEEL, [0, 0.05, 0]),
    block([width - 1.3, 0.66, 0.06], STEEL, [0, 3.85, 0]),
    ...spread(6, (width - 1.36) / 6).map((x) =>
      glowing(block([(width - 1.7) / 6, 0.54, 0.08], WHITE, [x, 3.85, 0]), '#cfe9ff'),
    ),
    block([0.5, HALL.height, 0.5], '#f0e2c6', [width / 2, HALL.height / 2, 0]),
    ...SIDES.flatMap((side) => [
      block([1.8, 0.05, 0.32], OAK, [side * 2, 0.42, 0.26]),
      ...SIDES.map((leg) => block([0.05, 0.4, 0.28], STEEL, [side * 2 + leg * 0.75, 0.2, 0.26])),
    ]),
  );
}

function walls(): Object3D[] {
  const { width, length, height } = HALL;
  const hall = new Group().add(
    ...onEachWall(wall),
    glowing(block([width, 0.02, length], WHITE, [0, height, 0]), '#b9b4a8'),
    ...spread(3, 2.6).flatMap((z) => [
      block([width, 0.2, 0.16], OAK, [0, height - 0.1, z]),
      glowing(block([2.6, 0.05, 0.3], WHITE, [0, height - 0.23, z]), '#fffbe8'),
    ]),
  );
  // The light comes from above the ceiling.
  hall.traverse((each) => {
    each.castShadow = each.receiveShadow = false;
  });
  return [hall.translateY(-height / 2)];
}

function table(): Object3D[] {
  const { width, length } = TABLE;
  return [
    block([width, 0.04, length], '#1a4f9c'),
    block([width - 0.1, 0.06, length - 0.1], STEEL, [0, -0.05, 0]),
    block([0.008, 0.042, length], WHITE),
    ...SIDES.flatMap((side) => [
      block([0.022, 0.042, length], WHITE, [side * (width / 2 - 0.01), 0, 0]),
      block([width, 0.042, 0.022], WHITE, [0, 0, side * (length / 2 - 0.01)]),
    ]),
  ];
}

function legs(): Object3D[] {
  return SIDES.flatMap((z) => [
    block([1.2, 0.04, 0.04], STEEL, [0, -0.15, z]),
    ...SIDES.map((x) => block([0.06, 0.72, 0.06], STEEL, [x * 0.6, 0, z])),
  ]);
}

function net(): Object3D[] {
  const mesh = block([1.8, 0.15, 0.002], STEEL);
  mesh.material = new MeshBasicMaterial({ color: '#0d1118', transparent: true, opacity: 0.5 });
  return [
    mesh,
    block([1.83, 0.016, 0.01], WHITE, [0, 0.068, 0]),
    ...SIDES.flatMap((side) => [
      block([0.024, 0.19, 0.024], STEEL, [side * 0.91, -0.01, 0]),
      block([0.2, 0.03, 0.04], STEEL, [side * 0.82, -0.1, 0]),
    ]),
  ];
}

function paddle(id: string): Object3D[] {
  const disc = (radius: number, depth: number, color: string): Mesh =>
    part(new CylinderGeometry(radius, radius, depth, 32), color, [0, 0, 0]).rotateZ(Math.PI / 2);
  const colour = END_COLOURS[id as End];
  return [
    disc(0.09, 0.007, OAK),
    disc(0.085, 0.012, colour),
    block([0.013, 0.05, 0.035], OAK, [0, 0, 0.085]),
    part(new CylinderGeometry(0.016, 0.012, 0.11, 12), '#a86c35', [0, 0, 0.13]).rotateX(Math.PI / 2),
    part(new CylinderGeometry(0.0158, 0.0152, 0.012, 12), colour, [0, 0, 0.16]).rotateX(Math.PI / 2),
  ];
}

// It is drawn a little large, and its shadow tells a player at a screen how far away it is.
const ball = (): Object3D[] => [glowing(part(new SphereGeometry(0.025), WHITE, [0, 0, 0]), '#ffb81f')];

const MODELS = { floor, walls, table, legs, net, paddle, ball };

export const meshFor = ({ id, kind }: RoomObject<typeof world>): Object3D => new Group().add(...MODELS[kind](id));
