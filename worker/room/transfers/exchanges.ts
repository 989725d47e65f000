import type { Parts } from '../core.ts';
import type { Errand } from '../host/post.ts';
import { type Rows, TRANSFER } from '../host/storage-format.ts';
import { UndoMap } from '../state/undo.ts';
import { checkRow, itemsOf, type Message, type TransferRow } from './formats.ts';

type ExchangeParts = Parts<'name' | 'nowMs' | 'undo' | 'saver' | 'reserved' | 'leaving'>;
type Body<Each = Message> = Each extends Message ? Omit<Each, 'id' | 'from'> : never;

/** A message is repeated after half the time that its transfer has taken, within these bounds. */
const REPEAT_MS = { least: 1000, most: 60_000 };
/** By then the near room has given up, unless it has committed. */
const FIRST_ASK_MS = 15_000;

/** The room's unfinished exchanges, each with one row and one message that it repeats until the row is gone. */
export class Exchanges {
  readonly rows: Map<string, TransferRow>;
  readonly #room: ExchangeParts;
  /** When each row's message is next sent. A row that has changed has no entry, and is due at once. */
  readonly #dueMs = new WeakMap<TransferRow, number>();
  readonly #errands: Errand[] = [];

  constructor(room: ExchangeParts) {
    this.#room = room;
    this.rows = new UndoMap(room.undo);
  }

  get nextDueMs(): number {
    let next = Infinity;
    for (const row of this.rows.values()) next = Math.min(next, this.#dueOf(row));
    return next;
  }

  /** Throws a `StorageError` for a damaged row. */
  restore(rows: Rows): void {
    for (const [key, value] of rows) {
      if (!key.startsWith(TRANSFER)) continue;
      const row = checkRow(key, value);
      // The clock may have been set back.
      this.rows.set(key.slice(TRANSFER.length), { ...row, sinceMs: Math.min(row.sinceMs, this.#room.nowMs) });
    }
    this.#count();
  }

  /** Undefined ends the exchange. */
  set(id: string, row: TransferRow | undefined): void {
    if (row) this.rows.set(id, row);
    else this.rows.delete(id);
    this.#room.saver.row(TRANSFER + id, () => row);
    this.#count();
  }

  /** Sends a message once. */
  send(id: string, to: string, body: Body): void {
    this.#errands.push({ id, to, type: body.type, message: JSON.stringify({ id, from: this.#room.name, ...body }) });
  }

  sendDue(): void {
    const { nowMs } = this.#room;
    for (const [id, row] of this.rows) {
      if (this.#dueOf(row) > nowMs) continue;
      const waitMs = Math.min(REPEAT_MS.most, Math.max(REPEAT_MS.least, (nowMs - row.sinceMs) / 2));
      this.#dueMs.set(row, Math.ceil(nowMs + waitMs));
      const { peer } = row;
      if (row.role === 'reservation') this.send(id, peer, { type: 'ask' });
      else if (row.role === 'release')
        this.send(id, peer, { type: 'release', account: row.account, journey: row.journey });
      else if (row.passes) this.send(id, peer, { type: 'commit', parcel: row.parcel, passes: row.passes });
      else if (!row.full?.includes(peer)) this.send(id, peer, { type: 'prepare', parcel: row.parcel });
      else this.#errands.push({ id, type: 'find', to: row.wanted, seats: row.parcel.players.length, full: row.full });
    }
  }

  take(): Errand[] {
    return this.#errands.splice(0);
  }

  #dueOf(row: TransferRow): number {
    return this.#dueMs.get(row) ?? row.sinceMs + (row.role === 'reservation' ? FIRST_ASK_MS : 0);
  }

  /** Tells the core what is spoken for: by reservations, and by what may yet have to be put back. */
  #count(): void {
    const { undo, reserved, leaving } = this.#room;
    undo.keep(reserved);
    undo.keep(leaving);
    reserved.seats = reserved.objects = 0;
    leaving.clear();
    for (const row of this.rows.values()) {
      if (row.role === 'reservation') {
        reserved.seats += row.seats;
        reserved.objects += row.objects;
      } else if (row.role === 'outgoing') {
        if (!row.passes) reserved.objects += itemsOf(row.parcel).length;
        for (const { number } of row.parcel.players) leaving.set(number, row.passes ? 'committed' : 'asking');
      }
    }
  }
}
