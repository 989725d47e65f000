import { replayRoom } from 'handhold/replay';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../game/player.ts';
import { startGame } from './server.ts';

const headers = { Authorization: `Bearer ${'x'.repeat(32)}` };

test('a recording survives kill -9, and plays after a deploy that removes a kind', async () => {
  const game = await startGame();
  onTestFinished(game.stop);
  const admin = async (path: string, method = 'GET') =>
    (await fetch(`${game.url}/admin/rooms/final/recordings${path}`, { method, headers })).json();
  const ann = await game.join('final');
  expect(await ann.grab('lamp')).toMatchObject({ ok: true });
  const { id } = await admin('', 'POST');
  const [{ startedAt }] = (await admin('')).recordings;
  // The lamp moves at a steady speed, so its place tells the time.
  const [startX, speed] = [ann.hand[0], 0.00004];
  const xAt = (timeMs: number) => startX + speed * timeMs;
  ann.onFrame = () => {
    ann.hand = [xAt(Date.now() - startedAt), ann.hand[1], ann.hand[2]];
  };
  await eventually(async () => expect((await admin('')).recordings[0].durationMs).toBeGreaterThan(7000));
  const killedMs = Date.now() - startedAt;
  await game.crash(0, 'test/workerd/game/later-worker.ts');
  await eventually(() => expect(ann.closed?.reason).toBe('ClientOutOfDate'));
  expect(await admin('/stop', 'POST')).toEqual({ id });

  for (const end of ['', '/file']) {
    const replay = await replayRoom(`${game.url}/rooms/final/recordings/${id}${end}`);
    expect([replay.live, replay.error, replay.gaps.length]).toEqual([false, null, 1]);
    expect(killedMs - replay.gaps[0].fromMs).toBeLessThan(10_000);
    await replay.seek(Infinity);
    expect([replay.objects.has('lamp'), 'lamp' in replay.world.definition.kinds]).toEqual([false, false]);
    await replay.seek(6000);
    const lamp = replay.objects.get('lamp');
    expect([lamp.kind, lamp.heldBy]).toEqual(['lamp', ann.room.me.id]);
    // Within a second, for a busy machine.
    expect(Math.abs(lamp.position[0] - xAt(6000))).toBeLessThan(1000 * speed);
  }
});
