import { closeText } from '../../../shared/wire/close-text.ts';
import { FINAL_CLOSE_CODE, RETRY_CLOSE_CODE } from '../../../shared/wire/closing.ts';
import { DEAD_CONNECTION_MS } from '../../../shared/world/limits.ts';
import { buildOf } from '../connections/greeting.ts';
import type { RoomOutput, SocketId } from '../host/contract.ts';
import {
  ASLEEP,
  type FeedItem,
  MAX_RELAYS,
  packItems,
  RELAY_SPECTATORS,
  type RelayHello,
  type RelayId,
  type RelayReport,
  relayKey,
} from '../host/relay-protocol.ts';
import type { RoomState } from '../state/room-state.ts';
import { Viewer } from '../state/viewer.ts';

/** Each wait for a woken relay is twice the last. After the last try, eight minutes in, its sockets are surely gone. */
const FIRST_WAKE_WAIT_MS = 2000;
const MAX_WAKES = 8;
/** A relay that has missed more than this gets a snapshot instead. */
const MAX_QUEUED_BYTES = 2 ** 20;

/** What the room stores of a relay, since one that sleeps has no socket to be remembered by. */
interface Listed extends RelayId {
  spectators: number;
  /** It has had every frame, and has hung up. */
  asleep: boolean;
}

interface Relay extends Listed {
  socket: SocketId | null;
  heardMs: number;
  /** What it has yet to be sent. Null if it has missed something. */
  queue: FeedItem[] | null;
  queuedBytes: number;
  /** How the next snapshot is to be queued, if it needs one. */
  wants: 'frame' | 'state' | null;
  wakes: number;
  wakeDueMs: number;
  /** The first relay in its region that is not full, and as it was last told. */
  vacancy: number;
  toldVacancy: number;
}

/**
 * The room's end of its relays. They are all one viewer, whose frames are queued for each and sent once a tick.
 *
 * A socket that a Durable Object has dialled keeps it awake. So a relay hangs up when the room is still, and the room
 * queues what follows, wakes the relay, and sends the queue when the relay dials again.
 */
export class Feed {
  readonly #room: RoomState;
  readonly #relays = new Map<string, Relay>();
  readonly #bySocket = new Map<SocketId, Relay>();
  readonly #stream = new Viewer('relays');
  /** Among the room's viewers only while some relay needs a snapshot. */
  readonly #snapshots = new Viewer('relay snapshots');
  readonly #sends: RoomOutput['sends'][number][] = [];
  readonly #closes: RoomOutput['closes'][number][] = [];
  #rosterChanged = false;
  #flushDue = false;
  #ticking = false;

  constructor(room: RoomState) {
    this.#room = room;
    this.#stream.wantsSnapshot = false;
    this.#stream.sink = (bytes): void => {
      for (const relay of this.#relays.values()) this.#enqueue(relay, { kind: 'frame', bytes });
    };
    this.#snapshots.sink = (bytes): void => {
      room.viewers.delete(this.#snapshots);
      for (const relay of this.#relays.values()) {
        if (relay.wants === 'frame') relay.queue = [];
        if (relay.wants) this.#enqueue(relay, { kind: relay.wants, bytes });
        relay.wants = null;
      }
    };
  }

  /** `unchanged` is whether the room has come back just as sleeping relays last saw it. */
  restore(roster: string | undefined, unchanged: boolean): void {
    for (const listed of JSON.parse(roster ?? '[]') as Listed[]) {
      const relay = this.#add(listed);
      if (listed.asleep && unchanged) relay.queue = [];
      // Taken now and not when it dials, so that it misses no broadcast of the handler that woke the room.
      else this.#askSnapshot(relay, 'frame');
    }
    this.#rosterChanged = false;
    this.#counted();
  }

