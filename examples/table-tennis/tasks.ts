import type { D1Database } from '@cloudflare/workers-types';
import type { TaskContext } from 'handhold';
import type { Leader } from './world.ts';

type Context = TaskContext<{ DB: D1Database }>;

export async function readLeaders(db: D1Database): Promise<Leader[]> {
  const top = 'SELECT winner AS name, COUNT(*) AS wins FROM matches GROUP BY winner ORDER BY wins DESC, name LIMIT 5';
  return (await db.prepare(top).all<Leader>()).results;
}

export const tasks = {
  async recordMatch({ winner, loser }: { winner: string; loser: string }, { id, env }: Context) {
    // A task may run twice. Its id is the row's key, so the second run adds nothing.
    await env.DB.prepare('INSERT OR IGNORE INTO matches VALUES (?, ?, ?)').bind(id, winner, loser).run();
    return null;
  },
};
