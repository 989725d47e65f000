import { connect } from '../../client-sdk/connection.ts';
import type { Room } from '../../client-sdk/core/api.ts';
import { followVisibility, realTime } from '../../client-sdk/page.ts';
import type { Replay } from '../../client-sdk/replay/api.ts';
import type { Socket, SocketEvents } from '../../client-sdk/transport.ts';
import type { World } from '../../shared/api/definition.ts';
import type { RecordingInfo } from '../../shared/api/recordings.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { ServerRoom } from '../../shared/api/server.ts';
import type { Tasks, TasksLike } from '../../shared/api/tasks.ts';
import { type Channel, checkChannel } from '../../shared/wire/channel.ts';
import { closeText } from '../../shared/wire/close-text.ts';
import { completeForRoom } from '../../shared/world/define.ts';
import type { Data, Json } from '../../shared/world/json.ts';
import { MemoryBucket } from '../../worker/local/bucket.ts';
import { serveGuest } from '../../worker/local/guests.ts';
import { Host, type RowStore } from '../../worker/local/host.ts';
import { loadRapier } from '../../worker/local/rapier.ts';
import { forgivingRows } from '../../worker/local/rows.ts';
import type { LogEntry } from '../../worker/room/host/contract.ts';
import { Recordings } from '../../worker/room/host/recordings.ts';

/** The same each time, so that the hosting player is the same one in a room that is opened again. */
const HOST_ACCOUNT = 'host';

/** How to run a room here. */
export interface HostOptions<W extends World, T extends Tasks = Tasks> {
  readonly rules?: Rules<W, T>;
  /** They run here, so their code is in this page. */
  readonly tasks?: NoInfer<TasksLike<T>>;
  /** What tasks get as `env`. */
  readonly env?: unknown;
  /** What rules read as `room.name`. Default `room`. */
  readonly roomName?: string;
  /** The hosting player's name. */
  readonly name?: string;
  /** Where the room keeps its rows, as key and JSON text. Pass the same one again to carry on. Default: a new `Map`. */
  readonly storage?: RowStore;
  /** Default: warnings and errors go to the console. */
  readonly log?: (entry: LogEntry) => void;
}

/** A joined room that also runs here. `leave()` ends it for the guests too. */
export interface LocalRoom<W extends World = World> extends Room<W> {
  /** The API that rules receive. Changes made through it are sent at once. */
  readonly server: ServerRoom<W>;
  /** What `callRoom` does. */
  call(type: string, payload?: unknown): Promise<Json>;
  /** The room's recordings, the newest first. They are in memory, and can be played after `leave()` too. */
  recordings(): Promise<RecordingInfo[]>;
  /** What `replayRoom` does. To keep a recording, save the replay's `file()`. */
  replay(id: string): Promise<Replay<W>>;
  /** Ends it first if it is being made. False if there is no such recording. */
  deleteRecording(id: string): Promise<boolean>;
  /**
   * Admits a guest, who passes the channel's other end to `joinRoom`, or as a `spectator` to `watchRoom`. `ticket` is
   * what the game vouches for.
   */
  accept(
    channel: Channel,
    ticket?: { readonly account?: string; readonly data?: Data; readonly spectator?: boolean },
  ): void;
}

