import { playerId } from '../../../../shared/scene/scene.ts';
import type { Parts } from '../../core.ts';
import type { Sfu, Track } from './service.ts';
import type { Slots } from './slots.ts';

/** A session can be connected for 30 s after it was made or lost. One that is still down well after that stays down. */
const GIVE_UP_MS = 45_000;
/** Past this many sessions, tracks that no honest page uses are left for the SFU to drop. */
const MAX_TIDIED = 256;

export interface Cut {
  readonly kind: 'mute' | 'cut' | 'tidy';
  /** Whose session the track is in. */
  readonly player: number;
  readonly track: Track;
  /** Asked before each attempt. */
  isNeeded?(): boolean;
  failed?(): void;
}

/** Stops tracks at the SFU: all that wait in one session with one call, and again while the session is not connected. */
export class Cuts {
  readonly #room: Parts<'journal' | 'nowMs'>;
  readonly #sfu: Sfu;
  readonly #slots: Slots;
  readonly #onFinished: (player: number) => void;
  readonly #sessions = new Map<
    string,
    { readonly player: number; readonly cuts: Set<Cut>; readonly untilMs: number }
  >();

  constructor(room: Parts<'journal' | 'nowMs'>, sfu: Sfu, slots: Slots, onFinished: (player: number) => void) {
    this.#room = room;
    this.#sfu = sfu;
    this.#slots = slots;
    this.#onFinished = onFinished;
  }

  /** How many of a player's sessions are not yet known to be cut. */
  countOf(player: number): number {
    return [...this.#sessions.values()].filter((session) => session.player === player).length;
  }

  add(cut: Cut): void {
    const { kind, player, track } = cut;
    const known = this.#sessions.get(track.session);
    if (known) return void known.cuts.add(cut);
    if (kind === 'tidy' && this.#sessions.size >= MAX_TIDIED) return;
    this.#sessions.set(track.session, { player, cuts: new Set([cut]), untilMs: this.#room.nowMs + GIVE_UP_MS });
    this.#attempt(track.session, kind);
  }

  #attempt(id: string, kind: Cut['kind'] | 'recut'): void {
    const session = this.#sessions.get(id);
    if (!session) return;
    const { player, cuts } = session;
    let asked: Cut[] = [];
    const finish = (): void => {
      for (const cut of asked) cuts.delete(cut);
      if (cuts.size > 0) return this.#attempt(id, 'cut');
      this.#sessions.delete(id);
      this.#onFinished(player);
    };
    this.#slots.add({
      kind,
      // One player's dead sessions hold up one slot, and no more.
      keys: kind === 'cut' ? [id, `cut ${player}`] : [id],
      start: () => {
        asked = [...cuts];
        const mids = asked.filter((cut) => cut.isNeeded?.() ?? true).map(({ track }) => track.mid);
        return mids.length > 0 ? this.#sfu.cut(id, mids) : Promise.resolve(true);
      },
      done: (isCut) => {
        // Nothing flows to a session that is not connected, but it may yet connect.
        if (isCut || this.#room.nowMs >= session.untilMs) finish();
        else this.#attempt(id, kind === 'tidy' ? kind : 'recut');
      },
      failed: ({ message }) => {
        this.#room.journal.log('warn', 'sfuFailed', { player: playerId(player), error: message });
        for (const cut of asked) cut.failed?.();
        finish();
      },
    });
  }
}
