import { connect } from '../../client-sdk/connection.ts';
import type { Room } from '../../client-sdk/core/api.ts';
import { loadMechanics } from '../../client-sdk/core/mechanics/index.ts';
import type { WatchedRoom } from '../../client-sdk/core/watched-room.ts';
import type { Transport } from '../../client-sdk/transport.ts';
import { connectToWatch } from '../../client-sdk/watch.ts';
import type { World } from '../../shared/api/definition.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { ServerRoom } from '../../shared/api/server.ts';
import type { Tasks } from '../../shared/api/tasks.ts';
import { Host, type Surroundings } from '../../worker/local/host.ts';
import { loadRapier } from '../../worker/local/rapier.ts';
import type { Admission, LogEntry } from '../../worker/room/host/contract.ts';
import type { SimulateOptions, Simulation } from './api.ts';
import { seededRandom, VirtualClock } from './clock.ts';
import { SimulatedLink } from './link.ts';
import { Relays } from './relays.ts';
import { Runtime } from './runtime.ts';

const MAX_LOGS = 10_000;
const MAX_SETTLE_MS = 120_000;
const MAX_EVICTION_WAIT_MS = 15_000;
/** Enough turns of the microtask queue for a test's own `await`s to catch up between frames. */
const MICROTASK_TURNS = 6;

/** Starts a room on a virtual clock. */
export async function simulate<W extends World, T extends Tasks = Tasks>(
  world: W,
  options: SimulateOptions<NoInfer<W>, T> = {},
): Promise<Simulation<W>> {
  // An import takes real time, so none may happen once the virtual clock is running.
  await loadMechanics();
  const clock = new VirtualClock();
  const random = seededRandom(options.seed ?? 1);
  const rows = new Map(options.storage);
  const logs: LogEntry[] = [];
  const runtime = new Runtime(clock);
  const around: { -readonly [Part in keyof Surroundings]: Surroundings[Part] } = {
    world,
    rules: options.rules as Rules | undefined,
    tasks: options.tasks,
    env: options.env,
    roomName: options.roomName,
    rapier: await loadRapier(),
    rows,
    clock: runtime,
    timeOfDay: () => runtime.timeOfDay(),
    setAlarm: (delayMs, run) => runtime.setAlarm(delayMs, run),
    random,
    log(entry): void {
      logs.splice(0, logs.push(entry) - MAX_LOGS);
      if (entry.level === 'error') console.error(entry);
    },
    dispatch: (handler) => runtime.dispatch(handler),
    wakeRelay: (id) => relays.wake(id),
  };
  const host = new Host(around);
  const relays = new Relays({
    clock,
    room: host,
    totals: host.totals,
    random,
    world: () => around.world,
    log: around.log,
  });
  const crash = (): void => {
    host.evict();
    host.closeSockets(1006, '');
  };
  const clients = new Map<Room<W> | WatchedRoom<W>, { link: SimulatedLink; running: boolean }>();
  const frameMs = 1000 / (options.frameHz ?? 90);
  let frames = 0;
  host.start();

  async function advanceTo(timeMs: number): Promise<void> {
    host.flush();
    clock.advanceTo(timeMs);
    host.touch();
    for (let turn = 0; turn < MICROTASK_TURNS; turn++) await undefined;
  }

  async function frame(onFrame: ((nowMs: number) => void) | undefined): Promise<void> {
    await advanceTo(Math.max(clock.nowMs, ++frames * frameMs));
    onFrame?.(clock.nowMs);
    for (const [client, { running }] of clients) if (running) client.update();
  }

  async function settle<T>(promise: Promise<T>, onFrame?: (nowMs: number) => void): Promise<T> {
    let settled = false;
    const note = (): void => {
      settled = true;
    };
    promise.then(note, note);
    await undefined;
    for (const untilMs = clock.nowMs + MAX_SETTLE_MS; !settled; await frame(onFrame)) {
      if (clock.nowMs > untilMs) throw new Error(`settle: still pending after ${MAX_SETTLE_MS} simulated ms`);
    }
    return promise;
  }

  async function deploy(newWorld: World, newRules?: Rules<W>): Promise<void> {
    crash();
    for (const relay of relays.all) relay.crash();
    around.world = newWorld;
    if (newRules) around.rules = newRules as unknown as Rules;
  }

  function transportOver(link: SimulatedLink, admission: Admission): Transport {
    return {
      now: () => clock.nowMs,
      random,
      setTimer: (delayMs, run) => clock.at(clock.nowMs + delayMs, run),
      manySockets: true,
      dial: (_ticket, events) => link.dial(admission, events),
    };
  }

  async function addClient<Client extends Room<W> | WatchedRoom<W>>(
    link: SimulatedLink,
    joining: Promise<Client>,
  ): Promise<Client> {
    const client = await settle(joining);
    clients.set(client, { link, running: true });
    return client;
  }

  function entryOf(client: Room<W> | WatchedRoom<W>): { link: SimulatedLink; running: boolean } {
    const entry = clients.get(client);
    if (!entry) throw new TypeError("expected a client from this simulation's join() or watch()");
    return entry;
  }

  return {
    get nowMs(): number {
      return clock.nowMs;
    },
    get server(): ServerRoom<W> {
      return host.open() as unknown as ServerRoom<W>;
    },
    get asleep(): boolean {
      return host.asleep;
    },
    get storage(): ReadonlyMap<string, string> {
      host.flush();
      return rows;
    },
    logs,
    relays: relays.all,
    totals: host.totals,
    settle,
    call: (type, payload) => settle(host.call(type, payload)),
    async join({ clientChecks = true, ticket, world: clientWorld = around.world, ...rest } = {}): Promise<Room<W>> {
      const link = new SimulatedLink(clock, host, random, rest);
      const admission = { account: ticket?.account ?? null, name: null, data: ticket?.data ?? {} };
      return addClient(link, connect(clientWorld as W, transportOver(link, admission), rest, { checks: clientChecks }));
    },
    async watch({ world: clientWorld = around.world, ...rest } = {}): Promise<WatchedRoom<W>> {
      const link = new SimulatedLink(clock, options.relays ? relays : host, random, rest);
      const admission = { account: null, name: null, data: {}, spectator: true };
      return addClient(link, connectToWatch(clientWorld as W, transportOver(link, admission), rest));
    },
    async run(durationMs, onFrame): Promise<void> {
      const untilMs = clock.nowMs + durationMs;
      while ((frames + 1) * frameMs <= untilMs + 1e-6) await frame(onFrame);
      await advanceTo(Math.max(clock.nowMs, untilMs));
    },
    link: (client) => entryOf(client).link,
    setFrames(client, running): void {
      entryOf(client).running = running;
    },
    async evict(): Promise<void> {
      for (const untilMs = clock.nowMs + MAX_EVICTION_WAIT_MS; !host.asleep && clock.nowMs < untilMs; )
        await frame(undefined);
      const forced = !host.asleep;
      host.evict();
      // The platform never leaves clients connected to a room that it stopped in mid-tick, so they are told at once.
      if (forced) host.start();
    },
    async crash(): Promise<void> {
      crash();
    },
    ...{ deploy },
    stallServer: (durationMs) => runtime.stall(durationMs),
    jumpClock(byMs): void {
      runtime.epochMs += byMs;
      host.clockJumped();
    },
    dispose: crash,
  };
}