/** Runs a room, with its rules and physics, in this page or process, and joins it. */
export async function hostRoom<W extends World, T extends Tasks = Tasks>(
  world: W,
  options: HostOptions<NoInfer<W>, T> = {},
): Promise<LocalRoom<W>> {
  // Before the hosting player's client reads it, so that a mistake gets its own error.
  completeForRoom(world);
  const log = options.log ?? ((entry) => entry.level !== 'info' && console[entry.level](entry));
  const rows = forgivingRows(options.storage ?? new Map<string, string>(), log);
  const bucket = new MemoryBucket();
  const host = new Host({
    bucket,
    closesWithHost: true,
    world,
    rules: options.rules as Rules | undefined,
    tasks: options.tasks,
    env: options.env,
    roomName: options.roomName,
    rapier: await loadRapier(),
    rows,
    clock: { now: () => Date.now(), setTimer },
    timeOfDay: () => Date.now(),
    setAlarm: setTimer,
    random: () => (crypto.getRandomValues(new Uint32Array(1))[0] as number) / 2 ** 32,
    log,
    dispatch: (handler) => handler(),
  });
  const guests = new Map<Channel, () => void>();
  const stop = (): void => {
    void host.stop(closeText('HostLeft', 'the host has left'));
    for (const stopGuest of guests.values()) stopGuest();
    rows.retry();
  };
  const room = await connect(
    world,
    { ...realTime, dial: (_ticket, events) => dialDirectly(host, events) },
    options,
  ).catch((error) => {
    stop();
    throw error;
  });
  followVisibility(room as Pick<Room, 'hidden' | 'on'>);
  // After the room has heard the player's own goodbye.
  room.on('closed', () => queueMicrotask(stop));

  const checkOpen = (): void => {
    if (room.status === 'closed') throw new Error('this local room has been left');
  };
  const accept: LocalRoom['accept'] = (channel, ticket) => {
    checkOpen();
    checkChannel(channel, 'accept');
    if (guests.has(channel)) throw new Error('accept: this channel has already been accepted');
    if (ticket?.account === HOST_ACCOUNT)
      throw new Error(`accept: the account "${HOST_ACCOUNT}" is the hosting player's`);
    const admission = {
      account: ticket?.account ?? null,
      name: null,
      data: ticket?.data ?? {},
      spectator: !!ticket?.spectator,
    };
    guests.set(
      channel,
      serveGuest(host, channel, admission, () => guests.delete(channel)),
    );
  };
  const call: LocalRoom['call'] = async (type, payload) => {
    checkOpen();
    return host.call(type, payload);
  };
  const stored = new Recordings(bucket, options.roomName ?? 'room');
  /** A write to memory takes only microtasks, so all of them are over by the next task. */
  const uploaded = (): Promise<void> => new Promise((resolve) => setTimer(0, resolve));
  const recorded: Pick<LocalRoom<W>, 'recordings' | 'replay' | 'deleteRecording'> = {
    recordings: () => uploaded().then(() => stored.list(Date.now())),
    async replay(id): Promise<Replay<W>> {
      const [{ openReplay }] = await Promise.all([import('../../client-sdk/replay/replay.ts'), uploaded()]);
      return openReplay(stored.source(id), realTime.now, world);
    },
    async deleteRecording(id): Promise<boolean> {
      if (room.status !== 'closed') host.discardRecording(id);
      await uploaded();
      return stored.delete(id);
    },
  };
  const { update: draw } = room;
  const update = (): void => {
    host.touch();
    host.flush();
    draw();
  };
  return Object.defineProperty(Object.assign(room, { accept, call, update }, recorded), 'server', {
    get(): ServerRoom {
      checkOpen();
      queueMicrotask(() => host.flush());
      return host.open();
    },
  }) as LocalRoom<W>;
}

function setTimer(delayMs: number, run: () => void): () => void {
  // A longer delay overflows. The room only asks again.
  return realTime.setTimer(Math.min(Math.ceil(delayMs), 2 ** 30), run);
}

/** Each side hears the other as soon as its own code has returned, which is still before the next frame. */
function dialDirectly(host: Host, events: SocketEvents): Socket {
  const socket = host.connect(
    {
      message: (data) => queueMicrotask(() => events.message(data)),
      close: (code, reason) => queueMicrotask(() => events.close(code, reason)),
    },
    { account: HOST_ACCOUNT, name: null, data: {}, local: true },
  );
  queueMicrotask(() => events.open());
  return {
    send: (data) => queueMicrotask(() => host.receive(socket, data)),
    close: () => queueMicrotask(() => host.disconnect(socket)),
  };
}
