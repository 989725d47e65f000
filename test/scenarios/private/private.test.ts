import { inspect } from 'node:util';
import { box, defineWorld, type PlayerId } from 'handhold';
import { describe, expect, it } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { enter, FLOOR, FLOOR_KIND, start } from '../support.ts';
import { textsIn } from './wiretap.ts';

const shape = box(0.06, 0.01, 0.09);
const definition = {
  kinds: {
    floor: FLOOR_KIND,
    card: { shape, solid: false, private: { face: '', worth: 0 } },
    note: { shape, grab: {}, private: { text: '' }, showToHolder: true },
  },
  objects: {
    floor: FLOOR,
    card: { kind: 'card', position: [0, 1, -0.4] },
    note: { kind: 'note', position: [0.2, 1.2, -0.3] },
  },
  playerPrivate: { role: 'none' },
} as const;
const world = defineWorld(definition);

/** Joins, and keeps all that the client is sent, from its very first frame. */
async function tapped(sim: Awaited<ReturnType<typeof start<typeof world>>>, options = {}) {
  const texts: string[] = [];
  const tap = (direction, bytes) => void (direction === 'down' && texts.push(textsIn(bytes)));
  const actor = await enter(sim, { ...options, tap });
  return Object.assign(actor, { heard: (text: string) => texts.some((each) => each.includes(text)) });
}

async function table() {
  const sim = await start(world);
  const [a, b] = [await tapped(sim), await tapped(sim)];
  const card = () => sim.server.objects.get('card')!;
  const faces = () => [a, b].map(({ room }) => room.objects.get('card')?.private?.face ?? null);
  return { sim, a, b, card, faces };
}

describe("an object's private data", () => {
  it('is shown to nobody at first, and a change costs the others no byte', async () => {
    const { sim, a, b, card, faces } = await table();
    await sim.run(3000);
    const { bytesDown } = b.link;
    card().setPrivate({ face: 'queen' });
    await sim.run(100);
    expect(card().private).toEqual({ face: 'queen', worth: 0 });
    expect(faces()).toEqual([null, null]);
    card().showTo([a.id]);
    await sim.run(100);
    expect(faces()).toEqual(['queen', null]);
    expect([a.heard('queen'), b.link.bytesDown]).toEqual([true, bytesDown]);
  });

  it('follows its audience, and is taken back from those who leave it', async () => {
    const { sim, a, b, card, faces } = await table();
    const events = a.log('privateChanged');
    const steps: [Parameters<ReturnType<typeof card>['showTo']>[0], string, (string | null)[]][] = [
      [[a.id], 'first', ['first', null]],
      [[b.id], 'second', [null, 'second']],
      ['everyone', 'third', ['third', 'third']],
      ['nobody', 'fourth', [null, null]],
    ];
    for (const [audience, face, expected] of steps) {
      const view = card();
      view.setPrivate({ face });
      view.showTo(audience);
      await sim.run(50);
      expect(faces()).toEqual(expected);
    }
    expect([b.heard('first'), a.heard('second'), a.heard('fourth'), b.heard('fourth')]).not.toContain(true);
    expect(events).toEqual(Array(4).fill({ id: 'card' }));
  });

  it('gives first values for what is not set, also on a spawned object', async () => {
    const { sim, a, b } = await table();
    const card = sim.server.spawn('card', { position: [0, 1, 0] });
    card.showTo([a.id]);
    await sim.run(50);
    expect([a, b].map(({ room }) => room.objects.get(card.id)?.private)).toEqual([{ face: '', worth: 0 }, null]);
    card.setPrivate({ face: 'king', worth: 10 });
    card.setPrivate({ worth: undefined });
    await sim.run(50);
    expect(a.room.objects.get(card.id)?.private).toEqual({ face: 'king', worth: 0 });
  });

  it.each(['resume', 'evict', 'crash'] as const)('comes back after a %s, to its audience alone', async (fault) => {
    const { sim, a, b, card, faces } = await table();
    card().setPrivate({ face: 'queen' });
    card().showTo([a.id]);
    a.onServer.setPrivate({ role: 'traitor' });
    await sim.run(50);
    const events = a.log('privateChanged');
    if (fault === 'resume') for (const each of [a, b]) each.link.cut(200);
    else await sim[fault]();
    await sim.run(3000);
    const late = await tapped(sim);
    expect([...faces(), a.room.me.private?.role, events]).toEqual(['queen', null, 'traitor', []]);
    for (const other of [b, late]) expect([other.heard('queen'), other.heard('traitor')]).toEqual([false, false]);
    card().showTo('nobody');
    await sim.run(50);
    expect(faces()).toEqual([null, null]);
  });

  it('is gone for a player who lost it while away, and is in the snapshot of one who gained it', async () => {
    const { sim, a, b, card, faces } = await table();
    card().setPrivate({ face: 'queen' });
    card().showTo([a.id]);
    await sim.run(50);
    for (const each of [a, b]) each.link.cut(500);
    await sim.run(50);
    card().showTo([b.id]);
    await sim.run(3000);
    expect(faces()).toEqual([null, 'queen']);
  });

  it('is shown to its holder while the grip lasts', async () => {
    const { sim, a, b } = await table();
    const texts = () => [a, b].map(({ room }) => room.objects.get('note')?.private?.text ?? null);
    sim.server.objects.get('note')?.setPrivate({ text: 'meet at dawn' });
    await a.take('note');
    expect(texts()).toEqual(['meet at dawn', null]);
    expect((await b.take('note')).ok).toBe(false);
    expect(b.heard('dawn')).toBe(false);
    await sim.settle(a.right.offer());
    await b.take('note');
    expect(texts()).toEqual([null, 'meet at dawn']);
    await sim.settle(b.right.release());
    expect(texts()).toEqual([null, null]);
  });

  it('reaches a spectator only while it is shown to everyone', async () => {
    const { sim, a, card } = await table();
    card().setPrivate({ face: 'queen' });
    card().showTo([a.id]);
    const watched = await sim.watch();
    for (const [audience, face] of [
      [[a.id], null],
      ['everyone', 'queen'],
      ['nobody', null],
    ] as const) {
      card().showTo(audience);
      await sim.run(500);
      expect(watched.objects.get('card')?.private?.face ?? null).toBe(face);
    }
  });

  it('is not shown by a grab that is rolled back', async () => {
    expectErrors('ruleFailed');
    const onGrab = () => {
      throw new Error('no');
    };
    const sim = await start(world, { rules: { onGrab } });
    const a = await tapped(sim);
    sim.server.objects.get('note')?.setPrivate({ text: 'meet at dawn' });
    expect([(await a.take('note')).ok, a.heard('dawn')]).toEqual([false, false]);
  });

  it('is kept through a deploy that drops it and one that brings it back', async () => {
    const { sim, a, card } = await table();
    card().setPrivate({ face: 'queen' });
    card().showTo([a.id]);
    a.onServer.setPrivate({ role: 'traitor' });
    const kinds = { ...definition.kinds, card: { shape, solid: false } };
    const between = await start(defineWorld({ kinds, objects: definition.objects }), { storage: sim.storage });
    expect(between.server.objects.get('card')?.private).toBeNull();
    between.server.objects.get('card')?.setData({ touched: true });
    between.server.players.get(a.id)?.setData({ touched: true });
    const back = await start(world, { storage: between.storage });
    const again = await back.join({ resumeToken: a.room.resumeToken });
    expect([again.objects.get('card')?.private?.face, again.me.private?.role]).toEqual(['queen', 'traitor']);
  });
});

