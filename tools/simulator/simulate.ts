import { connect } from '../../client-sdk/connection.ts';
import type { JoinOptions, Room } from '../../client-sdk/core/api.ts';
import type { WatchedRoom } from '../../client-sdk/core/watched-room.ts';
import type { Replay } from '../../client-sdk/replay/api.ts';
import { openReplay } from '../../client-sdk/replay/replay.ts';
import { letGoAsBefore } from '../../client-sdk/transfer.ts';
import { JoinError, type Transport } from '../../client-sdk/transport.ts';
import { connectToWatch } from '../../client-sdk/watch.ts';
import type { World } from '../../shared/api/definition.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { ServerRoom } from '../../shared/api/server.ts';
import type { Tasks } from '../../shared/api/tasks.ts';
import { Host, type Surroundings } from '../../worker/local/host.ts';
import type { Admission, LogEntry } from '../../worker/room/host/contract.ts';
import type { Post } from '../../worker/room/host/post.ts';
import { Recordings } from '../../worker/room/host/recordings.ts';
import type { SimulatedJoinOptions, SimulateOptions, Simulation } from './api.ts';
import { FaultyBucket } from './bucket.ts';
import { seededRandom } from './clock.ts';
import { SimulatedLink } from './link.ts';
import { Relays } from './relays.ts';
import { Runtime } from './runtime.ts';
import { type Client, Stage } from './stage.ts';

const MAX_LOGS = 10_000;
const MAX_EVICTION_WAIT_MS = 15_000;
const GUEST: Admission = { account: null, name: null, data: {} };

/** For Handhold's own tests, which look at a room as an administrator does. */
export const hosts: WeakMap<object, Host> = new WeakMap();

/** By a simulation's `storage`: what else of its room outlasts a deploy. */
const deployed = new WeakMap<object, { name: string; host: Host; bucket: FaultyBucket }>();

/** How one of several rooms reaches the others. */
export interface Neighbours {
  readonly post: Post;
  hostOf(name: string): Host | undefined;
}

/** Starts a room on a virtual clock. */
export async function simulate<W extends World, T extends Tasks = Tasks>(
  world: W,
  options: SimulateOptions<NoInfer<W>, T> = {},
): Promise<Simulation<W>> {
  return addRoom(await Stage.open(options), world, options).simulation;
}

