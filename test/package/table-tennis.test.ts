import { DatabaseSync } from 'node:sqlite';
import { expect, test, vi } from 'vitest';
import '../../examples/table-tennis/game.test.ts';
import { readLeaders, tasks } from '../../examples/table-tennis/tasks.ts';
import { read } from './project.ts';

// The game's own tests, imported above, are written for Node's runner, as those of a new game are.
vi.mock('node:test', () => import('vitest'));

test('its queries fit its migration, and count a match once if its task runs twice', async () => {
  const sqlite = new DatabaseSync(':memory:');
  sqlite.exec(read('examples/table-tennis/migrations/0001_matches.sql'));
  const prepare = (sql) => ({
    bind: (...values) => ({ run: async () => sqlite.prepare(sql).run(...values) }),
    all: async () => ({ results: sqlite.prepare(sql).all() }),
  });
  const record = (id, winner) => tasks.recordMatch({ winner, loser: 'Cy' }, { id, env: { DB: { prepare } } } as never);

  for (const [id, winner] of [
    ['1', 'Ann'],
    ['1', 'Ann'],
    ['2', "O'Neil"],
    ['3', "O'Neil"],
  ])
    await record(id, winner);

  expect(await readLeaders({ prepare } as never)).toEqual([
    { name: "O'Neil", wins: 2 },
    { name: 'Ann', wins: 1 },
  ]);
});
