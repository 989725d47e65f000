import type { Answer } from '../../../shared/api/reasons.ts';
import type { Player, SwitchTo } from '../../../shared/api/views.ts';
import { bearingOf, type Candidate, poolOf } from '../../../shared/lock/candidates.ts';
import { chooseSwitch } from '../../../shared/lock/switching.ts';
import { allTargets, findTarget } from '../../../shared/lock/targets.ts';
import { refId, refOf } from '../../../shared/scene/refs.ts';
import { playerId } from '../../../shared/scene/scene.ts';
import { FRAME_TIME_SPAN, type RecordOf } from '../../../shared/wire/downstream.ts';
import type { RoomEvents } from '../api.ts';
import { type Client, findPlayer, type ShownPlayer } from '../state.ts';

const WATCH_MS = 200;

/** The local player's lock. What is shown is the last pending pick, or else the room's word. */
export class Locking {
  /** As the room last gave it. */
  pool: readonly string[] = [];
  readonly #client: Client;
  #watchedMs = -Infinity;
  #watched = '';

  constructor(client: Client) {
    this.#client = client;
  }

  get target(): number | null {
    const pick = this.#client.prediction.last('lock', 'unlock');
    return pick ? (pick.lockTarget ?? null) : this.#me.lockTarget;
  }

  lock(id: string | undefined): Promise<Answer<string>> {
    const { scene, world } = this.#client;
    if (id === undefined && this.target !== null) return this.switchTo(world.lock?.again ?? 'other');
    const pool = this.#candidates();
    const ref = id === undefined ? (pool[0]?.ref ?? null) : refOf(scene, id);
    return this.#request(id ?? null, ref, pool.find((candidate) => candidate.ref === ref) ?? pool[0]);
  }

  switchTo(to: SwitchTo): Promise<Answer<string>> {
    const { scene, players, me, prediction } = this.#client;
    const candidates = this.#candidates();
    // The room's pool leaves out what its rules veto, which this side cannot know.
    const agreed = candidates.filter(({ ref }) => this.pool.includes(refId(scene, ref) as string));
    const held = findTarget(scene, players, this.target);
    const current = held ? { ref: held.ref, ...bearingOf(me.head, held.point) } : null;
    const pick = chooseSwitch(agreed.length > 0 ? agreed : candidates, current, to);
    if (!pick) return prediction.refuse({ type: 'lock', source: null, target: null }, 'NoTarget');
    return this.#request(refId(scene, pick.ref), pick.ref, pick);
  }

  unlock(): Promise<Answer> {
    return this.#client.prediction.submit(
      { type: 'unlock', source: null, target: null, lockTarget: null },
      { type: 'unlock' },
    );
  }

  hear(record: RecordOf<'pool' | 'lockChanged'>): void {
    const { scene, events } = this.#client;
    if (record.type === 'pool') {
      this.pool = record.refs.map((ref) => refId(scene, ref) as string);
      return;
    }
    const [target, previous] = [refId(scene, record.target), refId(scene, record.previous)];
    const name = target === null ? 'targetLost' : previous === null ? 'targetAcquired' : 'targetChanged';
    const event = {
      player: playerId(record.player),
      reason: record.reason,
      ...(target && { target }),
      ...(previous && { previous }),
    };
    events.emit(name, event as RoomEvents[typeof name]);
  }

  /** A player who is alone does not stream, so the room is sent a pose whenever turning would change the pool. */
  watch(): void {
    const { world, sender, nowMs } = this.#client;
    if (!world.lock || !sender.isMoving || sender.hasAudience || nowMs - this.#watchedMs < WATCH_MS) return;
    this.#watchedMs = nowMs;
    const refs = this.#candidates().map(({ ref }) => ref);
    const watched = [refs[0], ...refs.sort()].join();
    if (watched !== this.#watched) sender.need(WATCH_MS / 4);
    this.#watched = watched;
  }

  get #me(): ShownPlayer {
    return findPlayer(this.#client, this.#client.me.number) as ShownPlayer;
  }

  #candidates(): Candidate[] {
    const { scene, players, me, data, world } = this.#client;
    const seeker = { number: me.number, head: me.head, view: this.#me.view as Player, data, tolerance: 0 };
    return world.lock ? poolOf(scene, seeker, allTargets(scene, players), this.#me.softTarget) : [];
  }

  /** `expected` is what the room should answer with: the pick, or its substitute. */
  #request(id: string | null, ref: number | null, expected: Candidate | undefined): Promise<Answer<string>> {
    const { scene, prediction, checks, playout, roomMs } = this.#client;
    const intent = { type: 'lock', source: null, target: id } as const;
    if (!expected && checks) return prediction.refuse(intent, 'NoTarget');
    const seenMs = Math.round(Math.min(playout.timeMs, roomMs + 1000) + FRAME_TIME_SPAN) % FRAME_TIME_SPAN;
    return prediction.submit(
      {
        ...intent,
        lockTarget: checks ? expected?.ref : (ref ?? this.target),
        outcome: () => refId(scene, this.#me.lockTarget),
      },
      { type: 'lock', target: ref, seenMs },
    );
  }
}
