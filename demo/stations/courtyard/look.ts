import { CircleGeometry, Group, IcosahedronGeometry, type Object3D, RingGeometry, Shape, ShapeGeometry } from 'three';
import { block, COLOR, type Looks, painted, part, post, surface } from '../../client/paint.ts';
import { sign, tiles } from '../../client/pictures.ts';
import { turn } from '../parts.ts';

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
      part(new IcosahedronGeometry(radius, 1), surface(i % 2 ? '#74ad57' : '#5b9a52', { flatShading: true }), [
        x,
        y,
        z,
      ]),
    ),
  );
}

export const courtyard: Looks = {
  floor: (object) =>
    painted(object, surface('#ffffff', { map: tiles() })).add(
      part(new CircleGeometry(2.3, 64).rotateX(-Math.PI / 2), COLOR.sea, [0, 0.204, 1]),
      part(new RingGeometry(2.08, 2.14, 64).rotateX(-Math.PI / 2), COLOR.cream, [0, 0.208, 1]),
    ),
  walls: (object) =>
    painted(object, COLOR.plaster).add(
      facade(12, [-4.6, -2.6, -0.6], 0, 5.5),
      facade(12, [-4, -2, 0, 2, 4], 180, 5.5),
      facade(11, [-4, -2, 0, 2, 4], 90, 6),
      facade(11, [-4, -2, 0, 2, 4], -90, 6),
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
