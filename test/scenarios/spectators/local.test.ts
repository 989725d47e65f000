import { joinRoom, watchRoom } from 'handhold/client';
import { hostRoom } from 'handhold/local';
import { expect, it, onTestFinished, vi } from 'vitest';
import { world } from './theatre.ts';

it("lets a local room's guest watch or play, whichever the host accepted it for", async () => {
  const host = await hostRoom(world);
  onTestFinished(() => host.leave());
  const invite = (spectator: boolean) => {
    const { port1, port2 } = new MessageChannel();
    onTestFinished(() => port1.close());
    host.accept(port1, { spectator });
    return port2;
  };
  const watcher = await watchRoom(world, invite(true));
  host.server.setData({ act: 2 });
  await vi.waitFor(() => expect(watcher.data.act).toBe(2), 10_000);
  await expect(joinRoom(world, invite(true))).rejects.toThrow('let in to watch, and not to play');
  await expect(watchRoom(world, invite(false))).rejects.toThrow('let in to play, and not to watch');
  expect([host.server.spectators, host.server.players.size]).toEqual([1, 1]);
});
