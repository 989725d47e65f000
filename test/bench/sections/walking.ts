// NPCs that walk, in real workerd.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cpuSeconds } from '../rooms/cpu.ts';
import { benchGame } from '../rooms/game.ts';
import { TICK_HZ } from '../rooms/layout.ts';
import { startHandhold } from '../rooms/workerd.ts';

const WARM_UP_TICKS = 600;
const LEVEL = { rooms: 10, count: 10, triangles: 200_000 };

async function inWorkerd<Result>(inspect: boolean, measure: (post, server) => Promise<Result>) {
  const server = await startHandhold(2, { inspect, main: 'walking-worker.ts' });
  async function post(path: string, body: unknown) {
    const response = await fetch(`http://${server.roomUrl('').host}/walking/${path}`, {
      method: 'POST',
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }
  try {
    return await measure(post, server);
  } finally {
    await server.stop();
  }
}

export async function walking({ seconds, levelFile }) {
  const ticks = 4 * seconds * TICK_HZ;
  const times = await inWorkerd(false, async (post, { pid }) => {
    async function tickMs(count: number, isOurs: boolean) {
      await post('hall', { count, isOurs });
      const arrived = await post('ticks', WARM_UP_TICKS);
      const before = cpuSeconds(pid);
      if ((await post('ticks', ticks)) === arrived) throw new Error(`none of ${count} arrived`);
      return (1000 * (cpuSeconds(pid) - before)) / ticks;
    }
    const both = async (count: number) => ({ ourMs: await tickMs(count, true), navcatMs: await tickMs(count, false) });
    return { many: await both(100), few: await both(30) };
  });
  const { shape } = benchGame({ objects: 0, triangles: LEVEL.triangles }).world.definition.kinds.floor;
  const level = levelFile
    ? (await import(pathToFileURL(resolve(levelFile)).href)).level
    : { kinds: { floor: { shape } }, objects: { floor: { kind: 'floor', position: [0, 0, 0] } } };
  const bytes = await inWorkerd(true, async (post, server) => {
    await post('level', { ...LEVEL, level });
    await post('ticks', ticks / 2);
    return server.memoryBytes({ collect: true });
  });
  return { ...times, bytes };
}
