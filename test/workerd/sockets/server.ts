import { expect } from 'vitest';
import { startWorkerd } from '../../support/workerd.ts';
import { eventually, play } from '../game/player.ts';
import { openLine } from './line.ts';

const ADMIN_SECRET = 'x'.repeat(32);

/** The test game in a workerd process of its own, reached over real sockets. */
export async function startGame(vars = {}) {
  const server = await startWorkerd({ config: 'test/workerd/game/wrangler.toml', vars: { ADMIN_SECRET, ...vars } });
  const cleanUps: (() => void)[] = [];
  const inspect = async (room: string) =>
    (await fetch(`${server.url}/admin/rooms/${room}`, { headers: { Authorization: `Bearer ${ADMIN_SECRET}` } })).json();
  return {
    ...server,
    inspect,
    asleep: (room: string) => eventually(async () => expect((await inspect(room)).asleep).toBe(true)),
    /** The events that a room has logged. */
    events: (room: string) =>
      server.logs.filter((line) => line.includes(`"room":"${room}"`)).map((line) => JSON.parse(line).event),
    async join(room: string, via: { roomUrl(name: string): string } = server, options = {}) {
      const player = await play(via.roomUrl(room), options);
      cleanUps.push(player.leave);
      return player;
    },
    async line() {
      const line = await openLine(server.url);
      cleanUps.push(line.close);
      return line;
    },
    async stop() {
      for (const cleanUp of cleanUps) cleanUp();
      await server.stop();
    },
  };
}
