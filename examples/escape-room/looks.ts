import type { RoomObject } from 'handhold';
import type { Room } from 'handhold/client';
import { textBoard } from 'handhold/three';
import { DoubleSide, Group, LatheGeometry, MathUtils, type Object3D, SphereGeometry, Vector2 } from 'three';
import { KEYS, type Keypad, PITCH } from './keypad.ts';
import { BRASS, bars, block, IRON, OAK, paint, part, RED, ring, rod, STEEL } from './parts.ts';
import { scenery } from './scenery.ts';
import type { world } from './world.ts';

const LABELS: Readonly<Record<string, string>> = { Backspace: '←', Enter: 'OK' };
const KEY_COLORS: Readonly<Record<string, string>> = { Backspace: '#f0a58f', Enter: '#9fdc9c' };
const OPEN_ANGLE = -1.7;

export interface Looks {
  mesh(object: RoomObject<typeof world>): Object3D | undefined;
  /** Call on each frame. */
  update(timeMs: number): void;
}

export function createLooks(room: Room<typeof world>, model: Object3D, keypad: Keypad): Looks {
  const hinge = door();
  const writing = textBoard({
    width: 0.26,
    height: 0.3,
    lineHeight: 0.07,
    color: '#3a2c1c',
    background: 'transparent',
  });
  const display = textBoard({ width: 0.32, height: 0.11, color: '#7dffa8', background: '#0c1f16' });
  const keys = KEYS.map(({ name, x, y }) => {
    const [side, background] = [PITCH - 0.018, KEY_COLORS[name] ?? '#e8ecf0'];
    const label = textBoard({ text: LABELS[name] ?? name, width: side, height: side, color: '#1b2130', background });
    return Object.assign(block([side, side, 0.02], STEEL, [x, y, 0.03]).add(label.translateZ(0.012)), { name });
  });
  const meshes: Record<string, Object3D> = {
    scenery: scenery(model),
    key: key(),
    door: new Group().add(hinge),
    gate: bars(1.2, 2.6, 0.12),
    exit: exit(),
    valve: valve(),
    bell: bell(),
    note: block([0.28, 0.36, 0.004], paint('#fff6dc')).add(
      writing.translateZ(0.004),
      part(new SphereGeometry(0.012), RED, [0, 0.16, 0.005]),
    ),
    keypad: block([0.4, 0.62, 0.05], IRON).add(display.translateY(0.225).translateZ(0.028), ...keys),
  };
  let lastMs = 0;

  return {
    mesh: ({ kind }) => meshes[kind],
    update(timeMs) {
      const { use, state } = room.objects.get('door')!;
      const angle = (use?.next ?? state) === 'open' ? OPEN_ANGLE : 0;
      hinge.rotation.y = MathUtils.damp(hinge.rotation.y, angle, 5, Math.max(0, timeMs - lastMs) / 1000);
      lastMs = timeMs;
      writing.text = room.me.private?.code ? `The code is\n${room.me.private?.code}` : 'Read me';
      display.text = keypad.display() ?? (room.objects.get('keypad')?.state === 'open' ? 'OPEN' : 'LOCKED');
      const pointedAt = keypad.pointedAt();
      for (const each of keys) each.scale.setScalar(each.name === pointedAt ? 1.15 : 1);
    },
  };
}

function key(): Object3D {
  return new Group().add(
    ring(0.028, 0.008, BRASS, [0, 0, 0.07]).rotateX(Math.PI / 2),
    rod('z', 0.008, 0.145, BRASS, [0, 0, -0.028]),
    ...[-0.09, -0.062].map((z) => block([0.03, 0.008, 0.016], BRASS, [0.018, 0, z])),
  );
}

/** Its origin is the hinge. */
function door(): Object3D {
  const hinge = new Group().translateX(0.6);
  for (let i = 0; i < 6; i++) hinge.add(block([0.192, 2.58, 0.07], OAK, [-0.1 - 0.2 * i, 0, 0]));
  for (const y of [-0.9, 0.3, 0.95]) hinge.add(block([1.18, 0.09, 0.09], IRON, [-0.6, y, 0]));
  return hinge.add(
    block([1.18, 2.56, 0.03], IRON, [-0.6, 0, 0]),
    block([0.16, 0.24, 0.09], BRASS, [-1.03, -0.12, 0]),
    rod('z', 0.02, 0.096, IRON, [-1.03, -0.1, 0]),
    block([0.016, 0.06, 0.096], IRON, [-1.03, -0.135, 0]),
    ring(0.06, 0.01, IRON, [-0.82, -0.14, 0.05]),
  );
}

function exit(): Object3D {
  const sign = textBoard({ text: 'EXIT', width: 0.6, height: 0.22, background: '#1f8a4c' });
  const ribs = [-1.1, -0.55, 0, 1.1].map((y) => block([1.1, 0.06, 0.12], IRON, [0, y, 0]));
  return block([1.2, 2.6, 0.08], STEEL).add(sign.translateY(0.65).translateZ(0.045), ...ribs);
}

function valve(): Object3D {
  const spokes = [0, 1, 2].map((i) => block([0.54, 0.028, 0.02], RED).rotateZ((i * Math.PI) / 3));
  return ring(0.275, 0.025, RED).add(...spokes, rod('z', 0.045, 0.08, BRASS));
}

function bell(): Object3D {
  const outline = [0.15, 0.115, 0.095, 0.085, 0.075, 0.05, 0].map(
    (x, i) => new Vector2(x, Math.min(i, 5.4) * 0.042 - 0.08),
  );
  const shell = part(new LatheGeometry(outline, 28), Object.assign(BRASS.clone(), { side: DoubleSide }));
  return shell.add(part(new SphereGeometry(0.028), IRON, [0, -0.09, 0]), rod('y', 0.012, 0.16, IRON, [0, 0.21, 0]));
}
