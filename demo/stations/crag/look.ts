import { ConeGeometry, IcosahedronGeometry, type Object3D } from 'three';
import { block, COLOR, type Looks, painted, part, post } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';
import { FOOT, LEDGE, LINE, ROOF } from './world.ts';

const HOLD_COLORS = [COLOR.sea, COLOR.brass, COLOR.cream, COLOR.ink, COLOR.plum];
/** From the trolley's bar up to the cable. */
const DROP = 0.33;
/** From the wall's foot to the far side of the courtyard. */
const SPAN = 9.6;
const PITCH = Math.atan(LINE.slope);

/** They are only drawn, since a hand takes hold anywhere on the wall. */
function holds(): Object3D[] {
  return Array.from({ length: 45 }, (_, i) => {
    const [row, column] = [Math.floor(i / 5), i % 5];
    const x = 0.33 * (column - 2) + (row % 2 ? 0.06 : -0.06) + 0.06 * Math.sin(i * 2.4);
    const y = 0.45 + 0.3 * row + 0.08 * Math.sin(i * 4.1);
    const stone = new IcosahedronGeometry(0.055 + 0.012 * Math.sin(i * 1.7), 0).scale(1.35, 0.9, 0.9);
    return part(stone.rotateZ(i), HOLD_COLORS[(2 * row + 3 * column) % 5] ?? COLOR.red, [x, y, 0.01]);
  });
}

/** The cable, the stop at which the trolley ends its run, and the plate on the far wall. */
function zipLine(): Object3D[] {
  const startZ = LINE.start[2] - FOOT[2];
  const at = (z: number): [number, number, number] => [0, LINE.start[1] + DROP - LINE.slope * (z - startZ), z];
  const stopZ = startZ + LINE.length * Math.cos(PITCH) + 0.25;
  return [
    post(0.01, (SPAN + 0.05) / Math.cos(PITCH), COLOR.ink, at(SPAN / 2 - 0.025)).rotateX(Math.PI / 2 + PITCH),
    post(0.04, 0.2, COLOR.red, at(stopZ)).rotateX(Math.PI / 2 + PITCH),
    block([0.2, 0.2, 0.06], COLOR.ink, at(SPAN - 0.02)),
    block([2, 0.2, 0.1], COLOR.walnut, [0, ROOF - 0.1, -0.045]),
  ];
}

export const crag: Looks = {
  climbingWall: (object) =>
    painted(object, COLOR.clay).add(
      ...holds(),
      block([1.8, 0.08, 1.32], COLOR.oak, [0, LEDGE - 0.036, -0.64]),
      sign('CLIMB', 0.26, COLOR.cream, [0, LEDGE - 0.33, 0.005], { width: 6 }),
    ),
  tower: (object) =>
    painted(object, COLOR.walnut, COLOR.walnut, COLOR.walnut, COLOR.plaster).add(
      part(
        new ConeGeometry(Math.SQRT2, 0.7, 4)
          .rotateY(Math.PI / 4)
          .toNonIndexed()
          .scale(1.25, 1, 0.98),
        COLOR.clay,
        [0, ROOF + 0.45, -0.6],
      ),
      ...[-0.95, 0.95].flatMap((x) => [
        block([0.16, 0.07, 1.36], COLOR.clay, [x, ROOF - 1.2, -0.65]),
        block([0.14, 0.5, 1.42], COLOR.clay, [x, 0.25, -0.69]),
      ]),
      block([1.8, 0.02, 0.9], COLOR.sea, [0, 0.01, 0.45]),
      ...zipLine(),
    ),
  trolley: (object) =>
    painted(object, COLOR.orange, COLOR.steel).add(
      block([0.06, 0.11, 0.28], COLOR.red, [0, DROP, 0]).rotateX(PITCH),
      ...[-0.08, 0.08].map((z) =>
        post(0.045, 0.075, COLOR.ink, [0, DROP + 0.04 - LINE.slope * z, z]).rotateZ(Math.PI / 2),
      ),
    ),
};
