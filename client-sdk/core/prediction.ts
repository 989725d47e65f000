import type { Answer, Refusal } from '../../shared/api/reasons.ts';
import { OBJECT_FIELDS, PLAYER_FIELDS, standingClaim } from '../../shared/scene/field-table.ts';
import { shareOf } from '../../shared/scene/shares.ts';
import type { ObjectState, PlayerState } from '../../shared/scene/state.ts';
import { reshape } from '../../shared/scene/state.ts';
import { MalformedError } from '../../shared/wire/bits.ts';
import type { Request } from '../../shared/wire/upstream.ts';
import type { RoomEvents } from './api-events.ts';
import type { RenderPoses } from './render/render-poses.ts';
import type { Sender } from './sender.ts';
import type { ClientState, LocalSource, ShownObject } from './state.ts';
import { findPlayer } from './state.ts';

/** A request, with what this client expects of it. */
export interface Intent {
  readonly type: Request['type'];
  readonly source: LocalSource | null;
  /** The id to report, which need not exist. */
  readonly target: string | null;
  readonly object?: ShownObject | null;
  /** Lays the likely outcome over the object's confirmed state. It is called afresh whenever that changes. */
  readonly overlay?: (object: ShownObject) => void;
  /** The same for the local player's state. */
  readonly overlaySelf?: (player: PlayerState) => void;
  /** If it cannot be sent, its overlay stands until the room can be told. */
  readonly outlastsDrop?: boolean;
  /** The cooldown that it starts. Default: that of its type. */
  readonly cooldown?: Cooldown;
  /** The name that a refusal is reported under, or null for one that is nothing to tell a player. Default: its type. */
  readonly reportAs?: (reason: Refusal) => RoomEvents['rejected']['request'] | null;
  /** The id to answer with, if the room may choose another. */
  readonly outcome?: () => string | null;
  /** Hears the answer before the game does. */
  readonly answered?: (refusal: Refusal | null) => void;
}

/** Each source has one that its requests share, and the player has one for each type of request. */
type Cooldown = LocalSource | Intent['type'];

interface Pending extends Intent {
  readonly stampMs: number;
  readonly resolve: (answer: Answer<string | null>) => void;
}

/** Pending requests. A refusal only takes one away, and what is shown is worked out again, so nothing is undone. */
export class Prediction {
  readonly #client: ClientState;
  readonly #sender: Sender;
  readonly #renderPoses: RenderPoses;
  /** In the order sent, which is the order answered. */
  readonly #pending: Pending[] = [];
  /** Requests that outlast a drop, and are shown until the room can be told. */
  readonly #unsent: Intent[] = [];
  readonly #stale = new Set<ShownObject>();
  /** The stamp of the last accepted request that each cooldown runs from. */
  readonly #acceptedMs = new Map<Cooldown, number>();

  constructor(client: ClientState, sender: Sender, renderPoses: RenderPoses) {
    this.#client = client;
    this.#sender = sender;
    this.#renderPoses = renderPoses;
  }

