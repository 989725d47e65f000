import { describe } from 'vitest';
import { rules, world } from '../../conformance/game.ts';
import { conformance } from '../../conformance/suite.ts';
import { start } from '../support.ts';

const PATIENCE_MS = 10_000;

describe('the simulator conforms', () => {
  conformance(async () => {
    const sim = await start(world, { rules });
    return {
      join: () => sim.join({ latencyMs: 40, jitterMs: 15 }),
      settle: (promise) => sim.settle(promise),
      async until(check) {
        for (const endMs = sim.nowMs + PATIENCE_MS; sim.nowMs < endMs; await sim.run(25)) {
          try {
            return check();
          } catch {
            // The last try, below, reports it.
          }
        }
        check();
      },
    };
  });
});
