import { describe, expect, test } from 'vitest';
import { refused } from '../support.ts';
import { bench, coded, OK, SWITCH, timed } from './bench.ts';

describe('a use that the rules start for a player whose frames have stopped', () => {
  async function force(use, options) {
    const scene = await bench(use, options);
    scene.sim.setFrames(scene.ann.room, false);
    scene.ann.onServer.startUse('thing');
    return scene;
  }

  test.each(['all', 'predicted'])('commits on time when it runs on %s', async (runOn) => {
    const { sim, ann, bob, onServer } = await force({ ...timed(500, { runOn }), approach: { durationMs: 300 } });
    await sim.run(750);
    expect(onServer()).toMatchObject({ state: 'up', usedBy: ann.id });
    await sim.run(200);
    for (const thing of [onServer(), ann.thing, bob.thing])
      expect(thing).toMatchObject({ state: 'down', usedBy: null });
    sim.setFrames(ann.room, true);
    await sim.run(200);
    expect(ann.trace.events).toEqual(['useStarted', 'actionStarted', 'useFinished']);
    expect(await ann.press('lever')).toMatchObject({ ok: true });
  });

  test('outlasts the limits on silence and idleness if it is timed', async () => {
    const { sim, onServer } = await force(timed(12_000), { world: { limits: { idleTimeoutMs: 3000 } } });
    await sim.run(12_200);
    expect(onServer().state).toBe('down');
  });

  test("is ended by the rules' step code", async () => {
    const action = () => ({ update: (step) => step.elapsedMs > 11_000 && step.finish() });
    const { sim, onServer } = await force(coded(), { rules: { steps: { action } } });
    await sim.run(11_200);
    expect(onServer().state).toBe('down');
  });

  test('waits for code that only the user has, but not for ever', async () => {
    const { sim, ann, onServer } = await force(coded(), { rules: { steps: { action: undefined } } });
    await sim.run(9000);
    expect(onServer().usedBy).toBe(ann.id);
    await sim.run(1500);
    expect(onServer()).toMatchObject({ state: 'up', usedBy: null });

    sim.setFrames(ann.room, true);
    ann.onServer.startUse('thing');
    await sim.run(200);
    ann.trace.contexts.action.finish();
    await sim.run(200);
    expect(onServer().state).toBe('down');
  });
});

describe('conditions get the side', () => {
  const sides = [0, 180].map((directionDeg) => ({ directionDeg, actions: SWITCH }));
  const insideOnly = [({ side }) => side === 1];

  test.each([
    ['usableIf', { object: 'thing', usable: false }],
    ['visibleIf', null],
  ])('in %s, for the prompt and the press', async (list, outside) => {
    const { ann, onServer } = await bench({ sides, [list]: insideOnly });
    onServer('lever').destroy();
    await ann.stand(1);
    expect(ann.room.prompt && { object: ann.room.prompt.object, usable: ann.room.prompt.usable }).toEqual(outside);
    expect(await ann.press()).toEqual(refused('ConditionFailed'));
    await ann.stand(1, 180);
    expect(ann.room.prompt).toMatchObject({ object: 'thing', usable: true });
    expect(await ann.press()).toEqual(OK);
  });

  test('and the tolerance on sides does not let a player outside pass as inside', async () => {
    const { cheat } = await bench({ sides, usableIf: insideOnly });
    const eve = await cheat();
    await eve.stand(1, 80);
    eve.forge({ side: 1 });
    expect(await eve.press()).toEqual(refused('ConditionFailed'));
    await eve.stand(1, 100);
    expect(await eve.press()).toEqual(OK);
  });
});

describe('player.using', () => {
  test('follows a use in the rules, for the user, for an observer and for a late joiner', async () => {
    const { sim, ann, bob, join } = await bench({ ...timed(1000), approach: { durationMs: 500 } });
    const seen = (...rooms) => [sim.server, ...rooms].map((room) => room.players.get(ann.id).using);
    const [moving, acting] = ['moving', 'acting'].map((phase) => ({ object: 'thing', phase }));
    void ann.room.use('thing');
    expect(seen(ann.room, bob.room)).toEqual([null, moving, null]);
    await sim.run(200);
    expect(seen(ann.room, bob.room)).toEqual([moving, moving, moving]);
    await sim.run(500);
    const cat = await join();
    expect(seen(ann.room, bob.room, cat.room)).toEqual([acting, acting, acting, acting]);
    expect(bob.room.me.using).toBeNull();
    await sim.run(1000);
    expect(seen(ann.room, bob.room, cat.room)).toEqual([null, null, null, null]);
  });

  test('is null again for the loser of a race, and once the object is destroyed', async () => {
    const { sim, ann, bob, onServer } = await bench(timed(5000));
    await sim.settle(Promise.all([ann.room.use('thing'), bob.room.use('thing')]));
    const objects = ({ players }) => [ann, bob].map(({ id }) => players.get(id).using?.object);
    await sim.run(100);
    for (const room of [sim.server, ann.room, bob.room]) expect(objects(room)).toEqual(['thing', undefined]);
    onServer().destroy();
    await sim.run(100);
    for (const room of [sim.server, ann.room, bob.room]) expect(objects(room)).toEqual([undefined, undefined]);
  });
});

describe("a player's own defaults", () => {
  test('give that player a hold, which the room enforces and a restart keeps', async () => {
    const { sim, ann, bob, cheat } = await bench();
    const eve = await cheat();
    for (const { onServer } of [ann, eve]) onServer.setUseDefaults({ holdMs: 1000 });
    await sim.run(200);
    expect([ann.room.prompt.holdMs, bob.room.prompt.holdMs]).toEqual([1000, 0]);
    expect(await eve.press()).toEqual(refused('HoldTooShort'));
    eve.room.leave();
    await sim.crash();
    await sim.run(2000);
    const answer = ann.room.use('thing');
    await sim.run(500);
    expect(ann.room.using.progress).toBeCloseTo(0.5, 1);
    expect(await sim.settle(answer)).toEqual(OK);
  });

  test('set the facing angle, until undefined takes it back', async () => {
    const { sim, ann } = await bench();
    ann.onServer.setUseDefaults({ facingDeg: 360 });
    ann.onServer.setUseDefaults({ holdMs: 100 });
    await ann.stand(1, 0, 170);
    expect(await ann.press()).toEqual(OK);
    ann.onServer.setUseDefaults({ facingDeg: undefined });
    await sim.run(200);
    expect(await ann.press()).toEqual(refused('BadAngle'));
  });

  test("give way to a kind's own values, even those that equal the usual ones", async () => {
    const { ann } = await bench({ holdMs: 0, facingDeg: 120 });
    ann.onServer.setUseDefaults({ holdMs: 1000, facingDeg: 10 });
    await ann.stand(1, 0, 50);
    expect(ann.room.prompt).toMatchObject({ object: 'thing', holdMs: 0 });
    expect(await ann.press()).toEqual(OK);
  });

  test('are checked', async () => {
    const { onServer } = (await bench()).ann;
    expect(() => onServer.setUseDefaults({ holdMs: -1 })).toThrow(/holdMs: expected a number from 0 to 60000/);
    expect(() => onServer.setUseDefaults({ facing: 90 })).toThrow(/unknown key/);
  });
});
