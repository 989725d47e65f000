import { describe, expect, test } from 'vitest';
import { tamper } from '../scenarios/strikes/tamper.ts';
import { at, expectNear, refused, yaw } from '../scenarios/support.ts';
import { world } from './game.ts';
import type { Stage } from './stage.ts';

const ok = (target) => ({ ok: true, target });
const HEAD = at([0, 1.6, 0]);
/** Both the lamp and the drones are in view of this. */
const TURNED = at([0, 1.6, 0], yaw(-0.7));

/** What every host must do alike. Nothing here waits for a length of time, only for what the clients can see. */
export function conformance(open: () => Promise<Stage>) {
  async function meet() {
    const stage = await open();
    async function join() {
      const client = await stage.join();
      client.setPose({ head: HEAD });
      return client;
    }
    const [ann, bob] = [await join(), await join()];
    const everyone = (check) => stage.until(() => [ann, bob].forEach(check));
    await everyone((client) => expect(client.players.size).toBe(2));
    const reach = (client, to, hand = 'right') => client.setPose({ head: HEAD, [hand]: at(to) });
    /** From where it starts. */
    async function grab(client, id, hand = 'right') {
      const { position } = world.definition.objects[id];
      await stage.until(() => expectNear(client.objects.get(id).position, position, 0.02));
      reach(client, position, hand);
      return stage.settle(client.hands[hand].grab(id));
    }
    function log(client, ...names) {
      const events = [];
      for (const name of names) client.on(name, (event) => events.push({ name, ...event }));
      return events;
    }
    return { ...stage, ann, bob, join, everyone, reach, grab, log };
  }

  describe('grabbing', () => {
    test('of two grabs on one frame, exactly one wins', async () => {
      const { ann, bob, everyone, reach, settle } = await meet();
      for (const client of [ann, bob]) reach(client, client.objects.get('cup').position);
      const asked = [bob, ann].map((client) => client.hands.right.grab('cup'));
      expect([bob.hands.right.held, ann.hands.right.held]).toEqual(['cup', 'cup']);
      const answers = await settle(Promise.all(asked));
      expect(answers).toEqual(expect.arrayContaining([ok('cup'), refused('Claimed')]));
      const [winner, loser] = answers[0].ok ? [bob, ann] : [ann, bob];
      await everyone((client) => expect(client.objects.get('cup').heldBy).toBe(winner.me.id));
      expect([winner.hands.right.held, loser.hands.right.held]).toEqual(['cup', null]);
    });

    test('a thrown object comes to rest in one place for everyone', async () => {
      const { ann, bob, everyone, grab, join, reach, settle, until } = await meet();
      expect(await grab(bob, 'cup')).toEqual(ok('cup'));
      reach(bob, [0.3, 1.5, -0.4]);
      await everyone((client) => expectNear(client.objects.get('cup').position, [0.3, 1.5, -0.4]));
      expect(await settle(bob.hands.right.release({ linear: [0, 1, -4] }))).toEqual(ok('cup'));
      await everyone((client) => expect(client.objects.get('cup').position[1]).toBeCloseTo(0.05, 2));
      const late = await join();
      await until(() => {
        for (const client of [ann, bob])
          expectNear(client.objects.get('cup').position, late.objects.get('cup').position, 0.001);
      });
      // 0.65 s in the air, and a short slide.
      expect(late.objects.get('cup').position[2]).toBeLessThan(-2.8);
      expect(late.objects.get('cup').position[2]).toBeGreaterThan(-5);
    });

    test('what is out of reach or vetoed stays where it is', async () => {
      const { bob, everyone, grab, reach, settle } = await meet();
      reach(bob, [0.2, 1.3, -0.2], 'left');
      expect(await settle(bob.hands.left.grab('farCup'))).toEqual(refused('NotReachable'));
      expect([await grab(bob, 'relic'), bob.hands.right.held]).toEqual([refused('Unavailable'), null]);
      await everyone((client) => expectNear(client.objects.get('relic').position, [-0.3, 1.05, -0.5]));
    });

    test('an object passes from hand to hand only when offered', async () => {
      const { ann, bob, everyone, grab, log, settle, until } = await meet();
      const events = log(ann, 'released');
      await grab(ann, 'lamp');
      expect(await grab(bob, 'lamp', 'left')).toEqual(refused('Claimed'));
      await settle(ann.hands.right.offer(bob.me.id));
      await until(() => expect(bob.objects.get('lamp').offeredTo).toBe(bob.me.id));
      expect(await grab(bob, 'lamp')).toEqual(ok('lamp'));
      await everyone((client) => expect(client.objects.get('lamp').heldBy).toBe(bob.me.id));
      expect([ann.hands.right.held, events]).toMatchObject([null, [{ player: ann.me.id, reason: 'Passed' }]]);
    });

    test('an NPC and a client exclude each other, in both orders', async () => {
      const { bob, everyone, grab, until } = await meet();
      bob.send('robotGrabs', { hand: 'right' });
      expect(await grab(bob, 'lamp', 'left')).toEqual(refused('Claimed'));
      await everyone((client) => expect(client.objects.get('lamp').heldBy).toBe(client.data.robot));
      bob.send('robotDrops', {});
      await until(() => expect(bob.objects.get('lamp').heldBy).toBe(null));
      expect(await grab(bob, 'lamp')).toEqual(ok('lamp'));
      bob.send('robotGrabs', { hand: 'left' });
      await everyone((client) =>
        expect([client.data.robot, client.objects.get('lamp').heldBy]).toEqual(['Claimed', bob.me.id]),
      );
    });
  });

  describe('using', () => {
    test('a held press runs the action, and everyone hears the same', async () => {
      const { ann, bob, everyone, log, settle, until } = await meet();
      const logs = [ann, bob].map((client) => log(client, 'useStarted', 'useFinished'));
      expect(await settle(bob.use('farSwitch'))).toEqual(refused('OutOfRange'));
      expect(await settle(bob.use('switch'))).toEqual(ok('switch'));
      await everyone((client) => expect(client.objects.get('switch')).toMatchObject({ state: 'on', usedBy: null }));
      const told = { object: 'switch', player: bob.me.id };
      await until(() => {
        for (const events of logs)
          expect(events).toMatchObject([
            { name: 'useStarted', ...told },
            { name: 'useFinished', ...told, interrupted: false },
          ]);
      });
    });

    test('of two uses on one frame exactly one starts, and interrupting it commits nothing', async () => {
      const { ann, bob, everyone, settle } = await meet();
      const answers = await settle(Promise.all([bob.use('crank'), ann.use('crank')]));
      expect(answers).toEqual(expect.arrayContaining([ok('crank'), refused('Occupied')]));
      const winner = answers[0].ok ? bob : ann;
      await everyone((client) => expect(client.objects.get('crank').usedBy).toBe(winner.me.id));
      expect(await settle(winner.cancelUse())).toEqual(ok('crank'));
      await everyone((client) => expect(client.objects.get('crank')).toMatchObject({ state: 'slack', usedBy: null }));
    });
  });

  describe('locking', () => {
    test('a lock shows at once, and ten quick switches end on the last', async () => {
      const { ann, bob, everyone, log, settle } = await meet();
      const events = log(ann, 'targetSwitched');
      bob.send('destroy', { id: 'friend' });
      await everyone((client) => expect([client.objects.has('friend'), client.lockPool.length]).toEqual([false, 3]));
      const asked = [bob.lock('left')];
      const chosen = Array.from({ length: 11 }, (_, i) => ['left', 'middle', 'right'][i % 3]);
      for (const id of chosen) {
        expect(bob.me.lockTarget).toBe(id);
        if (asked.length < chosen.length) asked.push(bob.switchTarget('next'));
      }
      for (const [i, answer] of asked.entries())
        expect([await settle(answer), bob.me.lockTarget]).toEqual([ok(chosen[i]), 'middle']);
      await everyone(() => expect(events.map(({ target }) => target)).toEqual(chosen.slice(1)));
    });

    test('a vetoed pick gets the best valid one, or NoTarget when there is none', async () => {
      const { bob, settle } = await meet();
      expect(await settle(bob.lock('friend'))).toEqual(ok('middle'));
      await settle(bob.unlock());
      for (const id of ['left', 'middle', 'right']) bob.send('destroy', { id });
      expect([await settle(bob.lock('middle')), bob.me.lockTarget]).toEqual([refused('NoTarget'), null]);
    });

    test.each([
      ['OutOfSight', 'cover', {}],
      ['Destroyed', 'destroy', { id: 'middle' }],
    ])('everyone sees a target lost as %s', async (reason, message, payload) => {
      const { ann, bob, everyone, log, settle } = await meet();
      const logs = [ann, bob].map((client) => log(client, 'locked', 'targetSwitched', 'unlocked'));
      await settle(bob.lock('middle'));
      bob.send(message, payload);
      const player = bob.me.id;
      await everyone((_, i) =>
        expect(logs[i]).toEqual([
          { name: 'locked', player, target: 'middle', reason: 'Chosen' },
          { name: 'unlocked', player, previous: 'middle', reason },
        ]),
      );
    });

    test('a late joiner sees two locks on one object, and can grab it', async () => {
      const { ann, bob, everyone, grab, join, settle } = await meet();
      for (const client of [ann, bob]) {
        client.setPose({ head: TURNED });
        expect(await settle(client.lock('lamp'))).toEqual(ok('lamp'));
      }
      const cat = await join();
      const locks = (client) => [...client.players.values()].map((player) => player.lockTarget);
      expect(locks(cat)).toEqual(['lamp', 'lamp', null]);
      expect(await grab(cat, 'lamp')).toEqual(ok('lamp'));
      await everyone((client) => expect(client.objects.get('lamp').heldBy).toBe(cat.me.id));
      await everyone((client) => expect(locks(client)).toEqual(['lamp', 'lamp', null]));
    });
  });

  test('a strike counts once, however often it is sent, and everyone sees the ball fly and score', async () => {
    const { ann, bob, everyone, grab, log, until } = await meet();
    expect(await grab(bob, 'bat')).toEqual(ok('bat'));
    const answers = tamper(bob, (strike) => [strike, strike]);
    const [annHeard, bobHeard] = [ann, bob].map((client) => log(client, 'struck', 'entered'));
    // Two frames with times of their own make a swing of 2 m/s, however busy the machine is.
    for (const timeMs of [0, 50]) {
      bob.setPose({ head: HEAD, right: at([0.8, 1.2 + timeMs / 500, 0.6]) }, { timeMs });
      bob.update();
    }
    expectNear(bob.objects.get('ball').velocity.linear, [0, 3, 0]);
    await until(() => expect(answers).toEqual(['ok', 'Cooldown']));
    await everyone((client) => expectNear(client.objects.get('ball').velocity.linear, [0, 3, 0]));
    await until(() => {
      for (const heard of [annHeard, bobHeard]) expect(heard.filter(({ zone }) => zone === 'goal')).toHaveLength(1);
    });
    expect(bobHeard[0]).toMatchObject({ name: 'struck', object: 'ball', bat: 'bat', player: bob.me.id });
  });

  test('a shot and a throw hit a player', async () => {
    const { ann, bob, everyone, grab, log, reach, settle, until } = await meet();
    await settle(ann.teleport([0, 0, 5]));
    await until(() => expect(bob.castShot(HEAD.position, [0, 0, 1])?.distance).toBeCloseTo(4.88));
    bob.send('fire', {});
    await everyone((client) => expect(client.data.shot).toBe(`${ann.me.id} head`));
    expect(await grab(bob, 'cup')).toEqual(ok('cup'));
    const logs = [ann, bob].map((client) => log(client, 'hit'));
    reach(bob, [0, 1.5, 0.6]);
    await settle(bob.hands.right.release({ linear: [0, 0.5, 15] }));
    const hit = { object: 'cup', player: ann.me.id, by: bob.me.id, part: 'torso' };
    await everyone((_, i) => expect(logs[i].filter(({ position }) => position[2] > 4)).toMatchObject([hit]));
  });

  test('a lift carries a player who sends nothing, for everyone', async () => {
    const { ann, bob, everyone, join, settle } = await meet();
    await settle(ann.teleport([-6, 0.1, 6]));
    await everyone((client) => expect(client.players.get(ann.me.id).standingOn).toBe('lift'));
    bob.send('raise', {});
    await everyone((client) => expectNear(client.players.get(ann.me.id).head.position, [-6, 6.7, 6]));
    expectNear((await join()).players.get(ann.me.id).head.position, [-6, 6.7, 6]);
  });

  test('leaving ends a grip, a use and a lock', async () => {
    const { ann, bob, grab, log, settle, until } = await meet();
    const answers = [await grab(bob, 'lamp'), await settle(bob.use('crank')), await settle(bob.lock('middle'))];
    expect(answers).toEqual([ok('lamp'), ok('crank'), ok('middle')]);
    const events = log(ann, 'unlocked');
    bob.leave();
    await until(() => expect(ann.players.size).toBe(1));
    expect(events).toMatchObject([{ previous: 'middle', reason: 'Cancelled' }]);
    expect([await grab(ann, 'lamp'), await settle(ann.use('crank'))]).toEqual([ok('lamp'), ok('crank')]);
  });
}
