import type { World } from '../../shared/api/definition.ts';
import type { Channel } from '../../shared/wire/channel.ts';
import { declared } from '../../shared/world/compiled.ts';
import type { JoinOptions, Room } from '../core/api.ts';
import type { RoomEvents } from '../core/api-events.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import { internalsOf } from '../internals.ts';
import { joinRoom } from '../join.ts';
import { JoinError } from '../transport.ts';
import { watchRoom } from '../watch.ts';
import type { RoomVisit, UseRoomOptions } from './use-room.ts';

// Connections live here and not in components, which React mounts twice in development and again on a hot update.

export interface Request {
  readonly world: World;
  readonly to: string | URL | Channel;
  readonly options: UseRoomOptions;
  readonly watching: boolean;
}

type State = RoomVisit<Room | WatchedRoom>;

/** How long a visit that no component holds waits for one. */
const LINGER_MS = 250;

export const IDLE: State = { room: null, status: 'idle', error: null, transferredTo: null, rejoin(): void {} };
export const JOINING: State = { ...IDLE, status: 'joining' };

const visits = new Set<Visit>();
const channels = new WeakMap<Channel, number>();
let channelCount = 0;

/** Who joins which room. A ticket's function is left out, because it is usually new in each render. */
function seatOf({ to, options: { name, ticket }, watching }: Request): string {
  const isChannel = typeof to === 'object' && 'addEventListener' in to;
  if (isChannel && !channels.has(to)) channels.set(to, ++channelCount);
  return JSON.stringify([isChannel ? channels.get(to) : to, watching, name, typeof ticket === 'string' && ticket]);
}

/** By the world's hash, since a hot update makes a new object of a world that has not changed. */
export function keyOf(request: Request): string {
  return `${declared(request.world).hash} ${seatOf(request)}`;
}

export function findVisit(key: string): Visit | undefined {
  for (const visit of visits) if (visit.serves(key)) return visit;
  return undefined;
}

/** Returns a function that lets go. */
export function holdVisit(key: string, request: { readonly current: Request }, changed: () => void): () => void {
  let visit = findVisit(key);
  if (!visit) {
    const spare = [...visits].filter(({ isHeld }) => !isHeld);
    // One whose world has been edited, or that has closed, hands its seat on. Others go first, to free theirs.
    const before = spare.find(({ seat }) => seat === seatOf(request.current));
    for (const other of spare) if (other !== before) other.end();
    visit = new Visit(key, request, before);
  }
  return visit.hold(key, request, changed);
}

