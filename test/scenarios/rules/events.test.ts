import { box, defineWorld } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, stage } from '../manipulation/stage.ts';
import { plus, start } from '../support.ts';
import { BALL, recorder, SEAT, said, world } from './game.ts';

describe('rules hear', () => {
  it('of the start once in the life of a room, and of players coming and going', async () => {
    const { heard, rules } = recorder('onStart', 'onJoin', 'onDrop', 'onResume', 'onLeave');
    const sim = await start(world, { rules });
    const ann = await sim.join({ ticket: { account: 'ann', data: { role: 'host' } } });
    const player = ann.me.id;
    expect(sim.server.players.get(player)).toMatchObject({ account: 'ann', away: false });
    await sim.evict();
    await sim.crash();
    await sim.run(3000);
    sim.link(ann).cut(60_000);
    await sim.run(50_000);
    expect(heard).toEqual([
      ['onStart', {}],
      ['onJoin', { player, ticketData: { role: 'host' }, from: null, transferData: {} }],
      ['onDrop', { player, reason: 'Restarted' }],
      ['onResume', { player }],
      ['onDrop', { player, reason: 'Closed' }],
      ['onLeave', { player, reason: 'TimedOut' }],
    ]);
  });

  it('of a grab, an interaction and a throw, with its speed', async () => {
    const { heard, rules } = recorder('onGrab', 'onInteract', 'onRelease');
    const { sim, ann, letGo } = await stage(world, { rules });
    await ann.take('ball');
    await sim.settle(ann.right.interact());
    await letGo(ann, 'right', { linear: [0, 0, -2], angular: [1, 0, 0] });
    const hand = { object: 'ball', player: ann.id, source: 'right' };
    expect(heard).toEqual([
      ['onGrab', hand],
      ['onInteract', { ...hand, held: true }],
      ['onRelease', { ...hand, reason: 'Released', linear: [0, 0, -2], angular: [1, 0, 0] }],
    ]);
  });

  it('of seating and pulling out', async () => {
    const { heard, rules } = recorder('onAttach', 'onDetach');
    const { ann, letGo } = await stage(world, { rules });
    await ann.take('ball');
    await ann.move('right', SEAT, 200);
    await letGo();
    await ann.take('ball');
    const event = { object: 'ball', parent: 'rack', player: null, socket: 'top' };
    expect(heard).toEqual([
      ['onAttach', event],
      ['onDetach', event],
    ]);
  });

  it('of travel at most once a tick, and of presses', async () => {
    const { heard, rules } = recorder('onTravel', 'onPress');
    const { sim, ann, takeAt } = await stage(world, { rules });
    await takeAt(ann, 'left', 'drawer', [-0.7, 1, -0.43]);
    await ann.move('left', plus(ann.where('left'), [0, 0, 0.3]), 1000);
    await sim.run(1000);
    expect(heard.length).toBeGreaterThan(20);
    expect(heard.length).toBeLessThanOrEqual(32);
    expect(heard.at(-1)).toEqual(['onTravel', { object: 'drawer', travel: expect.closeTo(0.3, 2) }]);
    await sim.settle(ann.right.interact('button'));
    expect(heard).toContainEqual(['onPress', { object: 'button', player: ann.id }]);
  });

  it('of destruction once, with its cause', async () => {
    const { heard, rules } = recorder('onDestroy');
    const { sim, object } = await stage(world, { rules });
    const ball = object('ball');
    ball.destroy();
    ball.destroy();
    object('rock').damage(9);
    await sim.run(50);
    expect(heard).toEqual([
      ['onDestroy', { object: 'ball', cause: 'rules' }],
      ['onDestroy', { object: 'rock', cause: 'damage' }],
    ]);
  });

  it('thirty ticks a second for as long as they stay awake, and none asleep', async () => {
    let elapsedMs = 0;
    const onTick = (_, { deltaMs }) => {
      elapsedMs += deltaMs;
    };
    const { sim, rest } = await stage(world, { rules: { onTick } });
    await rest();
    elapsedMs = 0;
    const beforeMs = sim.server.nowMs;
    sim.server.stayAwake(3000);
    await sim.run(10_000);
    expect(Math.abs(elapsedMs - 3000)).toBeLessThan(40);
    expect([sim.asleep, Math.round(sim.server.nowMs - beforeMs)]).toEqual([true, 10_000]);
  });

  it('of a migration once, and see what was set aside', async () => {
    const old = await start(world, {
      rules: { onStart: (room) => room.objects.get('other').setData({ colour: 'old' }) },
    });
    const { other: _, ...objects } = world.definition.objects;
    const next = defineWorld({ ...world.definition, objects });
    const froms = [];
    const onMigrate = (room, { from }) => {
      froms.push(from);
      room.objects.get('ball').setData(room.keptAside.find(({ id }) => id === 'other').data);
    };
    const sim = await start(next, { storage: old.storage, rules: { dataVersion: 2, onMigrate } });
    await sim.run(100);
    await sim.crash();
    expect([sim.server.objects.get('ball').data.colour, froms]).toEqual(['old', [0]]);
  });
});

