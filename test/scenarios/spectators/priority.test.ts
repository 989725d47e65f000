import { expect, it } from 'vitest';
import { Actor, at, enter, start } from '../support.ts';
import { theatre } from './theatre.ts';

async function rates(actors: Actor<ReturnType<typeof theatre>>[]) {
  const [{ sim }] = actors;
  const wave = (nowMs: number) => {
    for (const actor of actors) actor.pose({ right: at([0.25, 1.2 + 0.1 * Math.sin(nowMs / 200), -0.2]) });
  };
  await sim.run(300, wave);
  const before = actors.map(({ link }) => link.messagesUp);
  await sim.run(2000, wave);
  return actors.map(({ link }, i) => (link.messagesUp - before[i]) / 2);
}

it('samples one player with high priority at the full rate among 100, within the budget', async () => {
  const sim = await start(theatre({ maxPlayers: 100 }), { frameHz: 45 });
  const actors = [];
  for (let i = 0; i < 100; i++) actors.push(new Actor(sim, await sim.join()));
  actors[7].onServer.setPriority('high');
  const all = await rates(actors);
  expect(all[7]).toBeGreaterThanOrEqual(29.5);
  expect(Math.max(...all.toSpliced(7, 1))).toBeLessThan(10);
  expect(all.reduce((sum, hz) => sum + hz)).toBeLessThan(1000);
});

it('slows those with high priority too if the budget cannot carry them all', async () => {
  const sim = await start(theatre({ messageBudget: 100 }));
  const actors = [];
  for (let i = 0; i < 6; i++) actors.push(await enter(sim));
  for (const actor of actors.slice(1)) actor.onServer.setPriority('high');
  const all = await rates(actors);
  expect(all.reduce((sum, hz) => sum + hz)).toBeLessThan(100);
  expect(Math.min(...all.slice(1))).toBeGreaterThan(2 * all[0]);
});

it('keeps a priority through a restart, and refuses one that it does not know', async () => {
  const sim = await start(theatre());
  const teacher = await enter(sim);
  expect(teacher.onServer.priority).toBe('normal');
  expect(() => teacher.onServer.setPriority('top' as never)).toThrow(/priority.*high/);
  teacher.onServer.setPriority('high');
  await sim.crash();
  await sim.run(1000);
  expect(teacher.onServer.priority).toBe('high');
});
