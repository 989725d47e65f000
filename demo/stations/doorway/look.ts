import { Color, Float32BufferAttribute, Mesh, MeshBasicMaterial, type Object3D, PlaneGeometry } from 'three';
import { block, COLOR, type Looks, painted } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';
import { OPENING } from './world.ts';

/** A doorway full of the light of the place that it leads to. */
export function doorwayTo(place: string, below: string, above: string): Object3D {
  const { width, height } = OPENING;
  const light = new PlaneGeometry(width, height, 1, 2).translate(0, height / 2, 0.05);
  const colors = [above, '#fffbe8', below].flatMap((color) => [...new Color(color), ...new Color(color)]);
  light.setAttribute('color', new Float32BufferAttribute(colors, 3));
  return painted({ kind: 'doorway' }, COLOR.cream, COLOR.cream, COLOR.sea).add(
    new Mesh(light, new MeshBasicMaterial({ vertexColors: true, toneMapped: false })),
    block([width + 0.5, 0.03, 0.8], COLOR.clay, [0, 0.015, 0.4]),
    sign(place, 0.2, COLOR.cream, [0, height + 0.18, 0.585]),
  );
}

export const doorway: Looks = { doorway: () => doorwayTo('GARDEN', '#7cc45c', '#8fd0ff') };
