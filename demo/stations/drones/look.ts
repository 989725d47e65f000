import { Group, type Object3D, SphereGeometry, TorusGeometry } from 'three';
import { batched } from '../../client/batch.ts';
import { animated, block, COLOR, type Looks, lamp, painted, part } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';

const CORNERS = [-0.15, 0.15].flatMap((x) => [-0.15, 0.15].map((z) => [x, 0.06, z] as const));

function footing(depth: number): Object3D[] {
  return [
    block([0.38, 0.5, depth + 0.08], COLOR.cream, [0, -1.1, 0]),
    block([0.38, 0.08, depth + 0.08], COLOR.cream, [0, 1.31, 0]),
  ];
}

export const drones: Looks = {
  drone(object, room) {
    const eye = lamp(COLOR.red, 0.045, [-0.1, 0, 0]);
    const blades = CORNERS.map((corner) => block([0.14, 0.004, 0.02], COLOR.ink, corner));
    const frame = new Group().add(
      part(new SphereGeometry(0.125, 20, 14).scale(1, 0.75, 1), '#ffc233'),
      ...[1, -1].map((way) => block([0.42, 0.016, 0.025], COLOR.ink, [0, 0.04, 0]).rotateY((way * Math.PI) / 4)),
      ...CORNERS.map((corner) =>
        part(new TorusGeometry(0.085, 0.014, 6, 20).rotateX(Math.PI / 2), COLOR.orange, corner),
      ),
    );
    const craft = new Group().add(batched(frame), eye, ...blades);
    craft.rotation.z = 0.4;
    craft.scale.setScalar(1.15);
    // Hovering is only drawn, so it costs the room nothing.
    let clock = object.position[2];
    return animated(new Group().add(craft), (seconds) => {
      clock += seconds;
      craft.position.y = 0.02 * Math.sin(2 * clock);
      for (const blade of blades) blade.rotation.y = 31 * clock;
      eye.light([...room.players.values()].some(({ lockTarget }) => lockTarget === object.id));
    });
  },
  pillar: (object) => painted(object, COLOR.sea).add(...footing(0.3)),
  pier: (object) =>
    painted(object, COLOR.sea).add(
      ...footing(1),
      block([0.4, 0.4, 3], COLOR.ink, [0, 1.55, 0]),
      sign('DRONES', 0.26, COLOR.cream, [-0.205, 1.55, 0]).rotateY(-Math.PI / 2),
    ),
};