/** One stay in a room, and in those that the player is transferred to from it. */
class Visit {
  state: State = { ...JOINING, rejoin: () => this.#rejoin() };
  seat: string;
  #key: string;
  /** Of the room that a transfer led to, for a game that then changes its address to match. */
  #arrival: { readonly key: string; readonly seat: string } | null = null;
  /** For the room that `#key` names, which forwards a player who has been transferred. */
  #token: string | undefined;
  #request: { readonly current: Request };
  /** What it was last joined with. */
  #asked: Request;
  #linger: ReturnType<typeof setTimeout> | undefined;
  readonly #holders = new Map<() => void, { readonly current: Request }>();
  readonly #ending = new AbortController();

  constructor(key: string, request: { readonly current: Request }, before: Visit | undefined) {
    this.#key = key;
    this.seat = seatOf(request.current);
    this.#request = request;
    this.#asked = request.current;
    visits.add(this);
    if (before) {
      before.#retire();
      this.#token = before.#token;
    }
    // Leaving any sooner would give up the seat that is being taken over.
    void this.#join().then(() => before?.end());
  }

  get isHeld(): boolean {
    return this.#holders.size > 0;
  }

  serves(key: string): boolean {
    return (key === this.#key || key === this.#arrival?.key) && (this.isHeld || this.state.status !== 'closed');
  }

  hold(key: string, request: { readonly current: Request }, changed: () => void): () => void {
    if (!this.isHeld && key === this.#arrival?.key) {
      this.#key = key;
      this.seat = this.#arrival.seat;
      this.#token = (this.state.room as Room).resumeToken;
    }
    clearTimeout(this.#linger);
    this.#holders.set(changed, request);
    this.#request = request;
    return () => {
      this.#holders.delete(changed);
      // The component may go on to another room, so its later options are no longer this visit's.
      this.#request = [...this.#holders.values()].at(-1) ?? { current: this.#asked };
      if (!this.isHeld) this.#linger = setTimeout(() => this.end(), LINGER_MS);
    };
  }

  end(): void {
    this.#retire();
    this.#ending.abort();
    this.state.room?.leave();
  }

  #retire(): void {
    clearTimeout(this.#linger);
    visits.delete(this);
  }

  #rejoin(): void {
    if (this.state.status !== 'closed' || !visits.has(this)) return;
    this.#set({ room: null, status: 'joining', error: null, transferredTo: null });
    void this.#join();
  }

  #join(): Promise<void> {
    this.#asked = this.#request.current;
    const { world, to, options, watching } = this.#asked;
    const latest = (): UseRoomOptions => this.#request.current.options;
    const given: JoinOptions = {
      ...options,
      signal: this.#ending.signal,
      onProgress: (progress) => latest().onProgress?.(progress),
      ...(options.onWaiting && { onWaiting: (why) => latest().onWaiting?.(why) }),
      ...(typeof options.ticket === 'function' && { ticket: () => ticketOf(latest().ticket ?? options.ticket) }),
    };
    if (watching) return this.#enter(() => watchRoom(world, to, given));
    return this.#enter(async () => {
      const resumeToken = this.#token;
      const room = await joinRoom(world, to, resumeToken ? { ...given, resumeToken } : given).catch((error) => {
        // The room was reset, or has forgotten this player.
        if (resumeToken && error instanceof JoinError && error.reason === 'Unauthorized')
          return joinRoom(world, to, given);
        throw error;
      });
      this.#token = room.resumeToken ?? undefined;
      return room;
    });
  }

  async #enter(join: () => Promise<Room | WatchedRoom>): Promise<void> {
    let room: Room | WatchedRoom;
    try {
      room = await join();
    } catch (error) {
      return this.#set({ status: 'closed', error: error instanceof Error ? error : new Error(String(error)) });
    }
    if (this.#ending.signal.aborted) return room.leave();
    // One that only forwards the player comes closed and empty.
    if (room.status !== 'closed') this.#set({ room, status: room.status });
    room.on('dropped', () => this.#set({ status: 'reconnecting' }));
    room.on('resumed', () => this.#set({ status: 'connected' }));
    room.on('transferred', (event) => this.#follow(room, event));
    room.on('closed', ({ reason, message }) => {
      if (reason === 'Transferred') return;
      if (reason === 'Left' || reason === 'Kicked') this.#token = undefined;
      this.#set({ status: 'closed', error: reason === 'Left' ? null : new JoinError(reason, message) });
    });
  }

  #follow(from: Room | WatchedRoom, { name, join }: RoomEvents['transferred']): void {
    this.#arrival = null;
    this.#set({ status: 'joining', transferredTo: name });
    void this.#enter(async () => {
      const world = (await this.#request.current.options.worldOf?.(name)) ?? from.world;
      const room = await join(world, { signal: this.#ending.signal });
      const to = internalsOf(room).dialled?.url;
      const request = to && { ...this.#asked, world, to };
      this.#arrival = request ? { key: keyOf(request), seat: seatOf(request) } : null;
      return room;
    });
  }

  #set(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    for (const changed of [...this.#holders.keys()]) changed();
  }
}

function ticketOf(ticket: JoinOptions['ticket']): string | Promise<string> {
  return typeof ticket === 'function' ? ticket() : (ticket as string);
}
