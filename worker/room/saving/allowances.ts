import { BYTE_BURST_SECONDS, MAX_MESSAGE_BYTES } from '../../../shared/world/limits.ts';
import type { AddressesRow, Spent } from '../host/storage-format.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;
const PLAYER_DIALS_PER_MINUTE = 20;
const MIN_ADDRESS_DIALS_PER_MINUTE = 64;
/** A player who was closed for writing comes back with at least this much time's allowance. */
const HEADROOM_MS = 10_000;
/** Counts are stored after this many rows or dials, which is about the most that an eviction forgives. */
const SAVE_EVERY = { rows: 100, dials: 8 };
const MAX_ADDRESSES = 1000;

export interface Excess {
  readonly reason: 'TooManyDials' | 'TooManyWrites' | 'TooManyBytes';
  readonly message: string;
}

/** Who a write is counted against. Null is the game itself. Undefined leaves it to what is written. */
export type Payer = LivePlayer | null | undefined;

/** Limits the dials, the bytes and the written rows of each player and address, as buckets that leak at the allowed rate. */
export class Allowances {
  payer: Payer;
  readonly #room: RoomState;
  readonly #rowsPerHour: number;
  readonly #bytesPerSecond: number;
  readonly #addressDialsPerMinute: number;
  /** Least recently used first. `rows` is the most that one of its guests has spent, which a new guest takes over. */
  #addresses = new Map<string, Spent>();
  readonly #guestAddresses = new WeakMap<LivePlayer, string>();
  readonly #unsavedRows = new WeakMap<LivePlayer, number>();
  readonly #toSave = new Set<LivePlayer>();
  #unsavedDials = 0;
  #addressesDue = false;

  constructor(room: RoomState) {
    const { maxRowsPerHour, maxBytesPerSecond, maxPlayers } = room.world.limits;
    this.#room = room;
    this.#rowsPerHour = maxRowsPerHour;
    this.#bytesPerSecond = maxBytesPerSecond;
    this.#addressDialsPerMinute = Math.max(MIN_ADDRESS_DIALS_PER_MINUTE, 2 * maxPlayers);
  }

  restore(addresses: AddressesRow): void {
    this.#addresses = new Map(addresses);
  }

