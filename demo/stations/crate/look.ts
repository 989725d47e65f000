import { Group } from 'three';
import { animated, block, COLOR, type Looks, painted } from '../../client/paint.ts';
import { crate as station } from './world.ts';

const EDGE = 0.2;

export const crate: Looks = {
  crate(object) {
    const frame = [-EDGE, EDGE].flatMap((a) =>
      [-EDGE, EDGE].flatMap((b) => [
        block([0.45, 0.055, 0.055], COLOR.walnut, [0, a, b]),
        block([0.054, 0.45, 0.054], COLOR.walnut, [a, 0, b]),
        block([0.053, 0.053, 0.45], COLOR.walnut, [a, b, 0]),
      ]),
    );
    const braces = [0, 1, 2, 3].map((i) =>
      block([0.52, 0.05, 0.02], COLOR.walnut)
        .rotateY((i * Math.PI) / 2)
        .translateZ(0.212)
        .rotateZ(Math.PI / 4),
    );
    const mesh = new Group().add(block([0.42, 0.42, 0.42], COLOR.oak), ...frame, ...braces);
    // It loses its braces as it takes damage.
    return animated(mesh, () => {
      const left = (braces.length * (object.health ?? 0)) / station.kinds.crate.damage.health;
      for (const [i, brace] of braces.entries()) brace.visible = braces.length - i <= left + 0.5;
    });
  },
  plank: (object) => painted(object, COLOR.oak),
  plinth: (object) => painted(object, COLOR.cream),
};
