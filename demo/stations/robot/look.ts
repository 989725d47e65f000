import type { Avatar } from 'handhold/three';
import { CylinderGeometry, Group, MeshBasicMaterial, SphereGeometry } from 'three';
import { batched } from '../../client/batch.ts';
import { block, COLOR, part, post } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';

const GLOW = new MeshBasicMaterial({ color: '#7dffe0', toneMapped: false });

/** A head and a body of its own, and everyone's gloves. */
export function robotAvatar(plain: Avatar): Avatar {
  const head = new Group().add(
    block([0.36, 0.27, 0.26], COLOR.cream, [0, 0, 0.04]),
    block([0.29, 0.19, 0.02], '#10161f', [0, 0, -0.09]),
    block([0.1, 0.014, 0.01], GLOW, [0, -0.05, -0.1]),
    post(0.008, 0.12, COLOR.ink, [0, 0.19, 0.04]),
    part(new SphereGeometry(0.028, 12, 8), COLOR.red, [0, 0.26, 0.04]),
    post(0.055, 0.42, COLOR.orange, [0, 0, 0.04]).rotateZ(Math.PI / 2),
    ...[-0.07, 0.07].map((x) => block([0.045, 0.06, 0.01], GLOW, [x, 0.02, -0.1])),
  );
  const body = new Group().add(
    post(0.045, 1.3, COLOR.ink, [0, -0.75, 0.04]),
    block([0.46, 0.5, 0.3], COLOR.orange, [0, -0.47, 0.04]),
    block([0.36, 0.17, 0.02], COLOR.cream, [0, -0.4, -0.11]),
    sign('CATCH', 0.085, COLOR.ink, [0, -0.4, -0.122], { width: 4 }).rotateY(Math.PI),
    ...[-0.8, -0.88, -0.96].map((y) => post(0.12, 0.045, COLOR.steel, [0, y, 0.04])),
    part(new CylinderGeometry(0.1, 0.3, 0.24, 24), COLOR.cream, [0, -1.42, 0.04]),
    post(0.32, 0.06, COLOR.ink, [0, -1.57, 0.04]),
  );
  return { ...plain, head: batched(head), body: batched(body) };
}