  /** Why a player who has been here may not connect now, if so. */
  checkReturn(spent: Spent | undefined): Excess | null {
    const { dials, rows, bytes = 0 } = this.#drained(spent, PLAYER_DIALS_PER_MINUTE);
    if (bytes > this.#maxBytes / 2) return this.#tooManyBytes();
    if (dials + 1 > PLAYER_DIALS_PER_MINUTE) return tooManyDials('player', PLAYER_DIALS_PER_MINUTE);
    return rows > this.#rowsPerHour * (1 - HEADROOM_MS / HOUR_MS) ? this.#tooManyWrites() : null;
  }

  /** Counts a dial for a seat against its address, or says why it is one too many. */
  dialFrom(address: string | undefined, isNewGuest: boolean): Excess | null {
    if (address === undefined) return null;
    const spent = this.#spentAt(address);
    if (spent.dials + 1 > this.#addressDialsPerMinute) return tooManyDials('address', this.#addressDialsPerMinute);
    if (isNewGuest && spent.rows > this.#rowsPerHour) return this.#tooManyWrites();
    this.#note(address, { ...spent, dials: spent.dials + 1 });
    if (spent.dials >= SAVE_EVERY.dials && ++this.#unsavedDials >= SAVE_EVERY.dials) this.#addressesDue = true;
    return null;
  }

  /** Counts a player's own dial. Coming back as another guest does not refill the allowance of rows. */
  connected(player: LivePlayer, address: string | undefined, isNewGuest: boolean): void {
    const spent = this.#drained(player.spent, PLAYER_DIALS_PER_MINUTE);
    const rows = isNewGuest && address !== undefined ? this.#spentAt(address).rows : spent.rows;
    player.spent = { ...spent, dials: spent.dials + 1, rows };
    this.heardFrom(player, address);
  }

  /** Counts what is written from now on against a player. Returns why its message must not be read, if so. */
  heardFrom(player: LivePlayer, address: string | undefined): Excess | null {
    this.payer = player;
    if (address !== undefined && player.account === null) this.#guestAddresses.set(player, address);
    if (player.spent.rows <= this.#rowsPerHour && (player.spent.bytes ?? 0) <= this.#maxBytes) return null;
    const { rows, bytes = 0 } = this.#drained(player.spent, PLAYER_DIALS_PER_MINUTE);
    return rows > this.#rowsPerHour ? this.#tooManyWrites() : bytes > this.#maxBytes ? this.#tooManyBytes() : null;
  }

  /** Counts a message by its size, or by what it had the room send to one other viewer. One message never closes anyone. */
  chargeBytes(player: LivePlayer, bytes: number): void {
    if (player.local) return;
    const spent = this.#drained(player.spent, PLAYER_DIALS_PER_MINUTE);
    player.spent = { ...spent, bytes: (spent.bytes ?? 0) + Math.min(bytes, this.#maxBytes / 4 + MAX_MESSAGE_BYTES) };
  }

  /** How near a player is to each limit, which is at 1. */
  fullness({ spent }: LivePlayer, nowMs: number): Record<'dials' | 'rows' | 'bytes', number> {
    const { dials, rows, bytes = 0 } = this.#drained(spent, PLAYER_DIALS_PER_MINUTE, nowMs);
    return { dials: dials / PLAYER_DIALS_PER_MINUTE, rows: rows / this.#rowsPerHour, bytes: bytes / this.#maxBytes };
  }

  /** Who answers for what a rule writes: whoever caused its event, or else the event's player, or its object's holder. */
  payerFor(event: { player?: unknown; by?: unknown; object?: { id: string } | null }): LivePlayer | null {
    if (this.payer !== undefined) return this.payer;
    // The `player` of a hit is its victim.
    const view = 'by' in event ? event.by : event.player;
    if (view) for (const live of this.#room.players.values()) if (live.view === view) return live;
    return 'by' in event || !event.object ? null : this.#holderOf(this.#room.scene.byId.get(event.object.id));
  }

  paidBy<Result>(payer: Payer, work: () => Result): Result {
    const before = this.payer;
    this.payer = payer;
    try {
      return work();
    } finally {
      this.payer = before;
    }
  }

  /** Counts one row, which may be an object's. */
  charge(object?: LiveObject): void {
    const player = this.payer === undefined ? this.#holderOf(object) : this.payer;
    if (!player || player.local) return;
    const spent = this.#drained(player.spent, PLAYER_DIALS_PER_MINUTE);
    const rows = spent.rows + 1;
    this.#room.undo.keep(player);
    player.spent = { ...spent, rows };
    const address = this.#guestAddresses.get(player);
    if (address !== undefined) {
      const shared = this.#spentAt(address);
      if (rows > shared.rows) this.#note(address, { ...shared, rows });
    }
    if (rows < SAVE_EVERY.rows) return;
    // The first is stored at once, or a run of short visits would never be.
    const unsaved = (this.#unsavedRows.get(player) ?? Infinity) + 1;
    this.#unsavedRows.set(player, unsaved < SAVE_EVERY.rows ? unsaved : 0);
    if (unsaved >= SAVE_EVERY.rows) this.#toSave.add(player);
  }

  /** Call before each transaction. Returns the counts that are due to be saved. */
  takeUnsaved(): { players: LivePlayer[]; addresses: AddressesRow | null } {
    const players = [...this.#toSave];
    const due = this.#addressesDue || players.some((player) => this.#guestAddresses.has(player));
    this.payer = undefined;
    this.#toSave.clear();
    this.#addressesDue = false;
    if (!due) return { players, addresses: null };
    this.#unsavedDials = 0;
    const all = [...this.#addresses.keys()].map((address) => [address, this.#spentAt(address)] as const);
    return { players, addresses: all.filter(([, { dials, rows }]) => dials + rows > 0) };
  }

  #holderOf(object: LiveObject | undefined): LivePlayer | null {
    return (object?.claim && this.#room.players.get(object.claim.player)) ?? null;
  }

  #spentAt(address: string): Spent {
    return this.#drained(this.#addresses.get(address), this.#addressDialsPerMinute);
  }

  #note(address: string, spent: Spent): void {
    const addresses = this.#addresses;
    addresses.delete(address);
    addresses.set(address, spent);
    if (addresses.size > MAX_ADDRESSES) addresses.delete(addresses.keys().next().value as string);
  }

  #drained(spent: Spent | undefined, dialsPerMinute: number, atMs = this.#room.nowMs): Spent {
    if (!spent) return { dials: 0, rows: 0, atMs };
    // A clock that was set back must not lock anyone out until it has caught up.
    const elapsedMs = Math.abs(atMs - spent.atMs);
    return {
      dials: Math.max(0, spent.dials - (elapsedMs * dialsPerMinute) / MINUTE_MS),
      rows: Math.max(0, spent.rows - (elapsedMs * this.#rowsPerHour) / HOUR_MS),
      atMs,
      bytes: Math.max(0, (spent.bytes ?? 0) - (elapsedMs * this.#bytesPerSecond) / 1000) || undefined,
    };
  }

  get #maxBytes(): number {
    return this.#bytesPerSecond * BYTE_BURST_SECONDS;
  }

  #tooManyBytes(): Excess {
    return { reason: 'TooManyBytes', message: `maxBytesPerSecond is ${this.#bytesPerSecond} for one player` };
  }

  #tooManyWrites(): Excess {
    return { reason: 'TooManyWrites', message: `maxRowsPerHour is ${this.#rowsPerHour} for one player` };
  }
}

function tooManyDials(who: string, limit: number): Excess {
  return { reason: 'TooManyDials', message: `the limit is ${limit} a minute for one ${who}` };
}
