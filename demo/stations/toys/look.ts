import { CircleGeometry, Group, SphereGeometry } from 'three';
import { COLOR, type Looks, painted, part, post, surface } from '../../client/paint.ts';

/** Each face's turn about X and about Y, in quarters. Opposite faces add up to seven. */
const FACES = [
  [0, 0],
  [0, 1],
  [3, 0],
  [1, 0],
  [0, 3],
  [0, 2],
] as const;
const PAIRS = [
  [1, 1],
  [1, -1],
  [1, 0],
] as const;

function pips(count: number, [aboutX, aboutY]: readonly [number, number]): Group {
  const spots = PAIRS.slice(0, count >> 1).flatMap(
    ([x, y]) =>
      [
        [x, y],
        [-x, -y],
      ] as const,
  );
  const face = new Group();
  for (const [x, y] of count % 2 ? [...spots, [0, 0] as const] : spots) {
    face.add(part(new CircleGeometry(0.014, 14), COLOR.ink, [x * 0.04, y * 0.04, 0.0805]));
  }
  face.rotation.set((aboutX * Math.PI) / 2, (aboutY * Math.PI) / 2, 0);
  return face;
}

export const toys: Looks = {
  // The stripe shows its spin.
  ball: (object) =>
    painted(object, surface(object.data.color, { roughness: 0.35 })).add(
      part(new SphereGeometry(0.0712, 32, 2, 0, 2 * Math.PI, 1.44, 0.26).rotateZ(0.5), COLOR.cream),
    ),
  can: (object) => painted(object, COLOR.steel).add(post(0.043, 0.09, COLOR.red)),
  die: (object) => painted(object, COLOR.cream).add(...FACES.map((face, i) => pips(i + 1, face))),
};
