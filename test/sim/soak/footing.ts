import { box, compound, type ServerRoom, sphere } from '../../../shared/index.ts';
import { UP } from '../../../shared/math/vectors.ts';
import type { Bot, Plan } from './bot.ts';
import type { Dice } from './dice.ts';
import type { Feature } from './features.ts';
import { hasEnteredDen } from './neighbours.ts';
import type { Trial } from './trial.ts';
import { turn } from './world/geometry.ts';

/** A pen with no roof, whose walls no push in the yard clears. */
const PEN = { x: 14, half: 1, height: 6 };

function checkPen(room: ServerRoom, { generated, fail }: Trial): void {
  const { groundChecks, wallChecks, serverValidation } = generated.world.limits;
  for (const { id, head } of groundChecks && wallChecks && serverValidation ? room.players.values() : []) {
    const [x, y, z] = head.position;
    if (Math.abs(x - PEN.x) < PEN.half && Math.abs(z) < PEN.half && y < PEN.height)
      fail('sealed', `${id} is in the roofless pen`);
  }
}

/** Tries to get over the wall: by floating, by leaps and by teleports. */
function* raid(bot: Bot, dice: Dice): Plan {
  const { room } = bot;
  const [outside, top] = [PEN.x - PEN.half - 0.4, PEN.height + 0.5];
  const way = [1.6, 3, 4.5, top].map((y) => [outside, y, 0]).concat([top, 1.6].map((y) => [PEN.x, y, 0]));
  for (const x of [7, outside]) {
    bot.track('teleport', room.teleport([x, 0, 0]));
    yield 300;
  }
  const [teleports, pauseMs] = [dice.chance(0.4), dice.pick([70, 270])];
  for (const [x, y, z] of way) {
    if (teleports) bot.track('teleport', room.teleport([x, y - 1.6, z]));
    else bot.standAt([x, y, z]);
    yield teleports ? 270 : pauseMs;
  }
  bot.track('interact', room.hands.right.interact('prize' as never));
}

export const SUPPORT: Feature = {
  build({ kinds, objects, roles }) {
    const { x, half, height } = PEN;
    const walls = [0, 1, 2, 3].map((i) => ({
      shape: box(2 * half + 0.2, height, 0.1),
      position: [Math.sin, () => 0, Math.cos].map((part) => (half + 0.05) * part((i * Math.PI) / 2)),
      rotation: turn(UP, (i * Math.PI) / 2),
    }));
    Object.assign(kinds, { stockade: { shape: compound(walls) }, prize: { shape: sphere(0.1), interact: true } });
    Object.assign(roles, { stockade: 'fixture', prize: 'fixture' });
    objects.stockade = { kind: 'stockade', position: [x, height / 2, 0] };
    objects.prize = { kind: 'prize', position: [x, 1.3, 0] };
  },
  rules(trial) {
    let pushedMs = -Infinity;
    return {
      onTick: (room) => checkPen(room as ServerRoom, trial),
      onInteract(room, { player }) {
        checkPen(room as ServerRoom, trial);
        if (room.nowMs < pushedMs + 3000) return;
        pushedMs = room.nowMs;
        player.push([1, 3, 0]);
      },
      onLand: () => trial.count('landed'),
    };
  },
  cheat: raid,
  check: (trial, server) => checkPen(server as ServerRoom, trial),
};

export const CLIMBING: Feature = {
  odds: 3,
  keys: ['climb'],
  kind: (_dice, role) => role === 'prop' && { climb: {} },
  build({ dice, kinds, objects, roles, joints }) {
    const swings = dice.chance(0.5);
    kinds.pole = { shape: box(0.06, 2.4, 0.06), climb: {}, ...(swings && { body: { mass: 5 } }) };
    roles.pole = 'fixture';
    objects.pole = { kind: 'pole', position: [2.8, 1.7, 1.5] };
    if (swings) joints.pole = { type: 'ball', to: 'pole', fromAnchor: [2.8, 2.9, 1.5], toAnchor: [0, 1.2, 0] };
  },
  rules: (trial) => ({ onClimb: () => trial.count('climbed') }),
  *act(bot, dice) {
    const { room } = bot;
    // Those who would be refused try only now and then.
    if (hasEnteredDen(room) && dice.chance(0.8)) return;
    if (room.me.sittingOn && dice.chance(0.8)) bot.track('stand', room.stand());
    yield* bot.climb(dice.chance(0.7) ? room.objects.get('pole' as never) : bot.any(({ climb }) => climb));
  },
  check({ fail }, server, honest) {
    for (const { me, hands } of honest) {
      const { climbing } = server.players.get(me.id) ?? {};
      if (climbing && !Object.values(hands).some(({ held }) => held === climbing))
        fail('clients agree', `${me.id} hangs from ${climbing} with no hand on it`);
    }
  },
};

export const SITTING: Feature = {
  odds: 2,
  keys: ['sit'],
  kind: (dice, role) => role === 'prop' && { sit: dice.some({ position: [0, 0.2, 0], rotation: turn(UP, 1) }) },
  build({ dice, kinds, objects, roles }) {
    const loose = dice.chance(0.5) && { body: { mass: 4 }, grab: {} };
    kinds.stool = { shape: box(0.4, 0.4, 0.4), sit: { position: [0, 0.2, 0] }, ...loose };
    roles.stool = 'fixture';
    objects.stool = { kind: 'stool', position: [1.5, 0.2, 2.8] };
  },
  rules: (trial) => ({ onSit: () => trial.count('sat') }),
  *act(bot, dice) {
    const seat = dice.chance(0.7) ? bot.room.objects.get('stool' as never) : bot.any(({ sit }) => sit);
    if (!seat) return;
    yield* bot.goTo(seat);
    bot.track('sit', bot.room.sit(seat.id));
    yield dice.between(200, 2000);
    if (dice.chance(0.6)) bot.track('stand', bot.room.stand());
  },
  check({ fail }, { players, objects }) {
    for (const { id, sittingOn } of players.values())
      if (sittingOn && objects.get(sittingOn)?.claimedBy !== id)
        fail('one owner', `${id} sits on ${sittingOn} without its claim`);
  },
};