describe('typed messages', () => {
  const messages = {
    say(room, { player, payload }) {
      if (payload.text === 'all') room.broadcast('said', said(`${payload.at}`));
      else player.send('said', said(payload.text));
    },
  };

  it('go to one client or to all, in order, and wake a sleeping room', async () => {
    const { sim, ann, bob } = await stage(world, { rules: { messages } });
    const logs = [ann.log('message'), bob.log('message')];
    await sim.evict();
    for (const text of ['me', 'all']) expect(ann.room.send('say', { text, at: [1, 2, 3] })).toBe(true);
    await sim.run(300);
    const [one, all] = ['me', '1,2,3'].map((text) => ({ type: 'said', payload: said(text) }));
    expect(logs).toEqual([[one, all], [all]]);
  });

  it('keep their order when one rule sends to a player and to all', async () => {
    const { sim, ann } = await stage(world);
    const log = ann.log('message');
    const { server } = sim;
    server.players.get(ann.id).send('said', said('first'));
    server.broadcast('said', said('second'));
    await sim.run(200);
    expect(log.map(({ payload }) => payload.text)).toEqual(['first', 'second']);
  });

  it('that do not fit the world are refused with the field named', async () => {
    const { sim, ann } = await stage(world);
    expect(() => ann.room.send('say', { text: 5, at: [0, 0, 0] })).toThrow(/say\.text/);
    expect(() => ann.room.send('shout', {})).toThrow(/shout/);
    expect(() => sim.server.broadcast('said', { ...said(''), count: Number.NaN })).toThrow(/said\.count/);
    expect(() => ann.onServer.send('say', {})).toThrow(/say/);
  });

  it('that arrive after their sender was removed create nothing', async () => {
    const say = (room, { player }) => {
      room.spawn('ball', { position: [0, 3, 0] });
      player.kick();
    };
    const { sim, ann, agree } = await stage(world, { rules: { messages: { say } } });
    const before = sim.server.objects.size;
    for (let i = 0; i < 3; i++) ann.room.send('say', { text: '', at: [0, 0, 0] });
    void ann.right.grab('ball');
    await agree();
    expect([sim.server.objects.size - before, sim.server.claimed]).toEqual([1, []]);
  });
});

it('onGrab fires for the first hand on an object, and not for the second', async () => {
  const kinds = { bar: { shape: box(0.6, 0.1, 0.1), grab: { hands: 2 } } };
  const { heard, rules } = recorder('onGrab');
  const { ann, object } = await stage(onFloor({ kinds, objects: { bar: { kind: 'bar', position: BALL } } }), { rules });
  for (const hand of ['right', 'left']) await ann.take('bar', hand);
  expect(object('bar').heldWith).toEqual(['right', 'left']);
  expect(heard).toMatchObject([['onGrab', { source: 'right' }]]);
});
