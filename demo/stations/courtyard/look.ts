import {
  CircleGeometry,
  DoubleSide,
  Group,
  IcosahedronGeometry,
  MeshBasicMaterial,
  type Object3D,
  QuadraticBezierCurve3,
  RingGeometry,
  Shape,
  ShapeGeometry,
  TubeGeometry,
  Vector3,
} from 'three';
import { block, COLOR, type Looks, painted, part, post, surface } from '../../client/paint.ts';
import { sign, tiles } from '../../client/pictures.ts';
import { turn } from '../parts.ts';

const MIST = new MeshBasicMaterial({ color: '#f7fbff', toneMapped: false });
const LEAVES = ['#5b9a52', '#74ad57'].map((color) => surface(color, { flatShading: true }));

function arch(width: number, height: number): ShapeGeometry {
  const outline = new Shape().moveTo(-width / 2, 0).lineTo(width / 2, 0);
  return new ShapeGeometry(outline.absarc(0, height - width / 2, width / 2, 0, Math.PI), 20);
}

/** The inner face of one wall, which looks along +Z, with its origin on the floor. */
function facade(length: number, arches: readonly number[], degrees: number, distance: number): Object3D {
  const face = new Group().add(
    block([length, 0.5, 0.04], COLOR.clay, [0, 0.25, 0]),
    block([length + 0.7, 0.1, 0.46], COLOR.clay, [0, 3.03, -0.15]),
  );
  for (const x of arches) {
    face.add(part(arch(1.5, 1.95), COLOR.cream, [x, 0.5, 0.006]), part(arch(1.26, 1.83), COLOR.blush, [x, 0.5, 0.012]));
  }
  face.position.set(0, -1.5, -distance);
  const turned = new Group().add(face);
  turned.quaternion.fromArray(turn([0, 1, 0], degrees));
  return turned;
}

function tree(): Object3D {
  const crowns = [
    [0, 1.95, 0, 0.62],
    [0.38, 1.6, 0.14, 0.42],
    [-0.36, 1.68, 0.1, 0.45],
    [0.05, 2.42, -0.05, 0.4],
  ] as const;
  return new Group().add(
    post(0.41, 0.08, COLOR.clay, [0, 0.28, 0]),
    post(0.35, 0.02, '#4a3628', [0, 0.32, 0]),
    post(0.05, 1.3, COLOR.walnut, [0, 0.95, 0]),
    ...crowns.map(([x, y, z, radius], i) =>
      part(new IcosahedronGeometry(radius, 1), LEAVES[i % 2] ?? COLOR.sea, [x, y, z]),
    ),
  );
}

const FLAGS = [COLOR.red, COLOR.cream, COLOR.brass, COLOR.sea, COLOR.orange].map((color) =>
  surface(color, { side: DoubleSide, emissive: color, emissiveIntensity: 0.25 }),
);

/** A string of flags between two points on top of the walls. */
function bunting([x0, z0]: [number, number], [x1, z1]: [number, number]): Object3D {
  const line = new QuadraticBezierCurve3(
    new Vector3(x0, 2.3, z0),
    new Vector3((x0 + x1) / 2, 1.2, (z0 + z1) / 2),
    new Vector3(x1, 2.3, z1),
  );
  const pennant = new ShapeGeometry(new Shape().moveTo(-0.11, 0).lineTo(0, -0.27).lineTo(0.11, 0));
  const flags = line
    .getSpacedPoints(Math.round(3 * line.getLength()))
    .slice(1, -1)
    .map((point, i) =>
      part(pennant, FLAGS[i % FLAGS.length] ?? COLOR.cream, point.toArray())
        .rotateY(Math.atan2(z0 - z1, x1 - x0))
        .rotateX(Math.sin(i * 2.4) * 0.25),
    );
  for (const flag of flags) flag.castShadow = true;
  return new Group().add(
    part(new TubeGeometry(line, 24, 0.006, 4), COLOR.ink),
    post(0.03, 0.8, COLOR.ink, [x0, 1.92, z0]),
    post(0.03, 0.8, COLOR.ink, [x1, 1.92, z1]),
    ...flags,
  );
}

export function cloud(x: number, y: number, z: number): Object3D {
  const puffs = [-2.2, -0.8, 0.8, 2.1].map((along, i) =>
    part(new IcosahedronGeometry(i % 3 ? 1.7 - i * 0.2 : 1.05, 2).scale(1.25, 0.62, 1), MIST, [
      x + along,
      y + (i % 3 ? 0.3 : 0),
      z,
    ]),
  );
  return new Group().add(...puffs);
}

export const courtyard: Looks = {
  floor: (object) =>
    painted(object, surface('#ffffff', { map: tiles() })).add(
      part(new CircleGeometry(2.3, 64).rotateX(-Math.PI / 2), COLOR.sea, [0, 0.204, 1]),
      part(new RingGeometry(2.08, 2.14, 64).rotateX(-Math.PI / 2), COLOR.cream, [0, 0.208, 1]),
    ),
  walls: (object) =>
    painted(object, COLOR.plaster).add(
      facade(12, [-4, 0], 0, 5.5),
      facade(12, [-4, -2, 0, 2, 4], 180, 5.5),
      facade(11, [2, 4], 90, 6),
      facade(11, [-4, -2, 2, 4], -90, 6),
      // They keep clear of the zip line.
      bunting([1.2, -6.65], [6.15, -1.2]),
      bunting([-1, 4.65], [6.15, -1.2]),
      bunting([-6.15, -2], [-3.6, -6.65]),
      cloud(-16, 11, -30),
      cloud(3, 14, -36),
      cloud(19, 9.5, -28),
      cloud(-8, 12, 30),
      cloud(24, 13, 18),
    ),
  wall: (object) =>
    painted(object, COLOR.sea).add(
      block([3.5, 0.08, 0.3], COLOR.cream, [0, 1.28, 0]),
      sign('WORKSHOP', 0.26, COLOR.cream, [0, 0.92, 0.105]),
    ),
  table: (object) => painted(object, COLOR.oak, COLOR.cream),
  bench: (object) => painted(object, COLOR.oak, COLOR.ink),
  planter: (object) => painted(object, COLOR.clay).add(tree()),
};
