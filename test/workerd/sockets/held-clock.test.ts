import { expect, onTestFinished, test } from 'vitest';
import { startWorkerd } from '../../support/workerd.ts';
import { pause, play } from '../game/player.ts';

test('on a clock that never passes a pending timer, a grip lasts through stalls of the room', async () => {
  const server = await startWorkerd({
    config: 'test/workerd/game/wrangler.toml',
    main: 'test/workerd/game/held-clock.ts',
  });
  onTestFinished(server.stop);
  const ann = await play(server.roomUrl('stalled'));
  onTestFinished(ann.leave);
  expect(await ann.grab('cup')).toMatchObject({ ok: true });
  for (let stalls = 0; stalls < 2; stalls++) {
    (await play(server.roomUrl('stalled'))).leave();
    await pause(300);
  }
  expect(ann.room.hands.right.held).toBe('cup');
});