  /** When a relay that has not answered is to be woken again. */
  get nextWakeMs(): number {
    let next = Infinity;
    for (const relay of this.#relays.values()) if (isAwaited(relay)) next = Math.min(next, relay.wakeDueMs);
    return next;
  }

  has(socket: SocketId): boolean {
    return this.#bySocket.has(socket);
  }

  connect(socket: SocketId, hello: RelayHello): void {
    const known = this.#relays.get(relayKey(hello));
    if (hello.build !== buildOf(this.#room.world))
      return this.#close(socket, RETRY_CLOSE_CODE, 'Restarted', 'the relay and the room run different code');
    if (!known && this.#relays.size >= MAX_RELAYS)
      return this.#close(socket, FINAL_CLOSE_CODE, 'RoomFull', `a room has at most ${MAX_RELAYS} relays`);
    const relay = known ?? this.#add(hello);
    if (relay.socket !== null) this.#lose(relay, 'Replaced', 'the relay has dialled again');
    if (hello.spectators === 0) {
      this.#close(socket, RETRY_CLOSE_CODE, 'Retired', 'the relay has no spectators');
      return this.#retire(relay);
    }
    Object.assign(relay, { socket, spectators: hello.spectators, heardMs: this.#room.nowMs, wakes: 0, wakeDueMs: 0 });
    this.#bySocket.set(socket, relay);
    this.#room.journal.count('relayLinks');
    this.#setAsleep(relay, false);
    if (!relay.queue) this.#askSnapshot(relay, 'frame');
    else if (hello.needsState) this.#askSnapshot(relay, 'state');
    // So there is always a first message, which is how the relay knows that it has been let in.
    relay.toldVacancy = 0;
    this.#counted();
    this.#flushDue = true;
  }

  receive(socket: SocketId, text: string): void {
    const relay = this.#bySocket.get(socket) as Relay;
    const { spectators, sleep } = JSON.parse(text) as RelayReport;
    this.#room.journal.count('relayMessagesIn');
    Object.assign(relay, { spectators, heardMs: this.#room.nowMs });
    if (sleep && spectators === 0) {
      this.#lose(relay, 'Retired', 'the relay has no spectators');
      return this.#retire(relay);
    }
    if (sleep) {
      this.#flush(relay);
      this.#unlink(relay, ASLEEP, 'the room is still');
      this.#setAsleep(relay, true);
    }
    this.#counted();
  }

  /** The relay may have died, or may be fine. It is woken, and says which. */
  disconnect(socket: SocketId): void {
    this.#lose(this.#bySocket.get(socket) as Relay, 'Silent', 'the link has closed');
  }

  /** Frames between ticks wait for this, so that a relay costs the room one message a tick. */
  ticked(): void {
    this.#flushDue = true;
  }

  /** Call once the frames are written. Gives the relays to wake. */
  settle(ticking: boolean): RelayId[] {
    const { nowMs, journal } = this.#room;
    const toWake: RelayId[] = [];
    for (const relay of this.#relays.values()) {
      if (relay.socket !== null && nowMs - relay.heardMs >= DEAD_CONNECTION_MS)
        this.#lose(relay, 'Silent', 'nothing has been heard from the relay');
      this.#rosterChanged ||= relay.asleep && ticking !== this.#ticking;
      if (this.#flushDue || !ticking) this.#flush(relay);
      if (!isAwaited(relay) || nowMs < relay.wakeDueMs) continue;
      if (relay.wakes < MAX_WAKES) {
        relay.wakeDueMs = nowMs + FIRST_WAKE_WAIT_MS * 2 ** relay.wakes++;
        journal.count('relayWakes');
        toWake.push({ region: relay.region, number: relay.number });
      } else {
        journal.log('warn', 'relayUnreachable', { relay: relayKey(relay) });
        this.#retire(relay);
      }
    }
    this.#flushDue = false;
    this.#ticking = ticking;
    return toWake;
  }

  /** `roster` is undefined if it has not changed, and null if there are no relays. */
  take(): Pick<RoomOutput, 'sends' | 'closes' | 'roster'> {
    const output = { sends: this.#sends.splice(0), closes: this.#closes.splice(0) };
    if (!this.#rosterChanged) return output;
    this.#rosterChanged = false;
    const listed = Array.from(this.#relays.values(), ({ region, number, spectators, asleep }): Listed => {
      // A ticking room has state that is in memory alone, so after a crash a relay has seen more than was stored.
      return { region, number, spectators, asleep: asleep && !this.#ticking };
    });
    return { ...output, roster: listed.length > 0 ? JSON.stringify(listed) : null };
  }

  #add({ region, number, spectators, asleep = false }: RelayId & { spectators: number; asleep?: boolean }): Relay {
    const unlinked = { socket: null, heardMs: 0, queue: null, queuedBytes: 0, wants: null, wakes: 0, wakeDueMs: 0 };
    const relay: Relay = { region, number, spectators, asleep, ...unlinked, vacancy: 1, toldVacancy: 0 };
    this.#relays.set(relayKey(relay), relay);
    this.#room.viewers.add(this.#stream);
    this.#rosterChanged = true;
    return relay;
  }

  #retire(relay: Relay): void {
    this.#relays.delete(relayKey(relay));
    if (this.#relays.size === 0) {
      this.#room.viewers.delete(this.#stream);
      this.#stream.own.length = 0;
    }
    this.#rosterChanged = true;
    this.#counted();
  }

  #askSnapshot(relay: Relay, wants: 'frame' | 'state'): void {
    relay.wants = wants;
    this.#snapshots.wantsSnapshot = true;
    // After the stream among the viewers, so that a snapshot is queued behind the frame that it includes.
    this.#room.viewers.add(this.#snapshots);
  }

  #enqueue(relay: Relay, item: FeedItem): void {
    if (!relay.queue) return;
    this.#setAsleep(relay, false);
    if (relay.queue.length === 0) relay.queuedBytes = 0;
    if (relay.socket === null && relay.queuedBytes > MAX_QUEUED_BYTES) relay.queue = null;
    relay.queue?.push(item);
    relay.queuedBytes += item.bytes.length;
  }

  #flush(relay: Relay): void {
    const { socket, queue, vacancy } = relay;
    if (socket === null || !queue) return;
    if (vacancy !== relay.toldVacancy) queue.push({ kind: 'vacancy', bytes: Uint8Array.of(vacancy) });
    relay.toldVacancy = vacancy;
    if (queue.length === 0) return;
    const bytes = packItems(queue.splice(0));
    this.#sends.push({ socket, bytes });
    this.#room.journal.count('relayMessagesOut');
    this.#room.journal.count('relayBytesOut', bytes.length);
  }

  #setAsleep(relay: Relay, asleep: boolean): void {
    this.#rosterChanged ||= relay.asleep !== asleep;
    relay.asleep = asleep;
  }

  /** Totals the spectators, and finds where there is space. */
  #counted(): void {
    const first: Record<string, number> = {};
    const isFull = (id: RelayId): boolean => (this.#relays.get(relayKey(id))?.spectators ?? 0) >= RELAY_SPECTATORS;
    this.#room.relayedSpectators = 0;
    for (const { region, spectators } of this.#relays.values()) {
      this.#room.relayedSpectators += spectators;
      let number = first[region] ?? 1;
      while (isFull({ region, number })) number++;
      first[region] = number;
    }
    for (const relay of this.#relays.values()) relay.vacancy = first[relay.region] as number;
  }

  /** Ends a link whose relay may not have had all that was sent. */
  #lose(relay: Relay, reason: string, message: string): void {
    this.#unlink(relay, reason, message);
    relay.queue = relay.wants = null;
  }

  #unlink(relay: Relay, reason: string, message: string): void {
    this.#close(relay.socket as SocketId, RETRY_CLOSE_CODE, reason, message);
    this.#bySocket.delete(relay.socket as SocketId);
    relay.socket = null;
  }

  #close(socket: SocketId, code: number, reason: string, message: string): void {
    this.#closes.push({ socket, code, reason: closeText(reason, message) });
  }
}

/** A roster in which no relay counts as having had every frame. */
export function outdated(roster: string): string {
  return JSON.stringify((JSON.parse(roster) as Listed[]).map((listed) => ({ ...listed, asleep: false })));
}

/** The room has something for it, and it has not dialled. */
function isAwaited({ socket, asleep }: Relay): boolean {
  return socket === null && !asleep;
}
