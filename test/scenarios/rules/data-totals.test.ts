import { expect, it } from 'vitest';
import { enter, start } from '../support.ts';
import { world } from './game.ts';

const text = 'x'.repeat(16_000);
const spawn = (sim, data?) => sim.server.spawn('rack', { position: [9, 9, 9], data });

it("objects' data stops at 4 MiB in all, also after a restart, and what is freed can be used again", async () => {
  const sim = await start(world);
  const room = sim.server;
  const full = Array.from({ length: 261 }, () => room.spawn('rack', { position: [9, 9, 9], data: { text } }).id);
  await sim.crash();
  const count = sim.server.objects.size;
  expect(() => spawn(sim, { text })).toThrow("TooMuchData: the room's objects' data would be 4194882 bytes");
  const ball = sim.server.objects.get('ball');
  expect(() => ball.setData({ text })).toThrow('TooMuchData');
  expect([sim.server.objects.size, ball.data]).toEqual([count, { colour: 'red' }]);
  sim.server.objects.get(full[0]).destroy();
  ball.setData({ text });
  sim.server.objects.get(full[1]).setData({ text: '' });
  expect(spawn(sim, { text }).data).toEqual({ text });
});

it('transient data stops at 1 MiB in all, and so fits the row that keeps it through a sleep', async () => {
  const sim = await start(world);
  await enter(sim);
  const racks = Array.from({ length: 66 }, () => spawn(sim));
  for (const rack of racks.slice(1)) rack.setData({ text }, { transient: true });
  expect(() => racks[0].setData({ text }, { transient: true })).toThrow(/TooMuchData: .* transient data/);
  await sim.evict();
  expect(sim.storage.get('transient').length).toBeLessThan(2 ** 20);
  expect(() => sim.server.setData({ text }, { transient: true })).toThrow('TooMuchData');
  expect(racks.filter(({ id }) => sim.server.objects.get(id).data.text === text).length).toBe(65);
});
