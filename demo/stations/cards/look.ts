import { Group, type Object3D } from 'three';
import { animated, block, COLOR, type Looks, painted } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';
import { TOP } from '../parts.ts';

/** Cards come and go, so each face is drawn once and shared. */
const faces = new Map<string, Object3D>();

function lettering(face: string): Object3D {
  const color = /[♥♦]/.test(face) ? COLOR.red : COLOR.ink;
  const mesh = faces.get(face) ?? sign(face, 0.085, color, [0, 0.006, 0], { width: 2 }).rotateX(-Math.PI / 2);
  faces.set(face, mesh);
  return mesh.clone();
}

export const cards: Looks = {
  cardTable: (object) =>
    painted(object, COLOR.walnut).add(
      block([1.2, 0.004, 1.2], COLOR.sea, [0, TOP - 0.001, 0]),
      sign('CARDS', 0.24, COLOR.cream, [0, 2.65, 1.87], { width: 5.5, backing: COLOR.plum }).rotateY(Math.PI),
    ),
  chair: (object) =>
    painted(object, COLOR.plum, COLOR.plum, COLOR.walnut).add(
      ...[-0.18, 0.2].map((z) => block([0.36, 0.03, 0.03], COLOR.walnut, [0, 0.2, z])),
      ...[-0.19, 0.19].map((x) => block([0.03, 0.03, 0.36], COLOR.walnut, [x, 0.28, 0.01])),
    ),
  deck: (object) =>
    painted(object, COLOR.cream).add(
      block([0.12, 0.002, 0.18], COLOR.plum, [0, 0.03, 0]),
      sign('DEAL', 0.04, COLOR.cream, [0, 0.033, 0], { width: 3.4 }).rotateX(-Math.PI / 2),
    ),
  card(object) {
    const back = block([0.12, 0.008, 0.18], COLOR.plum);
    const rim = block([0.156, 0.003, 0.216], COLOR.brass);
    const front = new Group();
    return animated(painted(object, COLOR.cream).add(back, rim, front), () => {
      // The room has sent the face only if this player may see it. A card may land either way up.
      const face = object.private?.face;
      if (face && front.children.length === 0)
        front.add(lettering(face), new Group().add(lettering(face)).rotateZ(Math.PI));
      back.visible = !face;
      rim.visible = object.data.played;
    });
  },
};
