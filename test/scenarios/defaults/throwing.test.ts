import { box, combineRules, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { Dice } from '../../sim/soak/dice.ts';
import { meddle } from '../../sim/soak/sabotage.ts';
import { expectErrors } from '../../support/room-errors.ts';
import { arrive, KINDS, open, yard } from '../motion/yard.ts';
import { expectNear, refused, start } from '../support.ts';

const world = yard(
  {
    cart: { kind: 'cart', position: [0, 0.05, 0] },
    mat: { kind: 'mat', parent: 'cart', position: [0, 0.2, 0] },
    key: { kind: 'key', position: [0.3, 1.2, -0.4], parent: 'cart' },
    card: { kind: 'card', position: [-0.3, 1.2, -0.4] },
    crate: { kind: 'crate', position: [1, 0.25, 1] },
    ball: { kind: 'ball', position: [5, 1, 5] },
    lamp: { kind: 'lamp', position: [0.5, 1.3, -1] },
    lever: { kind: 'lever', position: [4, 1, 0] },
  },
  {
    kinds: {
      ball: { ...KINDS.ball, body: { ...KINDS.ball.body, drag: 0.01 }, damage: { health: 1 }, target: {} },
      card: { shape: box(0.1, 0.1, 0.01), grab: {}, private: { undone: false } },
      lamp: { shape: sphere(0.1), use: { state: 'on', actions: { on: { next: 'off', durationMs: 900 } } } },
    },
    holsters: { hip: { position: [0.25, -0.6, 0] } },
    spawns: [[0, 0.1, 0]],
    playerPrivate: { undone: false },
    lock: {},
    messages: { toClient: { heard: { text: 'string' } } },
  },
);
const kinds = Object.keys(world.definition.kinds);

/** All that rules can read, in their order. */
function picture(room) {
  const ids = (list) => list.map(({ id }) => id);
  const fields = (view, names) => names.map((name) => view[name]);
  const object = (each) => [
    fields(each, ['id', 'position', 'rotation', 'scale', 'velocity', 'travel', 'data', 'private', 'state', 'health']),
    fields(each, [
      'heldBy',
      'claimedBy',
      'usedBy',
      'owner',
      'attachedTo',
      'grabbable',
      'usable',
      'targetable',
      'destroyed',
    ]),
    ids(each.attached),
  ];
  const player = (each) => [
    fields(each, ['id', 'head', 'left', 'right', 'data', 'private', 'standingOn', 'lockTarget', 'priority', 'muted']),
    ['left', 'right'].map((side) => [each.held(side)?.id, each.limits(side)]),
    ids(each.attached),
  ];
  const inside = Object.values(room.inside('mat')).map(ids);
  const all = [room.data, room.secrets, [...room.npcs.keys()], inside];
  return JSON.stringify([all, [...room.objects.values()].map(object), [...room.players.values()].map(player)]);
}

/** A rider holds two things and uses a third, on a moving cart, while a ball flies. */
async function play(seed) {
  const heard = [];
  const dice = new Dice(seed ?? 0);
  let before = '';
  const rules = {
    onStart: (room) => room.setSecret('code', 5),
    // The two are due together, so nothing happens between them.
    onTimer(room, { name }) {
      if (name === 'look') return void heard.push(picture(room) === before || [before, picture(room)]);
      if (name !== 'meddle') return void heard.push(name);
      before = picture(room);
      if (seed === null) return;
      meddle(room, dice, kinds);
      throw new Error('no');
    },
    ...Object.fromEntries(
      ['onRelease', 'onDestroy', 'onDetach', 'onEnter', 'onExit', 'onLeave', 'onUseFinish', 'onTaskDone'].map(
        (name) => [name, () => void heard.push(name)],
      ),
    ),
  };
  const sim = await start(world, { rules, tasks: { errand: () => null }, frameHz: 30 });
  const ann = await arrive(sim, { latencyMs: 10 });
  const bob = await sim.join();
  for (const event of ['message', 'spawned', 'destroyed', 'released', 'dataChanged', 'playerJoined', 'playerLeft'])
    bob.on(event, () => heard.push(event));
  const { server } = sim;
  expect([(await ann.take('key')).ok, (await ann.take('card', 'left')).ok]).toEqual([true, true]);
  server.objects.get('cart').setTravel(2, 2000);
  server.objects.get('ball').push({ linear: [1, 0, 0] });
  server.setTimer('crate', 800);
  expect(ann.onServer.startUse('lamp')).toBe(true);
  for (let round = 0; round < 8; round++) {
    server.setTimer('meddle', 50);
    server.setTimer('look', 50);
    await sim.run(100);
  }
  await sim.run(1500);
  const seen = [...bob.objects.values()].map(({ id, heldBy, data, private: own }) => [id, heldBy, data, own]);
  const places = ['cart', 'key', 'crate', 'ball'].flatMap((id) =>
    [server, bob].map((room) => room.objects.get(id).position),
  );
  return { heard, seen, places, keys: [...sim.storage.keys()].sort(), status: ann.room.status };
}

test('whatever a rule does before it throws, the game goes on as if it had not run', async () => {
  expectErrors('ruleFailed');
  const { places, ...calm } = await play(null);
  expect(calm.heard).toContain('onUseFinish');
  for (let seed = 1; seed <= 25; seed++) {
    const { places: now, ...meddled } = await play(seed);
    expect(meddled, `seed ${seed}`).toEqual(calm);
    for (const [index, place] of places.entries()) expectNear(now[index], place, 0.02);
  }
});

test('a purchase that fails takes no coins, even if only its reply is at fault', async () => {
  expectErrors('ruleFailed');
  const shop = defineWorld({ kinds: {}, objects: {}, playerData: { coins: 3 }, messages: { questions: { buy: {} } } });
  const buy = (_room, { player }) => {
    player.setData({ coins: 0 });
    return 'x'.repeat(20_000);
  };
  const sim = await start(shop, { rules: { answers: { buy } } });
  const ann = await sim.join();
  expect(await sim.settle(ann.ask('buy', {}))).toEqual(refused('Unavailable'));
  expect(sim.server.players.get(ann.me.id).data).toEqual({ coins: 3 });
});

test('step code that finishes its use and then throws has interrupted it', async () => {
  expectErrors('ruleFailed');
  const action = { next: 'off', code: 'turn', runOn: 'server' };
  const lamp = { shape: sphere(0.1), use: { state: 'on', actions: { on: action } } };
  const update = (step) => {
    step.finish();
    throw new Error('no');
  };
  const ends = [];
  const rules = {
    steps: { turn: () => ({ update }) },
    onUseFinish: (room) => room.setData({ ends: 1 + (room.data.ends ?? 0) }),
  };
  const { sim, ann, object } = await open(
    yard({ lamp: { kind: 'lamp', position: [0, 1.4, -1] } }, { kinds: { lamp } }),
    rules,
  );
  ann.room.on('useFinished', ({ interrupted }) => ends.push(interrupted));
  ann.onServer.startUse('lamp');
  await sim.run(500);
  expect([object('lamp').state, object('lamp').usedBy, sim.server.data.ends, ends]).toEqual(['on', null, 1, [true]]);
});

test.each(['onGrab', 'onGripStart'])('a grab that %s refuses by throwing has never happened', async (name) => {
  expectErrors('ruleFailed');
  const pay = (coins) => (room) => room.setData({ coins: (room.data.coins ?? 0) + coins });
  const fail = () => {
    throw new Error('no');
  };
  const rules = combineRules({ onGrab: pay(-3), onRelease: pay(3), onDetach: pay(100) }, { [name]: fail });
  const { sim, ann, object } = await open(world, rules);
  expect(await ann.take('key')).toEqual(refused('Unavailable'));
  expect([sim.server.data.coins, object('key').attachedTo, ann.room.objects.get('key').attachedTo]).toEqual([
    undefined,
    'cart',
    'cart',
  ]);
});

test('a room whose onStart throws lets nobody in, and starts once it can', async () => {
  expectErrors('ruleFailed');
  let isBroken = true;
  const onStart = (room) => {
    room.setData({ starts: 1 + (room.data.starts ?? 0) });
    if (isBroken) throw new Error('no');
  };
  const sim = await start(yard(), { rules: { onStart } });
  await expect(sim.join()).rejects.toThrow('onStart');
  expect(sim.storage.size).toBe(0);
  isBroken = false;
  expect((await sim.join()).data.starts).toBe(1);
});

test('a rule that throws wakes no body that it had moved, even one that was stopped out of balance', async () => {
  const spring = { type: 'spring', fromAnchor: [0, 2, 2], to: 'bob', length: 0.5, stiffness: 300, damping: 0 } as const;
  const kinds = { bob: { shape: sphere(0.05), body: { mass: 0.3, damping: 0 } } };
  const objects = { bob: { kind: 'bob', position: [0, 1.5, 2] } } as const;
  const calls = {
    drop: (room) => void room.spawn('bob', { position: [5, 50, 5] }),
    fail(room) {
      room.objects.get('bob').move({ position: [0, 1.8, 2] });
      throw new Error('failed');
    },
  };
  const sim = await start(defineWorld({ kinds, objects, joints: { spring } }), { rules: { calls } });
  await sim.join();
  await sim.run(8000);
  expect(sim.asleep).toBe(true);
  const before = [...sim.server.objects.get('bob').position];
  await sim.call('drop');
  await sim.run(200);
  expectErrors('ruleFailed');
  await sim.call('fail').catch(() => {});
  expect(sim.logs.at(-1)).toMatchObject({ error: 'failed' });
  await sim.run(300, () => expectNear(sim.server.objects.get('bob').position, before, 1e-6));
});
