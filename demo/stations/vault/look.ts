import { Group, MathUtils, type Object3D } from 'three';
import { batched } from '../../client/batch.ts';
import { animated, block, COLOR, type Looks, painted } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';
import { DOOR } from './world.ts';

/** Swings a leaf on its left edge to whatever angle it should have now. A refusal therefore needs no code. */
export function hinged(width: number, model: Object3D, degrees: () => number): Object3D {
  const hinge = new Group().add(model.translateX(width / 2)).translateX(-width / 2);
  hinge.rotation.y = MathUtils.degToRad(degrees());
  return animated(new Group().add(hinge), (seconds) => {
    hinge.rotation.y = MathUtils.damp(hinge.rotation.y, MathUtils.degToRad(degrees()), 5, seconds);
  });
}

/** A door's leaf, with raised panels and a knob on each face. */
export function panelled(color: string, trim: string): Object3D {
  return batched(
    new Group().add(
      block([DOOR.width - 0.02, DOOR.height - 0.02, 0.06], color),
      block([0.62, 0.78, 0.08], trim, [0, 0.5, 0]),
      block([0.62, 0.62, 0.08], trim, [0, -0.58, 0]),
      block([0.52, 0.68, 0.09], color, [0, 0.5, 0]),
      block([0.52, 0.52, 0.09], color, [0, -0.58, 0]),
      block([0.09, 0.24, 0.075], COLOR.brass, [0.38, -0.06, 0]),
      block([0.16, 0.03, 0.16], COLOR.brass, [0.33, 0, 0]),
    ),
  );
}

export const vault: Looks = {
  vault: (object) =>
    painted(object, COLOR.plum).add(
      block([4.72, 0.08, 0.32], COLOR.cream, [0, 2.73, -0.1]),
      block([1.94, 0.5, 0.04], COLOR.ink, [0, 0.25, 0]),
      block([4.62, 0.1, 0.25], COLOR.cream, [0, DOOR.height + 0.04, -0.1]),
      sign('VAULT', 0.26, COLOR.cream, [0, 2.42, 0.005]),
      ...[-1, 1].flatMap((side) => [
        block([0.26, 0.08, 1.74], COLOR.cream, [side * 2.225, 2.73, -1.13]),
        block([0.1, DOOR.height, 0.24], COLOR.cream, [side * DOOR.offset - 0.54, DOOR.height / 2, -0.1]),
        block([0.1, DOOR.height, 0.24], COLOR.cream, [side * DOOR.offset + 0.54, DOOR.height / 2, -0.1]),
      ]),
    ),
};
