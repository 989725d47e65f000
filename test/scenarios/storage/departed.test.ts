import { readFileSync } from 'node:fs';
import { hostRoom } from 'handhold/local';
import { describe, expect, it, vi } from 'vitest';
import { vault } from '../../fixtures/vault.ts';
import { world } from '../connections/hall.ts';
import { start } from '../support.ts';

const format1 = (): Map<string, string> =>
  new Map(
    Object.entries(JSON.parse(readFileSync(new URL('../../fixtures/storage-1.json', import.meta.url), 'utf8')).rows),
  );
const rules = { dataVersion: 3 };
const BOB = 'departed:["account","bob@example.com"]';

describe('a departed account', () => {
  it.each(['ann', '"],\u0000\ud800', '__proto__'])('%j is read when it returns, and not on waking', async (account) => {
    const sim = await start(world);
    const first = await sim.join({ ticket: { account } });
    sim.server.players.get(first.me.id)?.setData({ score: 7 });
    first.leave();
    await sim.run(100);
    await sim.crash();
    const reads = vi.spyOn(sim.storage, 'get');
    const departedReads = () => reads.mock.calls.filter(([key]) => key.startsWith('departed:')).length;
    await sim.join();
    expect(departedReads()).toBe(0);
    const again = await sim.join({ ticket: { account } });
    expect([again.me.id, again.me.data, departedReads()]).toEqual(['@1', { score: 7 }, 1]);
    expect([...sim.storage.keys()].filter((key) => key.startsWith('departed:'))).toEqual([]);
  });

  it('keeps what onLeave sets, even if it is back in the call that frees its seat', async () => {
    const sim = await start(world, { rules: { onLeave: (_room, { player }) => player.setData({ left: true }) } });
    const first = await sim.join({ ticket: { account: 'ann' } });
    sim.link(first).cut(1e9);
    await sim.run(29_000);
    sim.stallServer(2000);
    const again = await sim.join({ ticket: { account: 'ann' } });
    expect([again.me.id, again.me.data]).toEqual(['@1', { left: true }]);
  });

  it('whose row is damaged is told so, and keeps nobody else out', async () => {
    const first = await start(vault, { rules, storage: format1() });
    const sim = await start(vault, { rules, storage: new Map(first.storage).set(BOB, '{') });
    const bob = sim.join({ ticket: { account: 'bob@example.com' } });
    await expect(bob).rejects.toMatchObject({ reason: 'StorageUnreadable', message: expect.stringContaining('bob@') });
    expect([(await sim.join()).status, sim.storage.get(BOB)]).toEqual(['connected', '{']);
  });

  it('is found in a store that cannot get one row', async () => {
    const rows = new Map<string, string>();
    const storage = {
      set: rows.set.bind(rows),
      delete: rows.delete.bind(rows),
      [Symbol.iterator]: () => rows.entries(),
    };
    for (const visits of [undefined, 1, 2]) {
      const room = await hostRoom(world, { storage });
      expect([room.me.id, room.me.data.visits]).toEqual(['@1', visits]);
      room.server.players.get(room.me.id)?.setData({ visits: (visits ?? 0) + 1 });
      room.leave();
      await vi.waitFor(() => expect(rows.has('departed:["account","host"]')).toBe(true));
    }
  });
});

describe('the migration from format 1', () => {
  it('moves departed accounts and guests as they are, and leaves the seated', async () => {
    const storage = format1();
    const bob = storage.get('player:2') as string;
    storage.set('player:4', JSON.stringify({ ...JSON.parse(bob), number: 4, account: null, token: 'abc' }));
    storage.set('meta', JSON.stringify({ ...JSON.parse(storage.get('meta') as string), nextPlayer: 5 }));
    const sim = await start(vault, { rules, storage });
    expect([...sim.storage.keys()].filter((key) => key.startsWith('player:'))).toEqual(['player:1', 'player:3']);
    expect([sim.storage.get(BOB), JSON.parse(sim.storage.get('meta') as string).version]).toEqual([bob, 3]);
    await sim.crash();
    const guest = await sim.join({ resumeToken: 'abc' });
    expect([guest.me.id, guest.me.data]).toEqual(['@4', { score: 12 }]);
  });
});
