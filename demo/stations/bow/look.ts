import { CatmullRomCurve3, ConeGeometry, Group, SphereGeometry, TubeGeometry, Vector3 } from 'three';
import { animated, block, COLOR, type Looks, painted, part, post } from '../../client/paint.ts';
import { BOW_TIP, bow as station } from './world.ts';

const UP = new Vector3(0, 1, 0);
const toTip = new Vector3();
const nock = new Vector3();

export const bow: Looks = {
  bow(_object, room) {
    const [, tipY, tipZ] = BOW_TIP;
    const spine = [-1, -0.72, -0.3, 0, 0.3, 0.72, 1].map((t) => new Vector3(0, t * tipY, tipZ * Math.abs(t) ** 2.2));
    const halves = [post(0.0025, 1, COLOR.cream), post(0.0025, 1, COLOR.cream)];
    const limbs = part(new TubeGeometry(new CatmullRomCurve3(spine), 28, 0.013, 8), COLOR.walnut);
    return animated(new Group().add(limbs, post(0.02, 0.15, COLOR.red), ...halves), () => {
      nock.fromArray(station.objects.string.position).z += room.objects.get('string')?.travel ?? 0;
      for (const [i, half] of halves.entries()) {
        toTip.set(0, i ? tipY : -tipY, tipZ).sub(nock);
        half.position.copy(nock).addScaledVector(toTip, 0.5);
        half.scale.y = toTip.length();
        half.quaternion.setFromUnitVectors(UP, toTip.normalize());
      }
    });
  },
  string: () => part(new SphereGeometry(0.02, 14, 10), COLOR.orange),
  arrow: () =>
    new Group().add(
      post(0.005, 0.72, COLOR.oak, [0, 0, 0.03]).rotateX(Math.PI / 2),
      part(new ConeGeometry(0.012, 0.05, 6).rotateX(-Math.PI / 2), COLOR.steel, [0, 0, -0.34]),
      block([0.045, 0.003, 0.09], COLOR.red, [0, 0, 0.3]),
      block([0.003, 0.045, 0.09], COLOR.red, [0, 0, 0.3]),
    ),
  bowStand: (object) => painted(object, COLOR.ink, COLOR.brass),
};
