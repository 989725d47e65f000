import { box, sphere } from '../../../shared/index.ts';
import type { Feature } from './features.ts';

/** It is out of reach and upright, so that nothing comes to rest on it. */
export const MILL = 'mill';
/** How far behind the room a client may draw, with a margin. */
const MOST_LATE_S = 0.7;

export const MOTORS: Feature = {
  build({ dice, kinds, objects, roles }) {
    const motor = { speed: dice.pick([-0.4, 0.3]) };
    const way = dice.pick([{ type: 'wheel' }, { type: 'hinge', range: [-1, 1] }] as const);
    kinds[MILL] = { shape: dice.pick([box(1.5, 0.1, 0.02), sphere(0.3)]), handle: { ...way, axis: [0, 0, 1], motor } };
    roles[MILL] = 'fixture';
    objects[MILL] = { kind: MILL, position: [0, 4, -2] };
  },
  check(trial, server, honest) {
    const speed = Math.abs(trial.world.definition.kinds[MILL]?.handle?.motor?.speed ?? 0);
    const real = server.objects.get(MILL)?.travel ?? Number.NaN;
    for (const { me, objects } of honest) {
      const gap = (objects.get(MILL)?.travel ?? Number.NaN) - real;
      const turn = Math.abs(Math.atan2(Math.sin(gap), Math.cos(gap)));
      if (!(turn <= speed * MOST_LATE_S))
        trial.fail('clients agree', `${me.id} draws the motor ${turn} from the room's`);
      trial.count('motor checked');
    }
  },
};

export const BLOCKS: Feature = {
  keys: ['blocks'],
  kind: (_dice, role, { grab }) => role !== 'fixture' && grab && { blocks: true },
  rules: (trial) => ({
    onBlock(_room, { cause, object, blocker, player, by }) {
      trial.count(`blocked ${cause}`);
      if (!trial.world.definition.kinds[blocker.kind]?.blocks) trial.fail('no harm', `${blocker.id} cannot block`);
      if (object === blocker || (by === player && cause !== 'throw'))
        trial.fail('no harm', `${player.id} blocked themselves`);
    },
    onTouch(_room, { player, by }) {
      trial.count('touched');
      if (by === player || player.away) trial.fail('no harm', `${by.id} touched ${player.id}, who cannot be touched`);
    },
  }),
};
