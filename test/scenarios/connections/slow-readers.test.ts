import { describe, expect, it } from 'vitest';
import { enter, expectNear, start } from '../support.ts';
import { closings, world } from './hall.ts';

const KIB = 'x'.repeat(1024);

async function withSlowReader(stallMs: number, kibibytes: number) {
  const sim = await start(world, { frameHz: 30 });
  const [ann, slow] = [await enter(sim, { latencyMs: 20 }), await enter(sim, { latencyMs: 20 })];
  const heard = slow.log('message');
  slow.link.stall(stallMs, 'down');
  for (let i = 0; i < kibibytes; i++) slow.onServer.send('hear', { value: KIB });
  await sim.run(50);
  return { sim, ann, slow, heard };
}

describe('a client that reads slowly', () => {
  it('misses poses and motion but no answer or message, and then catches up', async () => {
    const { sim, ann, slow, heard } = await withSlowReader(6000, 80);
    const answer = slow.room.teleport([2, 0, 2]);
    sim.server.objects.get('ball')?.push({ linear: [1, 2, 0] });
    const [slowBefore, annBefore] = [slow.link.messagesDown, ann.link.messagesDown];
    await ann.walk([-2, 0, 1], 3000);
    expect(slow.link.messagesDown - slowBefore).toBeLessThan(5);
    expect(ann.link.messagesDown - annBefore).toBeGreaterThan(60);
    expect(await sim.settle(answer)).toMatchObject({ ok: true });
    await ann.walk([0, 0, 1], 1000);
    await sim.run(8000);
    expect([heard.length, closings(sim)]).toEqual([80, []]);
    expectNear(slow.room.players.get(ann.id)?.head.position, ann.where('head'));
    expectNear(slow.room.objects.get('ball')?.position, sim.server.objects.get('ball')?.position ?? [], 0.0002);
  });

  it('is caught up after the room has slept on its backlog', async () => {
    const { sim, ann, slow } = await withSlowReader(8000, 80);
    await ann.walk([-2, 0, 1], 1000);
    await sim.evict();
    await sim.run(8000);
    expectNear(slow.room.players.get(ann.id)?.head.position, ann.where('head'));
    expect(closings(sim)).toEqual([]);
  });

  it.each([
    [1000, []],
    [1030, ['TooSlow']],
  ])('and is %i KiB behind for 5 s is closed with %j', async (kibibytes, reasons) => {
    const { sim, ann, slow } = await withSlowReader(7000, kibibytes);
    await ann.walk([1, 0, 0], 6000);
    expect(closings(sim)).toEqual(reasons);
    await sim.run(4000);
    expect([slow.id, slow.room.status, ann.room.status]).toEqual(['@2', 'connected', 'connected']);
  });

  it('is closed at once past 8 MiB', async () => {
    const { sim } = await withSlowReader(1000, 8200);
    sim.server.stayAwake(100);
    await sim.run(100);
    expect(closings(sim)).toEqual(['TooSlow']);
  });

  it('is not confused with a quick one that a rule sends a lot at once', async () => {
    const { sim, ann, heard } = await withSlowReader(0, 1100);
    await ann.walk([1, 0, 0], 6000);
    expect([heard.length, closings(sim)]).toEqual([1100, []]);
  });
});
