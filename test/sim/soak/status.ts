import { isDeepStrictEqual } from 'node:util';
import type { Room } from '../../../client-sdk/index.ts';
import type { Simulation } from '../../../tools/simulator/index.ts';
import { hosts } from '../../../tools/simulator/simulate.ts';
import type { RoomStatus } from '../../../worker/room/host/status.ts';
import type { Yard } from './game.ts';
import type { Trial } from './trial.ts';

/** Reads the status as an administrator would, at any time. That must leave the room as it was. */
export function glance(sim: Simulation<Yard>, trial: Trial): RoomStatus | null {
  const host = hosts.get(sim)!;
  const before = [sim.asleep, { ...sim.totals }];
  const status = host.status();
  if (!status) return null;
  trial.count('status read');
  if (!isDeepStrictEqual([[sim.asleep, sim.totals], host.status()], [before, status]))
    trial.fail('no harm', 'reading the status changed the room');
  const text = JSON.stringify(status, (key, value) => {
    if (typeof value === 'number' && !Number.isFinite(value)) trial.fail('no error', `the status has ${key}: ${value}`);
    return value;
  });
  if (text.includes('~~')) trial.fail('nothing leaked', 'the status has a private value');
  return status;
}

/** For a room at rest: the status says what its storage and its clients do. */
export function checkStatus(sim: Simulation<Yard>, clients: readonly Room<Yard>[], trial: Trial): void {
  const { players, claimed, timers, tasks } = glance(sim, trial)!;
  const compare = (what: string, shown: unknown, real: unknown): void => {
    if (!isDeepStrictEqual(shown, real))
      trial.fail('clients agree', `the status has ${what} ${JSON.stringify(shown)}, not ${JSON.stringify(real)}`);
  };
  const stored = (prefix: string): number => [...sim.storage.keys()].filter((key) => key.startsWith(prefix)).length;
  compare('timers and tasks', [timers.total, tasks.total], [stored('timer:'), stored('task:')]);
  const linked = players.flatMap(({ id, link }) => (link ? id : []));
  compare('links to', linked.sort(), clients.map(({ me }) => me.id).sort());
  const held = [...sim.server.objects.values()].flatMap(({ id, heldBy }) => (heldBy ? `${id} ${heldBy}` : []));
  compare('grips', claimed.flatMap(({ id, heldBy }) => (heldBy ? `${id} ${heldBy}` : [])).sort(), held.sort());
}
