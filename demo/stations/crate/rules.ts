import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { turn } from '../parts.ts';
import { CRATE_HOME } from './world.ts';

const PLANKS = 6;
const RETURN_MS = 5000;

export const crate: Rules<DemoWorld> = {
  onDestroy(room, { object }) {
    if (object.kind !== 'crate') return;
    const [x, y, z] = object.position;
    const spread = (size: number): number => (room.random() - 0.5) * size;
    for (let i = 0; i < PLANKS; i++) {
      room.spawn('plank', {
        position: [x, y - 0.15 + i * 0.06, z],
        rotation: turn([0, 1, 0], room.random() * 180),
        linear: [spread(3), 1 + i * 0.4, spread(3)],
        angular: [spread(12), spread(6), spread(12)],
      });
    }
    room.setTimer('crate', RETURN_MS);
  },
  onTimer(room, { name }) {
    if (name !== 'crate') return;
    for (const object of [...room.objects.values()]) if (object.kind === 'plank') object.destroy();
    room.spawn('crate', { position: CRATE_HOME });
  },
};
