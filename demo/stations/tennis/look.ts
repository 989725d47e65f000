import { MeshBasicMaterial } from 'three';
import { animated, block, COLOR, type Looks, painted, post, surface } from '../../client/paint.ts';
import { bothSides, sign } from '../../client/pictures.ts';
import { TABLE } from './world.ts';

const { length, width } = TABLE;

export const tennis: Looks = {
  tennisTable(object) {
    const score = sign('', 0.26, COLOR.cream, [0, 0, 0.017], { width: 2.1 });
    const board = block([0.56, 0.36, 0.03], COLOR.ink, [0, 0.56, 0.86]).add(...bothSides(score));
    const table = painted(object, '#24548f', COLOR.ink).add(
      ...[-1, 0, 1].map((side) => block([length, 0.002, 0.02], COLOR.cream, [0, 0, side * (width / 2 - 0.01)])),
      ...[-1, 1].map((side) => block([0.02, 0.002, width], COLOR.cream, [side * (length / 2 - 0.01), 0, 0])),
      sign('TABLE TENNIS', 0.24, COLOR.cream, [0, 1.89, 1.17], { width: 9, backing: '#24548f' }).rotateY(Math.PI),
      // It stands on a post of the net, and faces both ends.
      post(0.012, 0.24, COLOR.ink, [0, 0.27, 0.85]),
      board.rotateY(Math.PI / 2),
    );
    return animated(table, () => {
      score.text = `Rally ${object.data.strokes}\nBest ${object.data.best}`;
    });
  },
  net: (object) =>
    painted(object, surface(COLOR.ink, { transparent: true, opacity: 0.55 })).add(
      block([0.014, 0.015, 1.7], COLOR.cream, [0, 0.07, 0]),
      ...[-0.85, 0.85].map((z) => post(0.012, 0.2, COLOR.ink, [0, -0.02, z])),
    ),
  paddle: (object) => painted(object, object.data.color, COLOR.oak),
  // Unlit, since it is small and must show against everything.
  tennisBall: (object) => painted(object, new MeshBasicMaterial({ color: '#ff8a1f', toneMapped: false })),
};
