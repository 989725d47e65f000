import { evictDurableObject, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { roomApp } from 'handhold/worker';
import { expect, onTestFinished, test, vi } from 'vitest';
import { unpackWorld } from '../../shared/recording/recorded-world.ts';
import { Problems } from '../../worker/cloudflare/problems.ts';
import { eventually } from './game/player.ts';
import { serve } from './inside.ts';

const server = serve();
const { admin } = server;
const summary = async (room) => (await admin('')).body.rooms.find(({ name }) => name === room);
const asleep = (room) => eventually(async () => expect((await admin(`/${room}`)).body.asleep).toBe(true));

test('the list has rooms of every world, follows waking and sleep, and asks no room however silent', async () => {
  const [ann] = [await server.join('lively'), await server.join('lively'), await server.join('hole-9')];
  ann.onFrame = () => ann.hand.splice(0, 1, 0.2 * Math.sin(Date.now() / 200));
  await eventually(async () => expect(await summary('lively')).toMatchObject({ players: 2, asleep: false }));
  expect((await summary('lively')).dollarsPerHour).toBeGreaterThan(0.005);
  expect((await (await server.fetch('/rooms')).json()).rooms[0]).toEqual({ name: 'lively', players: 2, maxPlayers: 3 });
  ann.onFrame = () => {};
  await eventually(async () => expect(await summary('lively')).toMatchObject({ asleep: true, dollarsPerHour: 0 }));

  const ask = await runInDurableObject(env.DIRECTORY.getByName('directory'), async (directory) => {
    await directory.report({ name: 'crashed', players: 1, maxPlayers: 3, awake: true, rate: 0.01 });
    await directory.report({ name: 'restless', players: 0, maxPlayers: 3, awake: true, rate: 0.01 });
    for (const entry of directory.rooms.values()) if (entry.name !== 'restless') entry.heardMs -= 86_400_000;
    return vi.spyOn(Object.getPrototypeOf(directory), 'ask');
  });
  onTestFinished(() => ask.mockRestore());
  expect((await admin('')).body.rooms).toMatchObject([
    { name: 'lively', binding: 'ROOMS', spectators: 0 },
    { name: 'crashed', asleep: true, dollarsPerHour: 0 },
    { name: 'hole-9', binding: 'HOLES', players: 1, maxPlayers: 4, asleep: true },
    { name: 'restless', players: 0, asleep: false, dollarsPerHour: 0.01 },
  ]);
  expect(ask).not.toHaveBeenCalled();
  expect(await (await server.fetch('/rooms')).text()).not.toContain('restless');
});

test("an administrator watches with the world's data alone, where nobody else may", async () => {
  const closed = serve(roomApp({ guests: true }));
  const ann = await closed.join('hole-3', { name: 'Ann' });
  await expect(closed.watch('hole-3')).rejects.toMatchObject({ reason: 'Unauthorized' });
  expect(await closed.refusal('/admin/rooms/hole-3/watch')).toMatch(/^4400 Unauthorized/);
  expect((await admin('/hole-3/watch')).status).toBe(426);
  const watcher = await closed.watchAsAdmin('hole-3', unpackWorld((await admin('/hole-3/world')).body));
  expect([watcher.players.get(ann.room.me.id).name, [...watcher.objects.keys()]]).toEqual(['Ann', ['floor']]);
  await admin('/hole-3?probe');
  await eventually(async () => {
    const { body } = await admin('/hole-3');
    expect(body).toMatchObject({
      asleep: true,
      spectators: 0,
      players: [{ link: { roundTripMs: expect.any(Number) } }],
    });
  });
});

test('a player is muted and unmuted', async () => {
  const { room } = await server.join('mutes');
  expect((await admin('/mutes/mute', { player: room.me.id })).body).toEqual({ players: [room.me.id], muted: true });
  await eventually(() => expect(room.me.muted).toBe(true));
  expect((await admin('/mutes')).body.players[0].muted).toBe(true);
  await admin('/mutes/mute', { player: room.me.id, muted: false });
  await eventually(() => expect(room.me.muted).toBe(false));
  expect((await admin('/mutes/mute', { player: 'nobody' })).status).toBe(404);
  expect((await admin('/mutes/mute', { player: room.me.id, muted: 'no' })).status).toBe(400);
});

test('warnings outlive hibernation, and go with a reset', async () => {
  const { room } = await server.join('warned', { name: 'Ann' });
  await admin('/warned/kick', { player: room.me.id, message: 'Be kind.' });
  await asleep('warned');
  await evictDurableObject(env.ROOMS.getByName('warned'));
  expect((await admin('/warned')).body.problems).toMatchObject([
    { level: 'warn', event: 'closed', count: 1, details: { reason: 'Kicked', name: 'Ann', message: 'Be kind.' } },
  ]);
  await admin('/warned/reset', {});
  await evictDurableObject(env.ROOMS.getByName('warned'));
  expect((await admin('/warned')).body.problems).toEqual([]);
});

test('a flood of warnings is bounded in size and in writes, and pushes no error out', () => {
  const put = vi.fn();
  const problems = new Problems({ kv: { get() {}, put } } as never, { isEmpty: () => false } as never);
  for (let i = 0; i < 2; i++) problems.note({ level: 'error', event: 'ruleFailed', stack: 'x'.repeat(9000) });
  for (let i = 0; i < 500; i++) {
    problems.note({ level: 'warn', event: 'closed', player: i });
    problems.save();
  }
  const kept = problems.latest();
  expect([kept.length, kept[0].details, put.mock.calls.length]).toEqual([26, { player: '499' }, 10]);
  expect(kept.at(-1)).toMatchObject({ level: 'error', count: 2, details: { stack: 'x'.repeat(1000) } });
});
