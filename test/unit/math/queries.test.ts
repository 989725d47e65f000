import RAPIER from '@dimforge/rapier3d-simd-compat';
import { quat, vec3 } from 'gl-matrix';
import { box, capsule, compound, cylinder, hull, mesh, type Shape, sphere } from 'handhold';
import { beforeAll, describe, expect, test } from 'vitest';
import { nearestOnCollider, rayToCollider } from '../../../shared/math/collider.ts';
import { createCollider } from '../../../shared/math/create-collider.ts';
import { newQuat, newVec3, type Quat, type Vec3 } from '../../../shared/math/vectors.ts';
import { seededRandom } from '../../../tools/simulator/clock.ts';

beforeAll(() => RAPIER.init());

let random = seededRandom(3);
const point = (size: number) => [0, 0, 0].map(() => (2 * random() - 1) * size) as Vec3;
const turn = () => quat.normalize(newQuat(), [...point(1), random()]) as Quat;
const xyz = ([x, y, z]: Vec3) => ({ x, y, z });
const toVec3 = ({ x, y, z }: RAPIER.Vector): Vec3 => [x, y, z];

const cloud = Array.from({ length: 20 }, () => point(0.5));
const ground = Array.from({ length: 81 }, (_, i) => [
  (i % 9) / 8 - 0.5,
  0.2 * random(),
  Math.floor(i / 9) / 8 - 0.5,
]).flat();
const tiles = Array.from({ length: 71 }, (_, i) => (i % 9 === 8 ? [] : [i, i + 1, i + 9, i + 1, i + 10, i + 9])).flat();
const tilt = turn();

/** The same shape for Rapier, at a scale, as pieces with their offsets. */
type Oracle = (scale: number) => [RAPIER.Shape, Vec3?, Quat?][];
const scaled = (numbers: number[], scale: number) => new Float32Array(numbers.map((part) => part * scale));
const shapes: [string, Shape, Oracle][] = [
  ['box', box(0.4, 1, 0.6), (s) => [[new RAPIER.Cuboid(0.2 * s, 0.5 * s, 0.3 * s)]]],
  ['sphere', sphere(0.4), (s) => [[new RAPIER.Ball(0.4 * s)]]],
  ['capsule', capsule(0.25, 1.1), (s) => [[new RAPIER.Capsule(0.3 * s, 0.25 * s)]]],
  ['cylinder', cylinder(0.35, 0.8), (s) => [[new RAPIER.Cylinder(0.4 * s, 0.35 * s)]]],
  ['hull', hull(cloud), (s) => [[new RAPIER.ConvexPolyhedron(scaled(cloud.flat(), s))]]],
  ['mesh', mesh(ground, tiles), (s) => [[new RAPIER.TriMesh(scaled(ground, s), new Uint32Array(tiles))]]],
  [
    'compound',
    compound([
      { shape: box(0.2, 0.8, 0.3), position: [0.4, 0, 0], rotation: tilt },
      { shape: compound([{ shape: sphere(0.25), position: [0, 0.2, 0] }]), position: [-0.4, 0, 0] },
    ]),
    (s) => [
      [new RAPIER.Cuboid(0.1 * s, 0.4 * s, 0.15 * s), [0.4 * s, 0, 0], tilt],
      [new RAPIER.Ball(0.25 * s), [-0.4 * s, 0.2 * s, 0]],
    ],
  ],
];

