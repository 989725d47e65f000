import type { Rules, World } from 'handhold';
import { type Simulation, simulateRooms } from 'handhold/testing';

/** A room whose transfers of players to `shut` fail after most of a second. */
export async function besideShutRoom<W extends World>(world: W, rules: Rules<W>): Promise<Simulation<W>> {
  const sim = await simulateRooms({
    here: { world, rules },
    shut: { world, rules: { canJoin: () => false } },
  } as never);
  sim.network.latencyMs = 400;
  return (sim.rooms as Record<string, unknown>).here as Simulation<W>;
}
