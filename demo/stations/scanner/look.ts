import { CapsuleGeometry, Group, MathUtils, MeshBasicMaterial, type Object3D, RingGeometry } from 'three';
import { batched } from '../../client/batch.ts';
import { animated, block, COLOR, type Looks, painted, part } from '../../client/paint.ts';

const SEGMENTS = 48;
const GLASS = new MeshBasicMaterial({ color: '#bfeaff', transparent: true, opacity: 0.35, depthWrite: false });
/** Each finger's place, length and lean, from the thumb on. */
const FINGERS = [
  [-0.044, -0.014, 0.028, 0.8],
  [-0.027, 0.03, 0.042, 0.16],
  [-0.007, 0.036, 0.048, 0.03],
  [0.013, 0.032, 0.044, -0.08],
  [0.032, 0.02, 0.032, -0.25],
] as const;

function handprint(glow: MeshBasicMaterial): Object3D {
  const fingers = FINGERS.map(([x, y, length, lean]) =>
    part(new CapsuleGeometry(0.008, length, 3, 8).rotateZ(lean), glow, [x, y, 0]),
  );
  return batched(new Group().add(part(new CapsuleGeometry(0.033, 0.01, 6, 16), glow, [0, -0.026, 0]), ...fingers));
}

export const scanner: Looks = {
  scanner(object, room) {
    const glow = new MeshBasicMaterial({ toneMapped: false });
    const print = handprint(glow).translateZ(0.021);
    print.scale.z = 0.02;
    // Clockwise from the top.
    const circle = (): RingGeometry => new RingGeometry(0.09, 0.11, SEGMENTS).rotateZ(Math.PI / 2);
    const ring = part(circle().scale(-1, 1, 1), glow, [0, 0, 0.023]);
    ring.geometry.index?.array.reverse();
    const track = part(circle(), '#44567a', [0, 0, 0.021]);
    return animated(painted(object, COLOR.ink).add(track, ring, print), () => {
      const passed = object.state === 'passed';
      const holding = room.me !== null && room.using.phase === 'holding' && room.using.object === object.id;
      const lit = Math.round(SEGMENTS * (holding ? room.using.progress : Number(passed)));
      ring.geometry.setDrawRange(6 * (SEGMENTS - lit), 6 * lit);
      glow.color.set(holding ? '#ffc233' : passed ? '#3fd07a' : '#7fdcff');
    });
  },
  keyCase: (object) => painted(object, COLOR.red, COLOR.cream),
  glass(object) {
    const pane = block([0.34, 0.42, 0.012], GLASS).add(block([0.34, 0.025, 0.025], COLOR.brass, [0, -0.2, 0]));
    pane.castShadow = false;
    return animated(new Group().add(pane), (seconds) => {
      pane.position.y = MathUtils.damp(pane.position.y, object.state === 'open' ? 0.4 : 0, 9, seconds);
    });
  },
};
