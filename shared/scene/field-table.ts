import { newPlacement } from '../math/pose.ts';
import type { MechanicSchema, ObjectFields, PlayerFields, StateField } from '../mechanic.ts';
import { Additions } from '../wire/additions.ts';
import type { Codec } from '../wire/codecs.ts';
import {
  amount,
  bits,
  data,
  flag,
  index,
  list,
  nullable,
  offset,
  oneOf,
  positive,
  sourceIndex,
  struct,
  text,
} from '../wire/codecs.ts';
import type { CompiledWorld, Start } from '../world/compiled.ts';
import { MAX_DATA_BYTES } from '../world/json.ts';
import { MAX_HOLDERS, MAX_JOINTS } from '../world/limits.ts';
import type { Claim, Mount, ObjectState, PlayerState, SceneObject } from './state.ts';
import { colliderIn, NONE, reservation } from './state.ts';

const share = {
  player: index,
  grips: list(struct({ source: sourceIndex, number: index, point: nullable(bits(4)), offset, phase: amount }), 2),
  scale: positive(amount),
  parent: nullable(index),
  offer: nullable(index),
};
const claim: Codec<Claim> = struct(share, { idle: flag, others: list(struct(share, { idle: flag }), MAX_HOLDERS) });
const mount: Codec<Mount> = struct({
  object: nullable(index),
  player: nullable(index),
  socket: nullable(index),
  offset,
});

export const PRIORITIES = ['normal', 'high'] as const;

const coreObjectFields: Partial<ObjectFields> = {
  claim: { initial: () => null, codec: nullable(claim), lifetime: 'memory' },
  mount: { initial: (start) => start.mount, codec: nullable(mount), lifetime: 'stored' },
  ride: { initial: () => null, codec: nullable(struct({ carrier: index, offset })), lifetime: 'memory' },
  state: { initial: (start) => start.state, codec: nullable(text(MAX_DATA_BYTES)), lifetime: 'stored' },
  data: { initial: (start) => start.data, codec: data, lifetime: 'stored' },
  // As JSON, so that rules can make joints in any world, and no page needs code to read them.
  joints: {
    initial: (start) => start.ownJoints ?? NONE,
    codec: list(data as Codec<never>, MAX_JOINTS),
    lifetime: 'stored',
  },
  jointedTo: {
    initial: (start) => start.jointedTo ?? NONE,
    codec: list(text(MAX_DATA_BYTES), MAX_JOINTS),
    lifetime: 'memory',
  },
};

const corePlayerFields: Partial<PlayerFields> = {
  data: { initial: (world) => world.playerData, codec: data, lifetime: 'stored' },
  priority: { initial: () => 'normal', codec: oneOf(PRIORITIES), lifetime: 'stored' },
  standingOn: { initial: () => null, codec: nullable(index), lifetime: 'hibernation' },
  flying: { initial: () => false, codec: flag, lifetime: 'stored' },
  heading: { initial: () => 0, lifetime: 'hibernation' },
};

type Entry<State, Holder, Origin> = StateField<unknown, Holder, Origin> & { readonly key: keyof State & string };

type Fields<State, Holder, Origin> = { readonly [Key in keyof State]?: StateField<State[Key], Holder, Origin> };

/** Every known field of one sort of state. Records, rows, attachments and the replica all follow it. */
export class FieldTable<State, Holder, Origin> {
  readonly all: Entry<State, Holder, Origin>[] = [];
  readonly byKey = {} as Record<keyof State, Entry<State, Holder, Origin>>;
  /** Those that some clients are sent. */
  readonly replicated: Entry<State, Holder, Origin>[] = [];
  /** How the core's fields travel, and how the mechanics' do. */
  readonly codecs: { readonly [Key in keyof State]: Codec<State[Key]> };
  readonly additions = new Additions();
  /** States are copies of this, since one that gained its keys one by one could become a slow dictionary. */
  #blank = {};

  constructor(core: Fields<State, Holder, Origin>) {
    this.codecs = this.#enter(core) as never;
  }

  /** `place` is the mechanic's among all of them. Fields that never travel need none. */
  add(fields: Fields<State, Holder, Origin> = {}, place = 0): void {
    this.additions.add(place, this.#enter(fields));
  }

  #enter(fields: Fields<State, Holder, Origin>): Record<string, Codec<unknown>> {
    const codecs: Record<string, Codec<unknown>> = {};
    for (const [key, field] of Object.entries<object | undefined>(fields)) {
      const entry = { ...field, key } as Entry<State, Holder, Origin>;
      this.all.push(entry);
      this.byKey[entry.key] = entry;
      if (!entry.codec) continue;
      this.replicated.push(entry);
      codecs[key] = entry.codec;
    }
    this.#blank = Object.fromEntries(this.all.map(({ key }) => [key, null]));
    return codecs;
  }

  initial(origin: Origin): State {
    const state: Partial<Record<keyof State, unknown>> = { ...this.#blank };
    for (const { key, initial } of this.all) state[key] = initial(origin);
    return state as State;
  }

  /** Copies the replicated fields that `from` has. */
  copy<Out extends Partial<State>>(out: Out, from: Partial<State>): Out {
    for (const { key } of this.replicated) if (from[key] !== undefined) (out as Partial<State>)[key] = from[key];
    return out;
  }
}

export const OBJECT_FIELDS = new FieldTable<ObjectState, SceneObject, Start>(coreObjectFields);
export const PLAYER_FIELDS = new FieldTable<PlayerState, PlayerState & { number: number }, CompiledWorld>(
  corePlayerFields,
);
export const CLAIMANTS: NonNullable<MechanicSchema['claimant']>[] = [];

/** Add to it by spreading. `Object.assign` would have V8 turn an object this large into a slow dictionary. */
export function startingObject(start: Start): Omit<SceneObject, 'view'> {
  const { index, id, kind } = start;
  const { position, rotation, scale } = newPlacement(start);
  const collider = colliderIn(kind, start.state);
  return { ...OBJECT_FIELDS.initial(start), index, id, kind, collider, position, rotation, scale, travel: 0, pull: 0 };
}

/** The claim that a mechanic keeps on an object once the last hand, link or holster has let go. */
export function standingClaim(object: SceneObject): Claim | null {
  for (const claimant of CLAIMANTS) {
    const player = claimant(object);
    if (player !== null) return reservation(object, player);
  }
  return null;
}
