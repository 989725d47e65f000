import { ConeGeometry, SphereGeometry } from 'three';
import { block, COLOR, type Looks, painted, part, post, surface } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';
import { INKS } from './world.ts';

const NIB = new ConeGeometry(0.009, 0.02, 12).rotateX(-Math.PI / 2);
const BEAD = new SphereGeometry(0.012, 12, 8);

export const whiteboard: Looks = {
  whiteboard: (object) =>
    painted(object, surface('#ffffff', { emissive: '#ffffff', emissiveIntensity: 0.35 })).add(
      block([2.28, 1.28, 0.03], COLOR.walnut, [0, 0, -0.01]),
      sign('WHITEBOARD', 0.24, COLOR.cream, [0, 0.98, 0], { width: 9, backing: COLOR.sea }),
    ),
  markerLedge: (object) => painted(object, COLOR.walnut),
  marker(object) {
    const color = INKS[object.id as keyof typeof INKS];
    return painted(object, COLOR.cream).add(
      post(0.0155, 0.08, color, [0, 0, 0.04]).rotateX(Math.PI / 2),
      part(NIB, color, [0, 0, -0.085]),
    );
  },
  wand: (object) => painted(object, COLOR.ink).add(part(BEAD, COLOR.orange, [0, 0, -0.125])),
  sponge: (object) => painted(object, COLOR.brass).add(block([0.092, 0.052, 0.02], COLOR.ink, [0, 0, -0.036])),
};
