import type { Answer } from '../../../../shared/api/reasons.ts';
import type { SwitchTo } from '../../../../shared/api/views.ts';
import { type Candidate, poolOf } from '../../../../shared/mechanics/lock/candidates.ts';
import { describeChange } from '../../../../shared/mechanics/lock/changes.ts';
import { chooseSwitch } from '../../../../shared/mechanics/lock/switching.ts';
import { allTargets, findTarget } from '../../../../shared/mechanics/lock/targets.ts';
import { refId, refOf } from '../../../../shared/scene/refs.ts';
import { playerId } from '../../../../shared/scene/scene.ts';
import type { RecordOf } from '../../../../shared/wire/downstream.ts';
import type { RoomEvents } from '../../api-events.ts';
import type { Client } from '../../core.ts';
import type { Intent } from '../../prediction.ts';
import { findPlayer, ownPlayer, type ShownPlayer, seenTime } from '../../state.ts';

const WATCH_MS = 200;
/** A candidate that the room's pool still lacks after this long is one that its rules veto. */
const AGREE_MS = 1000;

/** The local player's lock. What is shown is the last pending pick, or else the room's word. */
export class Locking {
  readonly #client: Client;
  #pool: { readonly refs: readonly number[]; readonly ids: readonly string[] } = { refs: [], ids: [] };
  #watchedMs = -Infinity;
  #watched = '';
  /** Whether the head may have turned since the room was last sent it for the pool's sake. */
  #turned = false;
  /** Since when each of this side's candidates has been missing from the room's pool. */
  #disputed = new Map<number, number>();
  /** Each player's lock, as the events have told it. */
  readonly #told = new WeakMap<ShownPlayer, number | null>();
  /** The same for each player's soft lock, and for this player's pool. */
  readonly #toldSoft = new WeakMap<ShownPlayer, number | null>();
  #toldPool: readonly number[] = [];

  constructor(client: Client) {
    this.#client = client;
  }

  get target(): number | null {
    return this.#me.lockTarget;
  }

