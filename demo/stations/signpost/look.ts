import { block, COLOR, type Looks, painted, post } from '../../client/paint.ts';
import { bothSides, sign } from '../../client/pictures.ts';
import { POST, STOPS, type Stop } from './world.ts';

const HEAD = POST.height / 2 - 0.05;

export const signpost: Looks = {
  signpost: (object) =>
    painted(object, COLOR.ink).add(
      post(0.14, 0.05, COLOR.ink, [0, 0.025 - POST.height / 2, 0]),
      block([0.48, 0.14, 0.05], COLOR.orange, [0, HEAD, 0]),
      ...bothSides(sign('GO TO', 0.1, COLOR.ink, [0, HEAD, 0.027], { width: 4.5 })),
    ),
  slat: (object) =>
    painted(object, COLOR.cream).add(
      ...bothSides(sign(STOPS[object.id as Stop].name, 0.066, COLOR.ink, [0, 0, 0.027], { width: 6.6 })),
    ),
};
