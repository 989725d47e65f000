import { defineWorld } from 'handhold';
import { describe, expect, it } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { stage } from '../manipulation/stage.ts';
import { expectNear, refused, start } from '../support.ts';
import { BALL, fail, recorder, SEAT, world } from './game.ts';

describe.each([
  ['says no', () => false, 0],
  ['throws', fail, 1],
  ['is async', async () => true, 1],
])('a veto that %s', (_, veto, failures) => {
  it('refuses a join', async () => {
    if (failures > 0) expectErrors('ruleFailed');
    const sim = await start(world, { rules: { canJoin: (_room, { name }) => name === 'Ann' || veto() } });
    await expect(sim.join({ name: 'Eve' })).rejects.toMatchObject({ reason: 'Refused' });
    await sim.join({ name: 'Ann' });
    expect(sim.server.players.size).toBe(1);
  });

  it('refuses a grab, and the object eases back', async () => {
    if (failures > 0) expectErrors('ruleFailed');
    const rules = { canGrab: (_room, { source }) => source === 'left' || veto() };
    const { sim, ann, agree, expectEverywhere } = await stage(world, { rules });
    expect(await sim.settle(ann.right.grab('ball'))).toEqual(refused('Unavailable'));
    await agree({ failures });
    expectEverywhere('ball', BALL, 0.001);
    expect(await ann.take('ball', 'left')).toMatchObject({ ok: true });
  });

  it('keeps a released object in the hand, but cannot stop a cancel', async () => {
    if (failures > 0) expectErrors('ruleFailed');
    const { sim, ann, agree, expectEverywhere } = await stage(world, { rules: { canRelease: veto } });
    await ann.take('ball');
    expect(await sim.settle(ann.right.release({ linear: [0, 0, -5] }))).toEqual(refused('Unavailable'));
    await agree({ failures });
    expect(ann.right.held).toBe('ball');
    expectEverywhere('ball', BALL);
    expect(await sim.settle(ann.right.cancel())).toMatchObject({ ok: true });
  });

  it('refuses an interaction or a teleport', async () => {
    if (failures > 0) expectErrors('ruleFailed');
    const { sim, ann, bob, agree } = await stage(world, { rules: { canInteract: veto, canTeleport: veto } });
    const logs = [bob.log('interacted'), bob.log('pressed'), ann.log('moved')];
    expect(await sim.settle(ann.right.interact('button'))).toEqual(refused('Unavailable'));
    expect(await sim.settle(ann.room.teleport([0, 0, 3]))).toEqual(refused('Unavailable'));
    await agree({ failures: 2 * failures });
    expect(logs.flat()).toEqual([]);
  });

  it('leaves an object unseated', async () => {
    if (failures > 0) expectErrors('ruleFailed');
    const { ann, object, letGo, agree } = await stage(world, { rules: { canAttach: veto } });
    await ann.take('ball');
    await ann.move('right', SEAT, 200);
    await letGo();
    await agree({ failures });
    expect(object('ball')).toMatchObject({ attachedTo: null, heldBy: null });
  });
});

describe('a rule that throws', () => {
  it('in onGrab refuses the grab and puts the object back in its socket', async () => {
    expectErrors('ruleFailed');
    const { sim, ann, bob, object, errors, survive } = await stage(world, { rules: { onGrab: fail } });
    object('ball').attach('rack', 'top');
    await sim.run(600);
    const logs = [bob.log('grabbed'), bob.log('released')];
    expect(await sim.settle(ann.right.grab('ball'))).toEqual(refused('Unavailable'));
    await survive({ failures: 1 });
    expect(errors()).toMatchObject([{ event: 'ruleFailed', rule: 'onGrab', error: 'a bug in the game' }]);
    expect([ann.right.held, object('ball').socket, sim.server.claimed]).toEqual([null, 'top', []]);
    expect(logs[0].length).toBe(logs[1].length);
  });

  it('in onGrab leaves an offered object with its giver, and what is linked to it', async () => {
    expectErrors('ruleFailed');
    const rules = { onGrab: (_, { source }) => source === 'left' && fail() };
    const { sim, ann, bob, object, agree } = await stage(world, { rules });
    await ann.take('ball');
    object('other').link('ball');
    await sim.settle(ann.right.offer());
    await sim.run(100);
    expect(await bob.take('ball', 'left')).toEqual(refused('Unavailable'));
    await agree({ failures: 1 });
    expect([ann.right.held, object('other').claimedBy]).toEqual(['ball', ann.id]);
    expect(await sim.settle(ann.right.release())).toMatchObject({ ok: true });
  });

  it('in onGrab leaves a holstered object in its holster', async () => {
    expectErrors('ruleFailed');
    const { sim, ann, object, agree } = await stage(world, { rules: { onGrab: fail } });
    object('ball').attach(ann.id, 'hip');
    await sim.run(600);
    expect(await ann.take('ball')).toEqual(refused('Unavailable'));
    await agree({ failures: 1 });
    expect(object('ball')).toMatchObject({ socket: 'hip', claimedBy: ann.id, heldBy: null });
  });

  it('in onInteract or onPress refuses it, and nobody is told that it happened', async () => {
    expectErrors('ruleFailed');
    for (const name of ['onInteract', 'onPress']) {
      const { sim, ann, bob, agree } = await stage(world, { rules: { [name]: fail } });
      const logs = [bob.log('interacted'), bob.log('pressed')];
      expect(await sim.settle(ann.right.interact('button'))).toEqual(refused('Unavailable'));
      await agree({ failures: 1 });
      expect(logs.flat()).toEqual([]);
    }
  });

  it('anywhere else is logged, and the room goes on', async () => {
    expectErrors('ruleFailed');
    const names = ['onRelease', 'onImpact', 'onDestroy', 'onTimer', 'onLeave', 'onTravel', 'onAttach'];
    const rules = { ...Object.fromEntries(names.map((name) => [name, fail])), messages: { say: fail } };
    const { sim, ann, bob, object, errors, letGo, rest, agree } = await stage(world, { rules });
    await ann.take('ball');
    await letGo(ann, 'right', { linear: [0, -3, 0] });
    sim.server.setTimer('once', 100);
    object('rock').destroy();
    object('drawer').setTravel(0.1);
    object('other').attach('rack', 'top');
    ann.room.send('say', { text: '', at: [0, 0, 0] });
    bob.room.leave();
    await rest(60_000);
    expect(new Set(errors().map(({ rule }) => rule))).toEqual(new Set([...names, 'messages.say']));
    await agree({ failures: errors().length });
    expect(await ann.take('other')).toMatchObject({ ok: true });
  });

  it('is cut off if it keeps triggering itself', async () => {
    expectErrors('ruleFailed');
    const onDetach = (_, { object }) => object.attach('rack', 'top');
    const { sim, object, errors, agree } = await stage(world, {
      rules: { onDetach, onAttach: (_, event) => event.object.detach() },
    });
    object('ball').attach('rack', 'top');
    await sim.run(100);
    expect(errors()).toMatchObject([{ error: expect.stringContaining('TooManyEvents') }]);
    await agree({ failures: 1 });
  });
});

