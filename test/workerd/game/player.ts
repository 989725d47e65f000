import { joinRoom } from 'handhold/client';
import { vi } from 'vitest';
import { hole, world } from './world.ts';

const rotation = [0, 0, 0, 1];

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits for assertions to hold. The limit is generous, since it only matters when a test fails. */
export const eventually = <T>(check: () => T, timeout = 20_000) => vi.waitFor(check, { timeout, interval: 20 });

/** A real SDK client on the real clock, standing at the origin and drawing frames until it leaves. */
export const play = async (url: string, options = {}) => stand(await joinRoom(worldOf(url), url, options));

export const worldOf = (nameOrUrl: string) => (/(^|\/)hole-/.test(nameOrUrl) ? hole : world);

/** Has a client that has joined stand and draw frames. */
export function stand(room) {
  const player = {
    room,
    /** Where the right hand is. */
    hand: [0.2, 1.3, -0.3],
    onFrame: () => {},
    closed: null as { reason: string; message: string } | null,
    position: (id: string) => [...room.objects.get(id)!.position],
    async grab(id: string) {
      const [x, y, z] = player.position(id);
      await player.moveHand([x, y + 0.06, z]);
      return room.hands.right.grab(id);
    },
    /** It takes long enough for the hand's cooldown to pass. */
    async moveHand(to: number[]) {
      const from = player.hand;
      for (let step = 1; step <= 10; step++) {
        player.hand = from.map((start, axis) => start + ((to[axis] - start) * step) / 10);
        await pause(25);
      }
    },
    leave() {
      clearInterval(frames);
      room.leave();
    },
  };
  const frames = setInterval(() => {
    player.onFrame();
    room.setPose({ head: { position: [0, 1.6, 0], rotation }, right: { position: player.hand, rotation } });
    room.update();
  }, 16);
  room.on('closed', (event) => {
    player.closed = event;
    clearInterval(frames);
  });
  return player;
}
