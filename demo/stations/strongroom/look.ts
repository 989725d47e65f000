import { CircleGeometry, Group, TorusGeometry } from 'three';
import { block, COLOR, type Looks, part, post } from '../../client/paint.ts';
import { hinged, panelled } from '../vault/look.ts';
import { DOOR } from '../vault/world.ts';

export const strongroom: Looks = {
  strongDoor(object) {
    const model = panelled(COLOR.ink, COLOR.brass).add(
      part(new CircleGeometry(0.14, 32), COLOR.brass, [0, 0.5, 0.047]),
      part(new CircleGeometry(0.042, 20), COLOR.ink, [0, 0.535, 0.049]),
      block([0.04, 0.11, 0.004], COLOR.ink, [0, 0.47, 0.047]),
    );
    return hinged(DOOR.width, model, () => ((object.use?.next ?? object.state) === 'open' ? 90 : 0));
  },
  key: () =>
    new Group().add(
      part(new TorusGeometry(0.036, 0.011, 8, 20), COLOR.brass, [0, 0.07, 0]),
      post(0.01, 0.155, COLOR.brass, [0, -0.043, 0]),
      block([0.045, 0.018, 0.014], COLOR.brass, [0.022, -0.074, 0]),
      block([0.045, 0.018, 0.014], COLOR.brass, [0.022, -0.106, 0]),
    ),
};
