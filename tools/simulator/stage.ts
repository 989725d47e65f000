import type { Room } from '../../client-sdk/core/api.ts';
import { loadMechanics } from '../../client-sdk/core/mechanics/index.ts';
import type { WatchedRoom } from '../../client-sdk/core/watched-room.ts';
import type { Host } from '../../worker/local/host.ts';
import { loadRapier } from '../../worker/local/rapier.ts';
import type { Rapier } from '../../worker/physics/rapier.ts';
import type { SimulateRoomsOptions } from './api.ts';
import { seededRandom, VirtualClock } from './clock.ts';
import type { SimulatedLink } from './link.ts';

const MAX_SETTLE_MS = 120_000;
/** Enough turns of the microtask queue for a test's own `await`s to catch up between frames. */
const MICROTASK_TURNS = 6;

type OnFrame = ((nowMs: number) => void) | undefined;
export type Client = Pick<Room | WatchedRoom, 'update'>;

/** What all the rooms of one simulation share: the clock, the frames and the clients. */
export class Stage {
  readonly clock = new VirtualClock();
  readonly hosts: Host[] = [];
  readonly clients = new Map<Client, { readonly link: SimulatedLink; running: boolean }>();
  readonly replays = new Set<Client>();
  readonly random: () => number;
  readonly rapier: Rapier;
  readonly #frameMs: number;
  #frames = 0;

  static async open(options: SimulateRoomsOptions): Promise<Stage> {
    // An import takes real time, so none may happen once the virtual clock is running.
    await loadMechanics();
    return new Stage(await loadRapier(), options);
  }

  constructor(rapier: Rapier, { seed = 1, frameHz = 90 }: SimulateRoomsOptions) {
    this.rapier = rapier;
    this.random = seededRandom(seed);
    this.#frameMs = 1000 / frameHz;
  }

  async frame(onFrame?: OnFrame): Promise<void> {
    const { clock } = this;
    await this.#advanceTo(Math.max(clock.nowMs, ++this.#frames * this.#frameMs));
    onFrame?.(clock.nowMs);
    for (const [client, { running }] of this.clients) if (running) client.update();
    for (const replay of this.replays) replay.update();
  }

  readonly run = async (durationMs: number, onFrame?: OnFrame): Promise<void> => {
    const untilMs = this.clock.nowMs + durationMs;
    while ((this.#frames + 1) * this.#frameMs <= untilMs + 1e-6) await this.frame(onFrame);
    await this.#advanceTo(Math.max(this.clock.nowMs, untilMs));
  };

  readonly settle = async <T>(promise: Promise<T>, onFrame?: OnFrame): Promise<T> => {
    const { clock } = this;
    let settled = false;
    const note = (): void => {
      settled = true;
    };
    promise.then(note, note);
    await undefined;
    for (const untilMs = clock.nowMs + MAX_SETTLE_MS; !settled; await this.frame(onFrame)) {
      if (clock.nowMs > untilMs) throw new Error(`settle: still pending after ${MAX_SETTLE_MS} simulated ms`);
    }
    return promise;
  };

  entryOf(client: Client): { readonly link: SimulatedLink; running: boolean } {
    const entry = this.clients.get(client);
    if (!entry) throw new TypeError("expected a client from this simulation's join() or watch()");
    return entry;
  }

  async #advanceTo(timeMs: number): Promise<void> {
    for (const host of this.hosts) host.flush();
    this.clock.advanceTo(timeMs);
    for (const host of this.hosts) host.touch();
    for (let turn = 0; turn < MICROTASK_TURNS; turn++) await undefined;
  }
}
