import { block, COLOR, type Looks, painted, post, surface } from '../../client/paint.ts';

export const movers: Looks = {
  gantry: (object) => painted(object, COLOR.walnut),
  lantern: (object) =>
    painted(object, surface(COLOR.orange, { emissive: COLOR.orange, emissiveIntensity: 0.4 })).add(
      ...[-0.12, 0.12].map((y) => post(0.055, 0.03, COLOR.ink, [0, y, 0])),
    ),
  cart: (object) =>
    painted(object, COLOR.oak, COLOR.sea, COLOR.sea, COLOR.ink, COLOR.sea, COLOR.sea, COLOR.ink, COLOR.orange),
  // The spokes show that it turns.
  wheel: (object) =>
    painted(object, COLOR.ink).add(block([0.2, 0.06, 0.03], COLOR.cream), block([0.03, 0.061, 0.2], COLOR.cream)),
  sofa: (object) =>
    painted(object, COLOR.plum).add(...[-0.4, 0.4].map((x) => block([0.76, 0.06, 0.5], COLOR.blush, [x, 0.06, -0.09]))),
};
