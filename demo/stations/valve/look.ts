import { Group, SphereGeometry, TorusGeometry } from 'three';
import { animated, block, COLOR, type Looks, painted, part, post, surface } from '../../client/paint.ts';
import { GAUGE_HEIGHT } from './world.ts';

export const valve: Looks = {
  valve: () =>
    new Group().add(
      part(new TorusGeometry(0.2, 0.02, 10, 36), COLOR.red),
      ...[0, 1, 2].map((i) => post(0.011, 0.4, COLOR.red).rotateZ((i * Math.PI) / 3)),
      post(0.035, 0.22, COLOR.brass, [0, 0, -0.09]).rotateX(Math.PI / 2),
      part(new SphereGeometry(0.032, 14, 10), COLOR.cream, [0, 0.2, 0.01]),
    ),
  gauge(object) {
    const water = block([0.08, 1, 0.03], surface('#55d6ff', { emissive: '#1186b8' }));
    const fixed = new Group().add(
      block([0.13, GAUGE_HEIGHT + 0.2, 0.04], COLOR.ink, [0, GAUGE_HEIGHT / 2 - 0.03, -0.04]),
      post(0.03, 0.55, COLOR.brass, [0.275, 0.25, -0.06]).rotateZ(Math.PI / 2),
      post(0.03, 0.5, COLOR.brass, [0.55, 0, -0.06]),
    );
    return animated(painted(object, COLOR.brass).add(fixed, water), () => {
      fixed.position.y = -object.travel;
      water.scale.y = object.travel + 0.1;
      water.position.set(0, -water.scale.y / 2, -0.02);
    });
  },
};