  awaits(source: LocalSource | null, type: Intent['type']): boolean {
    for (const pending of this.#pending) if (pending.source === source && pending.type === type) return true;
    return false;
  }

  /** Since the last request that a cooldown counts: one that is accepted or still pending. */
  sinceLastMs(cooldown: Cooldown): number {
    const pending = this.#pending.findLast((intent) => cooldownOf(intent) === cooldown);
    return Math.round(this.#client.nowMs) - (pending?.stampMs ?? this.#acceptedMs.get(cooldown) ?? -Infinity);
  }

  /** The number that the next request of this source, or of the player, will have. */
  nextNumber(source: LocalSource | null): number {
    return (source ?? this.#client.me).lastNumber + 1;
  }

  submit<Target>(intent: Intent, request: Request): Promise<Answer<Target>> {
    const { me, online, nowMs } = this.#client;
    if (!online) {
      if (intent.outlastsDrop) this.#unsent.push(intent);
      intent.answered?.('Disconnected');
      this.refresh(intent.object);
      return this.refuse(intent, 'Disconnected');
    }
    // The game decides how many of these there are, and how large.
    if ('payload' in request && this.#sender.isOverBudget) return this.refuse(intent, 'Cooldown');
    this.#sender.send({ type: 'request', number: ++(intent.source ?? me).lastNumber, request });
    return new Promise((resolve) => {
      this.#pending.push({ ...intent, stampMs: Math.round(nowMs), resolve: resolve as Pending['resolve'] });
      this.refresh(intent.object);
    });
  }

  /** Settles a request that was never sent. */
  refuse<Target>(intent: Intent, reason: Refusal): Promise<Answer<Target>> {
    return Promise.resolve(this.#refusal(intent, this.#client.online ? reason : 'Disconnected'));
  }

  /** Settles the oldest request. */
  answer(refusal: Refusal | null, message?: string): void {
    const pending = this.#pending.shift();
    if (!pending) throw new MalformedError('an answer to no request');
    if (refusal === 'Disconnected' && pending.outlastsDrop) this.#unsent.push(pending);
    if (!refusal) this.#acceptedMs.set(cooldownOf(pending), pending.stampMs);
    if (pending.object) this.invalidate(pending.object);
    pending.answered?.(refusal);
    pending.resolve(
      refusal ? this.#refusal(pending, refusal, message) : { ok: true, target: pending.outcome?.() ?? pending.target },
    );
  }

  disconnected(): void {
    while (this.#pending.length > 0) this.answer('Disconnected');
    this.recompute();
  }

  resumed(): void {
    for (const { object } of this.#unsent.splice(0)) if (object) this.invalidate(object);
  }

  /** Call when an object's confirmed state has changed, and `recompute` after the last such change. */
  invalidate(object: ShownObject): void {
    this.#stale.add(object);
  }

  recompute(): void {
    this.#recomputeSelf();
    if (this.#stale.size === 0) return;
    const { me, scene, events, mechanics } = this.#client;
    const shown = [...this.#stale].map((object) => ({ object, before: OBJECT_FIELDS.copy({} as ObjectState, object) }));
    for (const object of this.#stale) Object.assign(object, object.confirmed, { predicted: false });
    for (const { object, overlay } of [...this.#unsent, ...this.#pending]) {
      if (!object || !overlay || !this.#stale.has(object)) continue;
      object.predicted = true;
      overlay(object);
      object.claim ??= standingClaim(object);
    }
    for (const { object, before } of shown) {
      const { id, state } = object;
      reshape(object);
      scene.remounted(object);
      if (state !== null && before.state !== null && state !== before.state)
        events.emit('stateChanged', { object: id, state, previous: before.state });
      for (const mechanic of mechanics) mechanic.onShown?.(object, before);
    }
    for (const source of me.sources) if (source.held && this.#stale.has(source.held)) source.held = null;
    for (const object of this.#stale) {
      if (!scene.objects.has(object.index)) continue;
      this.#renderPoses.animate(object);
      for (const grip of shareOf(object.claim, me.number)?.grips ?? []) {
        const source = me.sources[grip.source];
        if (source) source.held = object;
      }
    }
    for (const mechanic of mechanics) mechanic.onRecompute?.();
    this.#stale.clear();
  }

  refresh(object: ShownObject | null | undefined): void {
    if (object) this.invalidate(object);
    this.recompute();
  }

  #recomputeSelf(): void {
    const self = findPlayer(this.#client, this.#client.me.number);
    if (!self) return;
    PLAYER_FIELDS.copy(self, self.confirmed);
    for (const { overlaySelf } of this.#pending) overlaySelf?.(self);
  }

  #refusal({ type, source, target, reportAs }: Intent, reason: Refusal, message?: string): Answer<never> {
    const why = message ? { reason, message } : { reason };
    const { events, world } = this.#client;
    const request = reportAs ? reportAs(reason) : (type as RoomEvents['rejected']['request']);
    if (request)
      events.emit('rejected', { request, ...why, source: source && (world.sources[source.index] as string), target });
    return { ok: false, ...why };
  }
}

function cooldownOf({ type, cooldown }: Intent): Cooldown {
  return cooldown ?? type;
}
