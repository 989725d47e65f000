import { block, COLOR, type Looks, painted, post } from '../../client/paint.ts';

export const rifle: Looks = {
  rifle: (object) =>
    painted(object, COLOR.cream, COLOR.ink, COLOR.orange, COLOR.ink, COLOR.orange).add(
      post(0.024, 0.05, COLOR.orange, [0, 0.05, -0.5]).rotateX(Math.PI / 2),
      block([0.064, 0.014, 0.26], COLOR.sea, [0, 0.045, -0.1]),
      block([0.012, 0.025, 0.03], COLOR.ink, [0, 0.09, -0.26]),
    ),
};
