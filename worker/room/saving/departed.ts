import { PASS_PREFIX } from '../../../shared/wire/passes.ts';
import { departedKey, type PlayerRow } from '../host/storage-format.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';
import { PLAYER_ROW } from './fields.ts';
import { checkDeparted } from './row-schema.ts';
import { playerRow } from './rows.ts';
import type { Saver } from './saver.ts';

/** A passer-by who has been gone longer than this many others comes back as a new player. */
const MAX_PASSERS_BY = 1000;
/** A guest with no data, whose last connection was shorter than this, is a passer-by. */
const BRIEF_VISIT_MS = 10_000;

/** Keeps players who have left, so that they can come back under the same id. Their rows are read on demand. */
export class Departed {
  readonly #room: RoomState;
  readonly #saver: Saver;
  readonly #readRow: (key: string) => string | undefined;

  constructor(room: RoomState, saver: Saver, readRow: (key: string) => string | undefined) {
    this.#room = room;
    this.#saver = saver;
    this.#readRow = readRow;
  }

  /** The row of an account, or else of a guest's token. Throws a `StorageError` if that row is damaged. */
  find(account: string | null, token: string | null): PlayerRow | undefined {
    const key = departedKey({ account, token });
    if (key === null) return undefined;
    const { counts } = this.#room;
    const unwritten = this.#saver.unwritten(key);
    if (unwritten) return unwritten() as PlayerRow | undefined;
    const text = this.#readRow(key);
    return text === undefined ? undefined : checkDeparted(key, text, counts.nextPlayer);
  }

  /** Call when a player has left, and again when the rules change them afterwards. */
  keep(player: LivePlayer): void {
    const { players, passersBy, undo } = this.#room;
    const saver = this.#saver;
    if (players.has(player.number)) return;
    if (undo.isRecording) return undo.onSuccess(() => this.keep(player));
    const row = playerRow(this.#room, saver, player);
    const key = departedKey(row);
    if (key !== null && isPassing(this.#room, player, row) && !this.find(row.account, row.token)) {
      passersBy.set(row.number, row);
    } else if (key !== null) {
      passersBy.delete(row.number);
      saver.row(key, () => row);
    }
    saver.player(player);
    for (const oldest of passersBy.values()) {
      if (passersBy.size <= MAX_PASSERS_BY) break;
      passersBy.delete(oldest.number);
      saver.player(oldest);
    }
  }

  /** Call when a player who had left takes a seat. */
  remove(row: PlayerRow): void {
    const saver = this.#saver;
    // The new row goes first, for a store that has no transactions.
    saver.player(row);
    if (!this.#room.passersBy.delete(row.number)) saver.row(departedKey(row) as string, () => undefined);
  }
}

export function isPass(token: string | null): token is string {
  return !!token?.startsWith(PASS_PREFIX);
}

/** Whether this is a guest whose last connection was short, and whom no other room sent. */
export function isBriefGuest({ world, nowMs }: RoomState, player: LivePlayer): boolean {
  const { account, token, connectedMs, awayUntilMs } = player;
  const endedMs = awayUntilMs === null ? nowMs : awayUntilMs - world.limits.awayTimeoutMs;
  return account === null && !isPass(token) && endedMs - connectedMs < BRIEF_VISIT_MS;
}

function isPassing(room: RoomState, player: LivePlayer, stored: PlayerRow): boolean {
  const hasData =
    Object.keys(stored.data.values).length + stored.data.removed.length > 0 ||
    PLAYER_ROW.some(({ key, row }) => row.isGameData && stored[key] !== undefined);
  return !hasData && isBriefGuest(room, player);
}
