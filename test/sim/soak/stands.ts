import { JoinError, type WatchedRoom } from '../../../client-sdk/index.ts';
import { DEAD_CONNECTION_MS } from '../../../shared/world/limits.ts';
import type { Simulation } from '../../../tools/simulator/index.ts';
import { differences } from './agreement.ts';
import { Dice } from './dice.ts';
import type { Yard } from './game.ts';
import type { Fail } from './trial.ts';
import type { Wiretap } from './wiretap.ts';

const MOST = 3;

/** Spectators who come and go, and the faults of their links and relays. Three seeds in four have relays. */
export class Stands {
  readonly relays: boolean;
  readonly #dice: Dice;
  readonly #fail: Fail;
  readonly #counts: Record<string, number>;
  readonly #wiretap: Wiretap;
  #watchers: WatchedRoom<Yard>[] = [];

  constructor(seed: number, fail: Fail, counts: Record<string, number>, wiretap: Wiretap) {
    this.relays = seed % 4 !== 0;
    this.#dice = new Dice(seed);
    this.#fail = fail;
    this.#counts = counts;
    this.#wiretap = wiretap;
  }

  get areConnected(): boolean {
    return this.#watchers.every(({ status }) => status !== 'reconnecting');
  }

  /** Returns the fault's name, and how long it may trouble anyone. */
  async injure(sim: Simulation<Yard>, world: Yard): Promise<[string, number]> {
    const dice = this.#dice;
    this.#watchers = this.#watchers.filter(({ status }) => status !== 'closed');
    const watcher = dice.pick(this.#watchers);
    const [relay] = sim.relays;
    const durationMs = dice.between(0, dice.pick([300, 2000, 18_000]));
    const faults = {
      watch: () => this.#watch(sim, world),
      stopWatching: () => watcher.leave(),
      spectatorStall: () => sim.link(watcher).stall(durationMs),
      spectatorCut: () => sim.link(watcher).cut(durationMs),
      spectatorNarrowLink: () => {
        sim.link(watcher).downBytesPerSecond = dice.pick([400, 1000, Infinity]);
      },
      relayCrash: () => relay.crash(),
      relayEviction: () => relay.evict(),
      relayCut: () => relay.link.cut(durationMs),
      relayStall: () => relay.link.stall(durationMs, dice.pick(['up', 'down', undefined])),
    };
    const possible = Object.keys(faults).filter((name) => relay || !name.startsWith('relay'));
    const fault = !watcher || dice.chance(1 - this.#watchers.length / MOST) ? 'watch' : dice.pick(possible);
    this.#counts[fault] = (this.#counts[fault] ?? 0) + 1;
    await faults[fault]();
    return [fault, /Cut|Stall/.test(fault) ? durationMs + DEAD_CONNECTION_MS : 0];
  }

  /** For a room at rest. One more comes now, so that a relay's own copy of the room is checked too. */
  async checkEnd(sim: Simulation<Yard>, world: Yard): Promise<void> {
    if (!(await this.#watch(sim, world))) this.#fail('no harm', 'a spectator could not reach a room at rest');
    await sim.run(500);
    for (const watcher of this.#watchers.filter(({ status }) => status !== 'closed')) {
      this.#wiretap.checkClient(watcher, sim.server);
      const found = differences(watcher, sim.server);
      if (found.length > 0) this.#fail('clients agree', `for a spectator, ${found.join('; ')}`);
      this.#counts['spectator checked'] = (this.#counts['spectator checked'] ?? 0) + 1;
    }
  }

  /** False if the room was out of reach, as it is while its relay's link is cut. */
  async #watch(sim: Simulation<Yard>, world: Yard): Promise<boolean> {
    const link = { latencyMs: this.#dice.pick([0, 50, 120]), jitterMs: this.#dice.pick([0, 40]) };
    try {
      const watcher = await sim.watch({ ...link, world, tap: this.#wiretap.spectatorTap });
      watcher.on('closed', ({ reason, message }) => {
        const outdated = reason === 'ClientOutOfDate' || reason === 'WorldMismatch';
        if (reason !== 'Left' && !outdated) this.#fail('no harm', `a spectator was closed: ${reason}: ${message}`);
      });
      this.#watchers.push(watcher);
      return true;
    } catch (error) {
      if (error instanceof JoinError && error.reason === 'Unreachable') return false;
      throw error;
    }
  }
}