const MEDDLING = {
  'destroys the object': (_, { object }) => object.destroy(),
  'turns grabbing off': (_, { object }) => object.kind === 'ball' && object.setGrabbable(false),
  'moves the object away': (_, { object }) => object.move({ position: [9, 1, 9] }),
  'cancels its claim': (_, { object }) => object.cancel(),
  'holsters the object': (room, { object }) => object.attach([...room.players.keys()].at(-1), 'hip'),
  'destroys the rack': (room) => room.objects.get('rack')?.destroy(),
  'fills the socket': (room) => room.objects.get('other').attach('rack', 'top'),
  'kicks the player': (room) => room.players.get('@1')?.kick(),
  'teleports the player': (room) => room.players.get('@1')?.teleport([9, 0, 9]),
  'turns the source off': (room) => room.players.get('@1')?.setSourceEnabled('right', false),
};

describe.each(['canGrab', 'onGrab', 'canRelease', 'canAttach', 'onRelease', 'onAttach'])('%s', (name) => {
  it('leaves the room sound whatever it changes', async () => {
    for (const [what, meddle] of Object.entries(MEDDLING)) {
      let calls = 0;
      const { heard, rules } = recorder('onGrab', 'onRelease');
      const record = rules[name];
      rules[name] = (room, event) => {
        record?.(room, event);
        if (calls++ === 0) meddle(room, event);
        return true;
      };
      const { sim, ann, object, agree } = await stage(world, { rules, latencyMs: 10 });
      await ann.take('ball');
      await ann.move('right', SEAT, 100);
      await sim.settle(ann.right.release({}));
      await agree();
      expect([calls > 0, ann.right.held, object('ball')?.heldBy ?? null], what).toEqual([true, null, null]);
      expect(heard.map(([event]) => event).join(), what).toMatch(/^(onGrab,onRelease)?$/);
      expect(object('rack')?.attached.length ?? 0, what).toBeLessThanOrEqual(1);
    }
  });
});

describe.each(['canImpact', 'onImpact', 'canAttach'])('%s, about a dart that hits', (name) => {
  it('leaves the room sound whatever it changes', async () => {
    const { kinds } = world.definition;
    const darts = defineWorld({
      ...world.definition,
      kinds: { ...kinds, ball: { ...kinds.ball, embed: { tip: [0, 0, -0.05] } } },
    });
    for (const what of ['destroys the object', 'moves the object away', 'holsters the object', 'destroys the rack']) {
      let calls = 0;
      const rule = (room, event) => {
        if (calls++ === 0) MEDDLING[what](room, event);
        return true;
      };
      const { sim, object, agree } = await stage(darts, { rules: { [name]: rule }, latencyMs: 10 });
      const { id } = sim.server.spawn('ball', { position: [0.5, 1.2, 0.5], linear: [0, 0, -8] });
      // It flies past the player, so it waits to see whether it was caught.
      await sim.run(500);
      if (what === 'moves the object away') expectNear(object(id).position, [9, 1, 9]);
      if (what === 'destroys the rack') expect(object(id).attachedTo).toBeNull();
      object(id)?.move({});
      await agree();
      expect(calls).toBeGreaterThan(0);
    }
  });
});

it('rules with a misspelt name are turned down, since such a veto would never refuse', async () => {
  await expect(start(world, { rules: { canGrap: () => false } })).rejects.toThrow(/rules\.canGrap: unknown.*canGrab/);
  await expect(start(world, { rules: { messages: { sya() {} } } })).rejects.toThrow(/rules\.messages.*"say".*"sya"/);
});
