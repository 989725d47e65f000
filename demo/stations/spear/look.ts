import { ConeGeometry, Group } from 'three';
import { COLOR, type Looks, part, post } from '../../client/paint.ts';

export const spear: Looks = {
  spear: () =>
    new Group().add(
      post(0.015, 1.2, COLOR.walnut, [0, 0, 0.08]).rotateX(Math.PI / 2),
      post(0.018, 0.2, COLOR.red).rotateX(Math.PI / 2),
      post(0.019, 0.04, COLOR.brass, [0, 0, -0.5]).rotateX(Math.PI / 2),
      part(new ConeGeometry(0.036, 0.19, 4).rotateX(-Math.PI / 2).scale(1, 0.5, 1), COLOR.steel, [0, 0, -0.61]),
    ),
};
