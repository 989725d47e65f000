import { CircleGeometry, Group } from 'three';
import { animated, block, COLOR, type Looks, painted, part } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';
import { RAIL } from './world.ts';

const RINGS = [COLOR.cream, '#2f7fe8', COLOR.cream, COLOR.red, '#ffc233'];

export const target: Looks = {
  target(object) {
    const score = sign('0 hits', 0.17, COLOR.cream, [0, -0.78, -0.25]);
    const fixed = new Group().add(
      block([3.9, 2.3, 0.04], COLOR.ink, [0, 0.15, -0.28]),
      block([3.5, 0.05, 0.05], COLOR.brass, [0, 0.72, -0.12]),
      sign('RANGE', 0.26, COLOR.cream, [0, 1.02, -0.25]),
      score,
    );
    const board = painted(object, '#d9b26a').add(block([0.05, 0.4, 0.04], COLOR.brass, [0, 0.55, -0.1]), fixed);
    board.add(
      ...RINGS.map((color, i) => part(new CircleGeometry(0.51 - i * 0.105, 40), color, [0, 0, 0.082 + i * 0.002])),
    );
    return animated(board, () => {
      fixed.position.x = RAIL.x - object.position[0];
      score.text = object.data.hits === 1 ? '1 hit' : `${object.data.hits} hits`;
    });
  },
};
