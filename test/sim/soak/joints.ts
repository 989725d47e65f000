import { vec3 } from 'gl-matrix';
import { box, type JointDefinition, type ServerRoom, sphere } from '../../../shared/index.ts';
import { spanOf } from '../../support/joints.ts';
import type { Dice } from './dice.ts';
import type { Feature } from './features.ts';
import type { Trial } from './trial.ts';
import { turn } from './world/geometry.ts';

const BEADS = ['bead0', 'bead1', 'bead2', 'bead3'];
/** No throw in the yard is faster, and the engine lets no member go much faster. */
const MAX_SPEED = 45;

/** A joint between two beads that start 0.3 m apart along X. */
function anyJoint(dice: Dice): Omit<JointDefinition, 'to'> {
  const anchors = { fromAnchor: [0.15, 0, 0], toAnchor: [-0.15, 0, 0] };
  const turned = dice.some({ rotation: turn([0, 1, 0], 0.2) });
  const motor = dice.some({ speed: 0.5, target: 0.1, stiffness: 100, damping: 20, maxForce: 2 });
  const driven = { ...anchors, ...turned, axis: [0, 0, 1], range: [-0.3, 0.3] as const, ...dice.some({ motor }) };
  return {
    ...dice.pick<Omit<JointDefinition, 'to'>>([
      { type: 'fixed', ...turned },
      { type: 'ball', ...anchors, ...turned, axis: [1, 0, 0], ...dice.some({ cone: 1, range: [-1, 1] as const }) },
      { type: 'hinge', ...driven },
      { type: 'slider', ...driven },
      { type: 'rope', ...dice.some({ length: 0.5, ...anchors }) },
      { type: 'spring', ...dice.some({ length: 0.4, stiffness: 300, damping: 10 }) },
    ]),
    ...dice.some({ breakForce: dice.pick([60, 2000]), collide: dice.chance(0.5) }, 0.25),
  };
}

function checkSpeeds(room: ServerRoom, { fail }: Trial): void {
  for (const id of BEADS) {
    const bead = room.objects.get(id);
    if (bead?.joints.length && vec3.length(bead.velocity.linear) > MAX_SPEED) fail('joints hold', `${id} has exploded`);
  }
}

/** A string of beads in the yard, joined in every way, for the bots to play with. */
export const JOINTS: Feature = {
  build({ dice, kinds, objects, roles, joints }) {
    for (const [i, id] of BEADS.entries()) {
      const grab = dice.some({ mode: 'physics' as const, hands: 2 as const, players: 2 }, 0.3);
      kinds[id] = { shape: dice.pick([sphere(0.06), box(0.1, 0.1, 0.1)]), body: { mass: dice.pick([0.2, 2]) }, grab };
      roles[id] = 'fixture';
      objects[id] = { kind: id, position: [0.3 * i - 0.5, 1.6, 2] };
      if (i > 0) joints[id] = { ...anyJoint(dice), from: BEADS[i - 1], to: id };
    }
    if (dice.chance(0.5)) joints.hook = { type: 'rope', fromAnchor: [-0.5, 2.2, 2], to: 'bead0' };
  },
  rules: (trial) => ({
    onTick: (room) => checkSpeeds(room as ServerRoom, trial),
    onJointBreak: () => trial.count('joint broke'),
  }),
  act: (bot) => bot.carry(bot.room.objects.get(BEADS[bot.room.players.size % BEADS.length] as never)),
  check(trial, server) {
    for (const joint of server.joints.values()) {
      const gap = spanOf(server, joint) - (joint.length ?? 0);
      // What is seated, worn or parked in a hand stays where it is put, however that stretches its joints.
      const isPinned = BEADS.some(
        (id) => server.objects.get(id as never)?.attachedTo || server.objects.get(id as never)?.heldBy,
      );
      if (gap > 0.01 && !['spring', 'slider'].includes(joint.type) && !isPinned)
        trial.fail('joints hold', `${joint.id} rests ${gap} m from true`);
      trial.count('joint checked');
    }
  },
};

/** Something that takes several players, whom the bots then join. */
export const SHARING: Feature = {
  kind: (dice, role, { grab }) => role === 'prop' && !!grab && { grab: { ...grab, players: dice.pick([1, 2, 3]) } },
  build({ dice, kinds, objects, roles }) {
    kinds.bench = { shape: box(1.2, 0.3, 0.3), body: { mass: dice.pick([3, 30]) }, grab: { players: 2, hands: 2 } };
    roles.bench = 'fixture';
    objects.bench = { kind: 'bench', position: [-2, 0.2, 2] };
  },
  rules: (trial) => ({ onGripStart: (_room, { object }) => void (object.holders[1] && trial.count('held together')) }),
  act: (bot) => bot.carry(bot.room.objects.get('bench' as never)),
};
