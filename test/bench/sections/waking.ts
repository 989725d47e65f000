// Waking from SQLite in real workerd, with and without a long history of visitors.
import { joinRoom } from '../../../client-sdk/index.ts';
import { departedKey } from '../../../worker/room/host/storage-format.ts';
import { startWorkerd } from '../../support/workerd.ts';
import { benchGame } from '../rooms/game.ts';
import { PLAYERS } from '../rooms/layout.ts';

const ACCOUNTS = 100_000;
const WARM_UPS = 5;
const WAKES = 41;
const ADMIN_SECRET = 'an-admin-secret-that-only-the-benchmark-uses';

export async function waking() {
  const { world } = benchGame({ players: PLAYERS });
  const server = await startWorkerd({
    config: 'test/workerd/game/wrangler.toml',
    main: 'test/bench/rooms/worker.ts',
    vars: { ADMIN_SECRET, PLAYERS },
  });
  async function admin(path: string, body?: object) {
    const response = await fetch(`${server.url}/admin/rooms/${path}`, {
      headers: { Authorization: `Bearer ${ADMIN_SECRET}` },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  try {
    const visitor = await joinRoom(world, server.roomUrl('model'));
    const model = await admin('model/export');
    visitor.leave();
    const { 'player:1': player, ...rows } = model.rows;
    await admin('none/import', { ...model, rows });
    rows.meta.nextPlayer = ACCOUNTS + 1;
    for (let number = 1; number <= ACCOUNTS; number++) {
      const row = { ...player, number, account: `user-${number}@example.com`, seated: false };
      rows[departedKey(row)] = row;
    }
    await admin('many/import', { ...model, rows });
    const kept = Object.keys((await admin('many/export')).rows).filter((key) => key.startsWith('departed:')).length;
    if (kept !== ACCOUNTS) throw new Error(`the room has ${kept} departed accounts`);

    const times = { none: [] as number[], many: [] as number[] };
    for (let wake = -WARM_UPS; wake < WAKES; wake++) {
      for (const name of ['none', 'many'] as const) {
        await admin(name);
        await server.evict(name);
        const startMs = performance.now();
        await admin(name);
        if (wake >= 0) times[name].push(performance.now() - startMs);
      }
    }
    const median = (values: number[]) => values.sort((a, b) => a - b)[WAKES >> 1];
    return { noneMs: median(times.none), manyMs: median(times.many) };
  } finally {
    await server.stop();
  }
}
