import { block, COLOR, type Looks, painted } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';

export const lift: Looks = {
  lift: (object) =>
    painted(object, COLOR.orange, COLOR.steel, COLOR.ink).add(
      block([0.4, 0.18, 0.02], COLOR.ink, [0.6, 0.82, -0.54]),
      sign('LIFT', 0.11, COLOR.cream, [0.6, 0.82, -0.528]),
    ),
  liftButton: (object) => painted(object, '#3fd07a'),
};
