import { Group, MathUtils, SphereGeometry } from 'three';
import { animated, block, COLOR, type Looks, part, post } from '../../client/paint.ts';
import { hinged, panelled } from '../vault/look.ts';
import { DOOR } from '../vault/world.ts';
import { SWING_DEG } from './world.ts';

export const door: Looks = {
  // `use` is there from the frame of the press, and gone again after a refusal.
  door: (object) =>
    hinged(DOOR.width, panelled(COLOR.oak, COLOR.walnut), () => SWING_DEG[object.use?.next ?? object.state ?? 'shut']),
  lever(object) {
    const knob = part(new SphereGeometry(0.04, 16, 12), COLOR.red, [0, 0.22, 0]);
    const arm = new Group().add(post(0.012, 0.22, COLOR.steel, [0, 0.11, 0]), knob).translateZ(-0.07);
    const plate = block([0.14, 0.34, 0.04], COLOR.brass, [0, 0, -0.08]);
    const slot = block([0.035, 0.2, 0.01], COLOR.ink, [0, 0, -0.06]);
    return animated(new Group().add(plate, slot, arm), (seconds) => {
      arm.rotation.x = MathUtils.damp(arm.rotation.x, object.state === 'up' ? 0.7 : Math.PI - 0.7, 18, seconds);
    });
  },
};