/** @internal Left out of the declarations, which would otherwise lead to Rapier's. */
export function addRoom<W extends World, T extends Tasks>(
  stage: Stage,
  world: W,
  options: SimulateOptions<W, T>,
  neighbours?: Neighbours,
): { simulation: Simulation<W>; host: Host } {
  const { clock, random, settle, run } = stage;
  const rows = new Map(options.storage);
  const logs: LogEntry[] = [];
  const runtime = new Runtime(clock);
  const bucket = new FaultyBucket(clock);
  const name = options.roomName ?? 'room';
  const recordings = new Recordings(bucket, name);
  const source = options.storage && deployed.get(options.storage);
  const before = source?.name === name ? source : undefined;
  for (const [key, bytes] of before?.bucket.objects ?? []) bucket.objects.set(key, bytes);
  const around: { -readonly [Part in keyof Surroundings]: Surroundings[Part] } = {
    world,
    rules: options.rules as Rules | undefined,
    tasks: options.tasks,
    env: options.env,
    roomName: options.roomName,
    rapier: stage.rapier,
    post: neighbours?.post,
    rows,
    bucket,
    clock: runtime,
    timeOfDay: () => runtime.timeOfDay(),
    setAlarm: (delayMs, ring) => runtime.setAlarm(delayMs, ring),
    // The same seed would give a new recording the id of an old one.
    random: bucket.objects.size > 0 ? seededRandom(Math.floor(random() * 2 ** 31) + bucket.objects.size) : random,
    log(entry): void {
      logs.splice(0, logs.push(entry) - MAX_LOGS);
      if (entry.level === 'error') console.error(entry);
    },
    dispatch: (handler) => runtime.dispatch(handler),
    wakeRelay: (id) => relays.wake(id),
  };
  const host = new Host(around);
  host.recordingState = before?.host.recordingState;
  deployed.set(rows, { name, host, bucket });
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
  stage.hosts.push(host);
  host.start();

  async function deploy(newWorld: World, newRules?: Rules<W>): Promise<void> {
    crash();
    for (const relay of relays.all) relay.crash();
    around.world = newWorld;
    if (newRules) around.rules = newRules as unknown as Rules;
  }

  async function uploaded(): Promise<void> {
    for (
      const untilMs = clock.nowMs + MAX_EVICTION_WAIT_MS;
      host.isUploading && !bucket.down && clock.nowMs < untilMs;
    )
      await stage.frame();
  }

  function transportOver(link: SimulatedLink, admission: Admission): Transport {
    return {
      now: () => clock.nowMs,
      random,
      setTimer: (delayMs, ring) => clock.at(clock.nowMs + delayMs, ring),
      manySockets: true,
      dial: (_ticket, events) => link.dial(admission, events),
    };
  }

  function addClient<Joined extends Client>(link: SimulatedLink, client: Joined): Joined {
    stage.clients.set(client, { link, running: true });
    return client;
  }

  function play<Played extends World>(
    link: SimulatedLink,
    admission: Admission,
    played: Played,
    given: JoinOptions & Pick<SimulatedJoinOptions, 'clientChecks'>,
  ): Promise<Room<Played>> {
    const transport = transportOver(link, admission);
    transport.follow = async ([farName, resumeToken], next, changes): Promise<Room> => {
      const far = neighbours?.hostOf(farName);
      if (!far) throw new JoinError('NotFound', `this simulation has no room called ${farName}`);
      const onward = link.towards(far);
      const kept = { ...given, signal: undefined, ...changes, resumeToken };
      for (;;) {
        try {
          const there = await play(onward, { ...GUEST, needsPass: true }, next, kept);
          letGoAsBefore(await joining, there);
          return addClient(onward, there);
        } catch (error) {
          if (!(error instanceof JoinError && error.reason === 'Unreachable')) throw error;
        }
      }
    };
    const joining = connect(played, transport, given, { checks: given.clientChecks ?? true });
    return joining;
  }

  const simulation: Simulation<W> = {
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
    run,
    call: (type, payload) => settle(host.call(type, payload)),
    async join({ ticket, address, world: clientWorld = around.world, ...rest } = {}): Promise<Room<W>> {
      const link = new SimulatedLink(clock, host, random, rest);
      const admission = { account: ticket?.account ?? null, name: null, data: ticket?.data ?? {}, address };
      return addClient(link, await settle(play(link, admission, clientWorld as W, rest)));
    },
    async watch({ world: clientWorld = around.world, ...rest } = {}): Promise<WatchedRoom<W>> {
      const link = new SimulatedLink(clock, options.relays && !rest.direct ? relays : host, random, rest);
      const transport = transportOver(link, { ...GUEST, spectator: true });
      return addClient(link, await settle(connectToWatch(clientWorld as W, transport, rest)));
    },
    bucket,
    async replay(id): Promise<Replay<W>> {
      await uploaded();
      const replay = await openReplay(recordings.source(id), () => clock.nowMs, around.world as W);
      stage.replays.add(replay);
      return replay;
    },
    recordings: () => uploaded().then(() => recordings.list(runtime.timeOfDay())),
    link: (client) => stage.entryOf(client).link,
    setFrames(client, running): void {
      stage.entryOf(client).running = running;
    },
    async evict(): Promise<void> {
      const isBusy = (): boolean => !host.asleep || host.isUploading;
      for (const untilMs = clock.nowMs + MAX_EVICTION_WAIT_MS; isBusy() && clock.nowMs < untilMs; ) await stage.frame();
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
  hosts.set(simulation, host);
  return { simulation, host };
}
