import type { Rules, World, WorldDefinition } from '../../../shared/index.ts';
import { type SimulateOptions, type Simulation, simulate, simulateRooms } from '../../../tools/simulator/index.ts';
import { SABOTAGE } from './sabotage.ts';
import type { Generated } from './world/generate.ts';

export type Checker =
  | 'one owner'
  | 'joints hold'
  | 'exactly once'
  | 'settles once'
  | 'nothing lost'
  | 'clients agree'
  | 'avatars'
  | 'asleep'
  | 'no harm'
  | 'nothing leaked'
  | 'no error'
  | 'in the level'
  | 'no passing'
  | 'sealed'
  | 'settings'
  | 'far away'
  | 'restart'
  | 'latency';
export type Fail = (checker: Checker, message: string) => void;

export interface Failure {
  readonly checker: Checker;
  readonly message: string;
  readonly atMs: number;
}

export interface TrialOptions {
  /** Multiplies the length of play. */
  readonly length?: number;
  /** Hears what happens, a line at a time. */
  readonly trace?: (line: string) => void;
  /** Only a failure whose message matches counts. */
  readonly only?: RegExp;
  /** Gives the room another world than the one that it is judged by. */
  readonly tamper?: (definition: WorldDefinition) => WorldDefinition;
}

/** One way of playing in a seed's world. It keeps the first failure, and counts of what happened. */
export class Trial {
  failure: Failure | null = null;
  readonly counts: Record<string, number> = {};
  readonly seed: number;
  readonly generated: Generated;
  /** What the room is given. */
  readonly world: World;
  readonly length: number;
  readonly #options: TrialOptions;
  #nowMs = (): number => 0;

  constructor(seed: number, generated: Generated, world: World, options: TrialOptions) {
    this.seed = seed;
    this.generated = generated;
    this.world = world;
    this.length = options.length ?? 1;
    this.#options = options;
  }

  readonly fail: Fail = (checker, message) => {
    if (this.#options.only?.test(message) !== false)
      this.failure ??= { checker, message, atMs: Math.round(this.#nowMs()) };
  };

  count(name: string): void {
    this.counts[name] = (this.counts[name] ?? 0) + 1;
  }

  trace(event: string, detail: unknown = ''): void {
    this.#options.trace?.(`${Math.round(this.#nowMs())} ${event} ${JSON.stringify(detail)}`);
  }

  /** Every room of the soak is opened here, so that any error in its log fails the seed. `annex` adds a second. */
  async inRoom<W extends World>(
    world: W,
    options: SimulateOptions<NoInfer<W>>,
    play: (sim: Simulation<W>) => Promise<void> | void,
    annex?: Rules,
  ): Promise<void> {
    // The same rules serve every world, and a room refuses one that could never run.
    const rules = options.rules && {
      ...options.rules,
      ...(!world.definition.playerBody?.hands && { onTouch: undefined }),
    };
    const given = { seed: this.seed, ...options, rules };
    const both = annex && (await simulateRooms({ room: { ...given, world }, annex: { world, rules: annex } }, given));
    const sim = both ? both.rooms.room : await simulate(world, given);
    const logs = (): Simulation['logs'] => [...sim.logs, ...(both?.rooms.annex.logs ?? [])];
    await this.watch(both ?? sim, logs, () => play(sim), !options.storage);
  }

  /** Fails the seed for an error in the play or in the logs, and frees the simulation. */
  async watch(
    sim: Pick<Simulation, 'nowMs' | 'dispose'>,
    logs: () => Simulation['logs'],
    play: () => Promise<void> | void,
    setsTime = true,
  ): Promise<void> {
    const outer = this.#nowMs;
    if (setsTime) this.#nowMs = () => sim.nowMs;
    const print = console.error;
    console.error = (entry) => entry?.error === SABOTAGE || print(entry);
    try {
      await play();
    } catch (error) {
      this.fail('no error', (error as Error).stack ?? String(error));
    }
    console.error = print;
    const error = logs().find(({ level, error }) => level === 'error' && error !== SABOTAGE);
    // An error is likely to be the cause of whatever else went wrong.
    if (error && !this.#options.only) this.failure = null;
    if (error) this.fail('no error', JSON.stringify(error));
    sim.dispose();
    if (!setsTime) this.#nowMs = outer;
  }
}
