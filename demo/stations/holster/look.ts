import { Group, type Object3D, TorusGeometry } from 'three';
import { COLOR, type Looks, painted, part } from '../../client/paint.ts';
import { holster as station } from './world.ts';

export const holster: Looks = { mallet: (object) => painted(object, COLOR.walnut, COLOR.sea) };

const LOOP = new TorusGeometry(0.045, 0.009, 8, 20).rotateX(Math.PI / 2);

/** The loop on a player's hip, placed from the eyes. */
export function holsterLoop(): Object3D {
  const [x, y, z] = station.holsters.hip.position;
  return new Group().add(part(LOOP, COLOR.brass, [x, y + 0.1, z]));
}
