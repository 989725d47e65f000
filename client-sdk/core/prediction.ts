import type { Answer, Refusal } from '../../shared/api/reasons.ts';
import { reservation, reshape } from '../../shared/scene/state.ts';
import { MalformedError } from '../../shared/wire/bits.ts';
import type { Request } from '../../shared/wire/upstream.ts';
import type { RoomEvents } from './api-events.ts';
import type { Client, LocalSource, ShownObject } from './state.ts';

/** A request, with what this client expects of it. */
export interface Intent {
  readonly type: Request['type'];
  readonly source: LocalSource | null;
  /** The id to report, which need not exist. */
  readonly target: string | null;
  readonly object?: ShownObject | null;
  /** Lays the likely outcome over the object's confirmed state. It is called afresh whenever that changes. */
  readonly overlay?: (object: ShownObject) => void;
  /** The lock to show meanwhile. */
  readonly lockTarget?: number | null;
  /** The id to answer with, if the room may choose another. */
  readonly outcome?: () => string | null;
  /** Hears the answer before the game does. */
  readonly answered?: (refusal: Refusal | null) => void;
}

/** A source has one for its grabs and interactions. The player has one for each other type of request. */
type Cooldown = LocalSource | Intent['type'];

interface Pending extends Intent {
  readonly stampMs: number;
  readonly resolve: (answer: Answer<string | null>) => void;
}

/** Pending requests. A refusal only takes one away, and what is shown is worked out again, so nothing is undone. */
export class Prediction {
  readonly #client: Client;
  /** In the order sent, which is the order answered. */
  readonly #pending: Pending[] = [];
  /** Let go of while offline. Shown so until the room can be told. */
  readonly #unsent: Intent[] = [];
  readonly #stale = new Set<ShownObject>();
  /** The stamp of the last accepted request that each cooldown runs from. */
  readonly #acceptedMs = new Map<Cooldown, number>();

  constructor(client: Client) {
    this.#client = client;
  }

  awaits(source: LocalSource | null, type: Intent['type']): boolean {
    for (const pending of this.#pending) if (pending.source === source && pending.type === type) return true;
    return false;
  }

  /** The newest pending request of either type. */
  last(type: Intent['type'], other: Intent['type']): Intent | undefined {
    for (let i = this.#pending.length - 1; i >= 0; i--) {
      const pending = this.#pending[i];
      if (pending?.type === type || pending?.type === other) return pending;
    }
    return undefined;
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
    const { sender, me, online, nowMs } = this.#client;
    if (!online) {
      if (intent.type === 'release') this.#unsent.push(intent);
      intent.answered?.('Disconnected');
      this.refresh(intent.object);
      return this.refuse(intent, 'Disconnected');
    }
    sender.send({ type: 'request', number: ++(intent.source ?? me).lastNumber, request });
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
  answer(refusal: Refusal | null): void {
    const pending = this.#pending.shift();
    if (!pending) throw new MalformedError('an answer to no request');
    if (refusal === 'Disconnected' && pending.type === 'release') this.#unsent.push(pending);
    if (!refusal) this.#acceptedMs.set(cooldownOf(pending), pending.stampMs);
    if (pending.object) this.invalidate(pending.object);
    pending.answered?.(refusal);
    pending.resolve(
      refusal ? this.#refusal(pending, refusal) : { ok: true, target: pending.outcome?.() ?? pending.target },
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
    if (this.#stale.size === 0) return;
    const { me, scene, picture, events } = this.#client;
    const before = [...this.#stale].map((object) => ({ object, state: object.state, usable: object.usable }));
    for (const object of this.#stale) Object.assign(object, object.confirmed, { predicted: false });
    for (const { object, overlay } of [...this.#unsent, ...this.#pending]) {
      if (!object || !overlay || !this.#stale.has(object)) continue;
      object.predicted = true;
      overlay(object);
      // As in the room's ledger, a use keeps its claim when the last hand lets go.
      if (object.use) object.claim ??= reservation(object, object.use.player);
    }
    for (const { object, state: previous, usable } of before) {
      const { id, state } = object;
      reshape(object);
      scene.remounted(object);
      if (state !== null && previous !== null && state !== previous)
        events.emit('stateChanged', { object: id, state, previous });
      if (object.usable !== usable) events.emit('usableChanged', { object: id, usable: object.usable });
    }
    for (const source of me.sources) if (source.held && this.#stale.has(source.held)) source.held = null;
    for (const object of this.#stale) {
      if (!scene.objects.has(object.index)) continue;
      picture.animate(object);
      if (object.claim?.player !== me.number) continue;
      for (const grip of object.claim.grips) {
        const source = me.sources[grip.source];
        if (source) Object.assign(source, { held: object, focus: null });
      }
    }
    for (const source of me.sources) {
      if (!source.held && !this.awaits(source, 'grab')) source.wanted = null;
      if (source.focus && !scene.objects.has(source.focus.index)) source.focus = null;
    }
    this.#stale.clear();
  }

  refresh(object: ShownObject | null | undefined): void {
    if (object) this.invalidate(object);
    this.recompute();
  }

  #refusal({ type, source, target }: Intent, reason: Refusal): Answer<never> {
    const { events, world } = this.#client;
    const request = reportedAs(type, reason);
    if (request)
      events.emit('rejected', { request, reason, source: source && (world.sources[source.index] as string), target });
    return { ok: false, reason };
  }
}

function cooldownOf({ type, source }: Intent): Cooldown {
  return source && (type === 'grab' || type === 'interact') ? source : type;
}

/** Null for a refusal that is nothing to tell a player about, such as of ending what has already ended. */
function reportedAs(type: Intent['type'], reason: Refusal): RoomEvents['rejected']['request'] | null {
  if (type === 'step') return reason === 'Occupied' ? 'cancelUse' : null;
  return type === 'hold' || (type === 'release' && reason !== 'Unavailable') ? null : type;
}