describe("a player's private data", () => {
  it('goes to that player alone, and waits for their return', async () => {
    const { sim, b } = await table();
    const a = await tapped(sim, { ticket: { account: 'a' } });
    const events = a.log('privateChanged');
    expect(a.room.me.private).toEqual({ role: 'none' });
    a.onServer.setPrivate({ role: 'traitor' });
    await sim.run(50);
    expect([a.room.me.private, events]).toEqual([{ role: 'traitor' }, [{ id: a.id }]]);
    a.room.leave();
    await sim.run(50);
    await sim.crash();
    const again = await sim.join({ ticket: { account: 'a' } });
    await sim.run(3000);
    expect(again.me.private).toEqual({ role: 'traitor' });
    expect([b.room.players.get(again.me.id)?.private, b.heard('traitor')]).toEqual([null, false]);
  });
});

describe('private data', () => {
  it('is left out of a view that is logged', async () => {
    const { sim, a, card } = await table();
    card().setPrivate({ face: 'queen' });
    card().showTo('everyone');
    a.onServer.setPrivate({ role: 'traitor' });
    await sim.run(50);
    const views = [card(), a.onServer, a.room.objects.get('card'), a.room.me];
    expect(JSON.stringify([views, sim.logs]) + inspect(views, { getters: true })).not.toMatch(/queen|traitor/);
    expect(() => card().setPrivate('queen' as never)).toThrow(/^setPrivate: expected an object$/);
  });

  it('refuses mistakes by name, and changes nothing', async () => {
    const { sim, card } = await table();
    expect(() => sim.server.objects.get('floor')?.showTo('everyone')).toThrow('which has no `private`');
    expect(() => card().showTo('all' as never)).toThrow('showTo: expected "everyone", "nobody" or a list');
    expect(() => card().showTo(['card' as PlayerId])).toThrow("showTo[0]: expected a player's id");
    expect(() => card().setPrivate({ face: 'x'.repeat(20_000) })).toThrow('DataTooLarge');
    expect(card().private.face).toBe('');
    const fill = () => {
      for (let i = 0; i < 300; i++)
        sim.server.spawn('card', { position: [0, 1, 0] }).setPrivate({ face: 'x'.repeat(16_000) });
    };
    expect(fill).toThrow("TooMuchData: the room's objects' private data");
    expect(() => defineWorld({ kinds: { card: { shape, showToHolder: true } }, objects: {} })).toThrow('showToHolder');
  });
});