describe.each(shapes)('a %s, turned, moved and scaled,', (name, shape, oracle) => {
  const collider = createCollider(shape);

  function place() {
    const at = { position: point(3), rotation: turn(), scale: 0.5 + 1.5 * random() };
    const pieces = oracle(at.scale).map(([piece, offset = newVec3(), rotation = newQuat()]) => {
      const [x, y, z, w] = quat.multiply(newQuat(), at.rotation, rotation) as Quat;
      const position = vec3.add(newVec3(), at.position, vec3.transformQuat(newVec3(), offset, at.rotation)) as Vec3;
      return { piece, position: xyz(position), rotation: { x, y, z, w } };
    });
    return { at, pieces, around: (size: number) => vec3.add(newVec3(), at.position, point(size * at.scale)) as Vec3 };
  }

  test('stops rays where Rapier does', () => {
    random = seededRandom(5);
    let hits = 0;
    let otherNormals = 0;
    for (let round = 0; round < 300; round++) {
      const { at, pieces, around } = place();
      const origin = around(1.2);
      const direction = vec3.normalize(newVec3(), vec3.subtract(newVec3(), around(0.5), origin)) as Vec3;
      const max = 3 * random() * at.scale;
      const ray = new RAPIER.Ray(xyz(origin), xyz(direction));
      const [expected] = pieces
        .flatMap(({ piece, position, rotation }) => piece.castRayAndGetNormal(ray, position, rotation, max, true) ?? [])
        .sort((a, b) => a.timeOfImpact - b.timeOfImpact);
      const normal = newVec3();
      const distance = rayToCollider(collider, at, origin, direction, max, normal);
      expect(distance, `round ${round}`).toBeCloseTo(expected?.timeOfImpact ?? Infinity, 2);
      if (!expected || distance === 0) continue;
      hits++;
      expect(vec3.dot(normal, direction)).toBeLessThan(0);
      if (Math.abs(vec3.dot(normal, toVec3(expected.normal))) < 0.99) otherNormals++;
    }
    // Rapier finds a cylinder's normal by iteration, which is rough at the rim.
    expect(otherNormals).toBeLessThanOrEqual(name === 'cylinder' ? 2 : 0);
    expect(hits).toBeGreaterThan(40);
  });

  test('has its nearest point where Rapier does', () => {
    random = seededRandom(6);
    let inside = 0;
    for (let round = 0; round < 300; round++) {
      const { at, pieces, around } = place();
      const from = around(round % 2 ? 1.2 : 0.4);
      const expected = Math.min(
        ...pieces.map(({ piece, position, rotation }) => {
          const projection = piece.projectPoint(position, rotation, xyz(from), false);
          return vec3.distance(from, toVec3(projection.point)) * (projection.isInside && name !== 'mesh' ? -1 : 1);
        }),
      );
      const nearest = newVec3();
      const distance = nearestOnCollider(collider, at, from, Infinity, nearest);
      expect(distance, `round ${round}`).toBeCloseTo(expected, 2);
      expect(vec3.distance(nearest, from)).toBeCloseTo(Math.abs(distance), 6);
      expect(nearestOnCollider(collider, at, nearest, Infinity, newVec3())).toBeCloseTo(0, 6);
      expect(nearestOnCollider(collider, at, from, 0.2, nearest)).toBe(distance < 0.2 ? distance : Infinity);
      if (distance < 0) inside++;
    }
    expect(inside > 0).toBe(name !== 'mesh');
  });
});

const still = { position: newVec3(), rotation: newQuat(), scale: 1 };

test.each([
  ['box', box(1, 2, 1)],
  ['sphere', sphere(1)],
  ['capsule', capsule(0.5, 2)],
  ['cylinder', cylinder(0.5, 2)],
  [
    'hull',
    hull([
      [0, 1, 0],
      [1, -1, 0],
      [-1, -1, 1],
      [-1, -1, -1],
    ]),
  ],
])("a ray straight down a %s's axis meets its top", (_name, shape) => {
  expect(rayToCollider(createCollider(shape), still, [0, 3, 0], [0, -1, 0], 9, newVec3())).toBeCloseTo(2, 6);
});

test('no ray slips between the triangles of a mesh, from either side', () => {
  const collider = createCollider(mesh(ground, tiles));
  for (let i = 0; i <= 16 * 17 + 16; i++) {
    const [x, z] = [(i % 17) / 16 - 0.5, Math.floor(i / 17) / 16 - 0.5];
    for (const side of [1, -1])
      expect(rayToCollider(collider, still, [x, side, z], [0, -side, 0], 9, newVec3())).toBeLessThan(1.21);
  }
});

test('a triangle with no area is harmless', () => {
  const collider = createCollider(mesh([0, 0, 0, 1, 0, 0, 2, 0, 0], [0, 1, 2, 0, 0, 0]));
  expect(nearestOnCollider(collider, still, [1, 1, 0], Infinity, newVec3())).toBe(1);
  expect(rayToCollider(collider, still, [1, 1, 0], [0, -1, 0], 9, newVec3())).toBe(Infinity);
});
