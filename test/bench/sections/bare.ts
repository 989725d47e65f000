import { once } from 'node:events';
import { PLAYERS, TICK_HZ } from '../rooms/layout.ts';
import { overloadOf, play } from '../rooms/watch.ts';
import { startHandhold } from '../rooms/workerd.ts';

/** A Handhold client sends on its last frame before a tick, which begins about this long after the one before. */
const SEND_AFTER_MS = 18;
/** For a run with no Handhold side to copy. */
const USUAL = { bytesUp: 240, bytesDown: 7050 };

/** One run of a Durable Object that does nothing but carry as many messages and bytes as a run of Handhold's did. */
export async function runBare({ seconds }, { bytesUp, bytesDown } = USUAL) {
  const server = await startHandhold(PLAYERS, { main: 'bare-worker.ts' });
  const url = server.roomUrl(`bare?bytes=${Math.round(bytesDown / TICK_HZ)}`);
  const pose = new Uint8Array(Math.round(bytesUp / TICK_HZ));
  const bots = [];
  try {
    while (bots.length < PLAYERS) {
      const socket = new WebSocket(url);
      socket.binaryType = 'arraybuffer';
      const dueMs: number[] = [];
      socket.addEventListener('message', () => dueMs.push(performance.now() + SEND_AFTER_MS));
      await once(socket, 'open', { signal: AbortSignal.timeout(10_000) });
      function frame() {
        for (; dueMs[0] <= performance.now(); dueMs.shift()) socket.send(pose);
      }
      bots.push({ socket, frame });
    }
    const { rooms: _, ...totals } = await play(bots, [], server.pid, seconds);
    return totals;
  } finally {
    for (const { socket } of bots) socket.close();
    await server.stop();
  }
}

export function bareFaultsOf(run): string[] {
  const hz = run.messagesIn / PLAYERS;
  return [
    ...(Math.abs(hz - TICK_HZ) <= 1 ? [] : [`it took ${hz.toFixed(1)} messages a second from each`]),
    ...overloadOf(run),
  ];
}
