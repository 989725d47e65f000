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

it('secrets stop at 4 MiB in all, also after a restart, and a full room can still replace or remove one', async () => {
  const sim = await start(world);
  await enter(sim);
  for (let index = 0; index < 261; index++) sim.server.setSecret(`s${index}`, text);
  await sim.crash();
  const room = sim.server;
  expect(() => room.setSecret('more', text)).toThrow("TooMuchData: the room's secrets would be");
  expect(room.secrets).not.toHaveProperty('more');
  room.setSecret('s0', text.toUpperCase());
  room.setSecret('s1', undefined);
  room.setSecret('more', text);
  expect([Object.keys(room.secrets).length, room.secrets.s0[0], room.secrets.more]).toEqual([261, 'X', text]);
});

it.each([
  ['a number', 7],
  ['over 256 characters', 'x'.repeat(257)],
  ['half an emoji', '🔑'.slice(0, 1)],
])("%s is refused as a secret's key and as a timer's name", async (_, name) => {
  const sim = await start(world);
  await enter(sim);
  expect(() => sim.server.setSecret(name, 1)).toThrow('secret key');
  expect(() => sim.server.setTimer(name, 60_000)).toThrow('timer name');
  sim.server.setSecret('🔑'.repeat(256), 1);
  await sim.crash();
  expect([...sim.storage.keys()].filter((key) => /^(secret|timer):/.test(key))).toEqual([`secret:${'🔑'.repeat(256)}`]);
});