  /** As the room last gave it. */
  get pool(): readonly string[] {
    const refs = this.#me.lockPool;
    if (refs !== this.#pool.refs)
      this.#pool = { refs, ids: refs.map((ref) => refId(this.#client.scene, ref) as string) };
    return this.#pool.ids;
  }

  lock(id: string | undefined): Promise<Answer<string>> {
    const { scene, world } = this.#client;
    if (id === undefined && this.target !== null) return this.switchTo(world.lock?.whenLocked ?? 'other');
    const candidates = this.#candidates();
    const agreed = this.#agreed(candidates);
    const pool = agreed.length > 0 ? agreed : candidates;
    const ref = id === undefined ? (pool[0]?.ref ?? null) : refOf(scene, id);
    return this.#request(id ?? null, ref, pool.find((candidate) => candidate.ref === ref) ?? pool[0]);
  }

  switchTo(to: SwitchTo): Promise<Answer<string>> {
    const { scene, players, me, prediction } = this.#client;
    const held = findTarget(scene, players, this.target);
    const pick = chooseSwitch(this.#agreed(this.#candidates()), me.head, held, to);
    if (!pick) return prediction.refuse({ type: 'lock', source: null, target: null }, 'NoTarget');
    return this.#request(refId(scene, pick.ref), pick.ref, pick);
  }

  unlock(): Promise<Answer> {
    return this.#client.prediction.submit(
      { type: 'unlock', source: null, target: null, overlaySelf: showLock(null) },
      { type: 'unlock' },
    );
  }

  hear(record: RecordOf<'lockChanged'>): void {
    const { scene, events } = this.#client;
    const player = findPlayer(this.#client, record.player);
    if (player) this.#told.set(player, record.target);
    const { name, ids } = describeChange(scene, record.target, record.previous);
    events.emit(name, { player: playerId(record.player), ...ids, reason: record.reason } as RoomEvents[typeof name]);
  }

  /** Call on every frame. */
  watch(): void {
    const { world, sender, nowMs } = this.#client;
    if (!world.lock) return;
    this.#tellMissed();
    this.#tellCandidates();
    if (this.#client.watching) return;
    this.#turned ||= sender.isMoving;
    if (nowMs - this.#watchedMs < WATCH_MS) return;
    this.#watchedMs = nowMs;
    const refs = this.#candidates().map(({ ref }) => ref);
    const missing = refs.filter((ref) => !this.#me.lockPool.includes(ref));
    this.#disputed = new Map(missing.map((ref) => [ref, this.#disputed.get(ref) ?? nowMs]));

    // A player who is alone does not stream, so the room may be judging by an old pose. It is sent a new one
    // whenever either side's pool changes, whether the head or a target has moved.
    const watched = [refs[0], refs.sort(), this.#me.softTarget, this.pool].join('|');
    if (watched !== this.#watched && this.#turned && !sender.hasAudience) {
      sender.need(WATCH_MS / 4);
      this.#turned = false;
    }
    this.#watched = watched;
  }

  /** A snapshot after a reconnect changes locks with no events, which would leave a game's markers standing. */
  #tellMissed(): void {
    for (const player of this.#client.players) {
      const [target, previous] = [player.confirmed.lockTarget, this.#told.get(player)];
      if (previous === target) continue;
      if (previous === undefined) this.#told.set(player, target);
      else {
        const reason = target === null ? 'Cancelled' : 'Chosen';
        this.hear({ type: 'lockChanged', player: player.number, target, previous, reason });
      }
    }
  }

  /** Both start out empty, so a game that draws its markers from events alone misses nothing by joining late. */
  #tellCandidates(): void {
    const { scene, players, events } = this.#client;
    for (const player of players) {
      const previous = this.#toldSoft.get(player) ?? null;
      if (previous === player.softTarget) continue;
      this.#toldSoft.set(player, player.softTarget);
      const { id, softTarget } = player.view;
      events.emit('softTargetChanged', { player: id, target: softTarget, previous: refId(scene, previous) });
    }
    if (this.#client.watching) return;
    const [before, refs] = [this.#toldPool, this.#me.lockPool];
    this.#toldPool = refs;
    if (refs !== before && refs.join() !== before.join()) events.emit('lockPoolChanged', { pool: this.pool });
  }

  /** Leaves out what the rules veto. What has only just come into view is not in the room's pool yet, and stays. */
  #agreed(candidates: readonly Candidate[]): Candidate[] {
    const { nowMs } = this.#client;
    return candidates.filter(
      ({ ref }) => nowMs - (this.#disputed.get(ref) ?? nowMs) < AGREE_MS || this.#me.lockPool.includes(ref),
    );
  }

  get #me(): ShownPlayer {
    return ownPlayer(this.#client);
  }

  #candidates(): Candidate[] {
    const { scene, players, me, data, world } = this.#client;
    const seeker = { number: me.number, head: me.head, view: this.#me.view, data, tolerance: 0 };
    return world.lock ? poolOf(scene, seeker, allTargets(scene, players), this.#me.softTarget) : [];
  }

  /** `expected` is what the room should answer with: the pick, or its substitute. */
  #request(id: string | null, ref: number | null, expected: Candidate | undefined): Promise<Answer<string>> {
    const { scene, prediction, checks } = this.#client;
    const intent = { type: 'lock', source: null, target: id } as const;
    if (!expected && checks) return prediction.refuse(intent, 'NoTarget');
    return prediction.submit(
      {
        ...intent,
        overlaySelf: showLock(checks ? (expected?.ref ?? null) : (ref ?? this.target)),
        outcome: () => refId(scene, this.#me.confirmed.lockTarget),
      },
      { type: 'lock', target: ref, seenMs: seenTime(this.#client) },
    );
  }
}

function showLock(target: number | null): Intent['overlaySelf'] {
  return (player) => {
    player.lockTarget = target;
  };
}
