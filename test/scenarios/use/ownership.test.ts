import type { Rules } from 'handhold';
import { describe, expect, test } from 'vitest';
import { refused } from '../support.ts';
import { bench, coded, OK, timed } from './bench.ts';

const CODE = '73914628';
const lockRules: Rules = {
  onStart: (room) => room.setSecret('code', CODE),
  steps: {
    lock: (room) => ({ message: (step, { payload }) => void (payload.code === room.secrets.code && step.finish()) }),
  },
};
const LOCK = coded({ code: 'lock', runOn: 'server' });

describe('a code lock', () => {
  test('opens for the right code only, which no frame to any client carries', async () => {
    const { sim, ann, bob, onServer } = await bench(LOCK, { rules: lockRules });
    let bits = '';
    const toBits = (bytes: Uint8Array) => [...bytes].map((byte) => byte.toString(2).padStart(8, '0'));
    const contains = (text: string) =>
      [false, true].some((reversed) => {
        const join = (parts: string[]) =>
          parts.map((part) => (reversed ? [...part].reverse().join('') : part)).join('');
        return join(bits.match(/.{8}/g) ?? []).includes(join(toBits(new TextEncoder().encode(text))));
      });
    for (const { link } of [ann, bob]) {
      link.tap = (direction, bytes) => {
        if (direction === 'down') bits += toBits(bytes).join('');
        return undefined;
      };
    }
    await ann.press();
    for (const [code, state] of [
      ['0000', 'up'],
      [CODE, 'down'],
    ]) {
      expect(await sim.settle(ann.room.tell('thing', 'digits', { code }))).toEqual(OK);
      expect(ann.thing.state).toBe(state);
    }
    ann.link.cut();
    await sim.run(3000);
    expect(contains(CODE)).toBe(false);
    onServer().setData({ code: CODE });
    await sim.run(100);
    expect(contains(CODE), 'the search finds it once it is sent').toBe(true);
  });

  test('takes messages from its user only, and only during the use', async () => {
    const heard: string[] = [];
    const { sim, ann, cheat, onServer } = await bench(LOCK, {
      rules: { ...lockRules, onTell: (_room, { player }) => void heard.push(player.id) },
    });
    const eve = await cheat();
    const tell = (code = CODE, id = 'thing') => sim.settle(eve.room.tell(id, 'digits', { code }));
    expect(await tell()).toEqual(refused('NotOwner'));
    await ann.press();
    expect(await tell()).toEqual(refused('NotOwner'));
    ann.room.cancelUse();
    await sim.run(100);
    await eve.press();
    expect(await tell(CODE, 'lever')).toEqual(refused('NotOwner'));
    expect(await tell('1')).toEqual(OK);
    eve.room.cancelUse();
    onServer().setOwner(eve.id);
    expect(await tell()).toEqual(refused('NotOwner'));
    expect([heard, onServer().state]).toEqual([[eve.id], 'up']);
  });

  test('takes a message that is sent straight after the press', async () => {
    const { sim, ann } = await bench(LOCK, { rules: lockRules, latencyMs: 150 });
    void ann.room.use('thing');
    expect(await sim.settle(ann.room.tell('thing', 'digits', { code: CODE }))).toEqual(OK);
    expect([ann.thing.state, ann.trace.events.at(-1)]).toEqual(['down', 'useFinished']);
  });
});

test('the user owns the object during the use, and then the earlier owner or one named meanwhile does', async () => {
  const { sim, ann, bob, join, onServer } = await bench(coded());
  const cat = await join();
  onServer().setOwner(bob.id);
  for (const named of [null, cat.id]) {
    await ann.press();
    expect([onServer().ownedBy, bob.thing.ownedBy]).toEqual([ann.id, ann.id]);
    if (named) onServer().setOwner(named);
    ann.room.cancelUse();
    await sim.run(100);
    expect([onServer().ownedBy, ann.thing.ownedBy]).toEqual([named ?? bob.id, named ?? bob.id]);
  }
});

test('a kind can turn ownership off', async () => {
  const { sim, cheat, onServer } = await bench({ ...coded(), owned: false });
  const eve = await cheat();
  await eve.press();
  expect([onServer().usedBy, onServer().ownedBy]).toEqual([eve.id, null]);
  expect(await sim.settle(eve.room.tell('thing', 'digits', { code: '1' }))).toEqual(refused('NotOwner'));
});

describe('an object that the user holds', () => {
  const torch = { kind: { grab: {}, body: { mass: 1 } }, world: { gravity: [0, 0, 0] } } as const;

  test('stays in the hand after its use', async () => {
    const { sim, ann, bob, onServer } = await bench({}, torch);
    await ann.take('thing');
    const answer = ann.room.use('thing');
    expect([ann.thing.state, ann.right.held]).toEqual(['down', 'thing']);
    expect(await sim.settle(answer)).toEqual(OK);
    await sim.run(100);
    for (const thing of [ann.thing, onServer(), bob.thing])
      expect([thing.state, thing.heldBy, thing.usedBy]).toEqual(['down', ann.id, null]);
  });

  test('can be used wherever the hand is, even behind the head', async () => {
    const { ann } = await bench({}, torch);
    await ann.take('thing');
    await ann.move('right', [0.3, 1, 0.2], 300);
    expect(await ann.press()).toEqual(OK);
  });

  test('stays claimed if it is let go of in mid-use, until the use ends', async () => {
    const { sim, ann, bob, onServer } = await bench(timed(600), torch);
    await ann.take('thing');
    await ann.press();
    const released = ann.right.release({ linear: [0, 0, -1] });
    expect([ann.thing.heldBy, ann.thing.claimedBy]).toEqual([null, ann.id]);
    await sim.settle(released);
    for (const thing of [ann.thing, onServer(), bob.thing])
      expect([thing.heldBy, thing.claimedBy, thing.usedBy]).toEqual([null, ann.id, ann.id]);
    await sim.run(700);
    for (const thing of [ann.thing, onServer(), bob.thing])
      expect([thing.state, thing.claimedBy]).toEqual(['down', null]);
    expect(onServer().position[2]).toBeLessThan(-1.4);
  });

  test('has its use interrupted when it is passed to another player', async () => {
    const { sim, ann, bob, onServer } = await bench(coded(), torch);
    await ann.take('thing');
    await ann.press();
    await sim.settle(ann.right.offer());
    await sim.run(50);
    expect(await bob.take('thing')).toEqual(OK);
    expect([onServer().heldBy, onServer().usedBy, onServer().state, ann.trace.events.at(-1)]).toEqual([
      bob.id,
      null,
      'up',
      'useFinished interrupted',
    ]);
  });
});
