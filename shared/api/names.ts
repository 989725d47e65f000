import type { ReadonlyVec3 } from '../math/vectors.ts';
import type { Data, Json } from '../world/json.ts';
import type { World } from './definition.ts';
import type { TypeMark } from './typed.ts';

// A branded plain string could be compared with any literal, and so with a typo.
declare const brand: unique symbol;
/** A player's id, such as `@3`. It is the same after a resume. */
export type PlayerId = `@${string}` & { readonly [brand]: 'player' };
/** The id of an object that the rules spawned, such as `#12`. It is never used again. */
export type SpawnedId = `#${string}` & { readonly [brand]: 'spawned' };

type Part<T, Key extends string> = Key extends keyof T ? NonNullable<T[Key]> : Record<never, never>;
type Names<T> = keyof T & string;

/** The ids that a world's definition gives. */
export type WorldObjectId<W extends World> = Names<W['definition']['objects']>;
/** Any object's id. */
export type ObjectId<W extends World = World> = WorldObjectId<W> | SpawnedId;
/** The name of a kind. */
export type KindName<W extends World = World> = Names<W['definition']['kinds']>;
export type KindOf<W extends World, Id extends WorldObjectId<W>> = W['definition']['objects'][Id]['kind'] & KindName<W>;
/** `left`, `right`, or one of the world's `sources`. */
export type SourceName<W extends World = World> =
  'left' | 'right' | (Part<W['definition'], 'sources'> extends readonly (infer Name extends string)[] ? Name : never);

/** What can be locked on to. */
export type TargetId<W extends World = World> = ObjectId<W> | PlayerId;

type ActionStates<T> = T extends { readonly actions?: infer Actions }
  ?
      | Names<Actions>
      | (Actions[keyof Actions] extends infer Action ? (Action extends { next: infer Next } ? Next : never) : never)
  : never;
type Listed<T> = T extends readonly (infer Item)[] ? Item : never;
type UseStates<Use> = Use extends { readonly state: infer First }
  ? First | ActionStates<Use> | ActionStates<Listed<Part<Use, 'sides'>>> | Listed<Part<Use, 'states'>>
  : never;
/** The states of one kind, or of all. */
export type StateName<W extends World = World, Kind extends KindName<W> = KindName<W>> = Kind extends unknown
  ? UseStates<Part<W['definition']['kinds'][Kind], 'use'>> & string
  : never;

// `any`, as JSON.parse returns it, would pass for a mark of `unknown`.
type Marked<T> = 0 extends 1 & T ? never : T extends TypeMark<infer Exact> ? Exact : never;
type Widen<T> = [Marked<T>] extends [never] ? WidenValue<T> : Marked<T>;
// A first value of 0 means any number, an empty list any list, and null anything.
type WidenValue<T> = T extends string
  ? string
  : T extends number
    ? number
    : T extends boolean
      ? boolean
      : T extends null
        ? Json
        : T extends readonly (infer Item)[]
          ? readonly ([Item] extends [never] ? Json : Widen<Item>)[]
          : { readonly [Key in keyof T]: Widen<T[Key]> } & Data;
type Declared<T> = string extends keyof T ? Data : { readonly [Key in keyof T]: Widen<T[Key]> } & Data;

export type RoomData<W extends World> = Declared<Part<W['definition'], 'data'>>;
export type PlayerData<W extends World> = Declared<Part<W['definition'], 'playerData'>>;
export type KindData<W extends World, Kind extends KindName<W>> = Declared<
  Part<W['definition']['kinds'][Kind], 'data'>
>;

type DeclaredIn<T, Key extends string> = Key extends keyof T
  ? Declared<NonNullable<T[Key]>> | (undefined extends T[Key] ? null : never)
  : null;
/** These two are null where the world declares no private data. */
export type PlayerPrivate<W extends World> = DeclaredIn<W['definition'], 'playerPrivate'>;
export type KindPrivate<W extends World, Kind extends KindName<W>> = DeclaredIn<
  W['definition']['kinds'][Kind],
  'private'
>;

interface FieldValues {
  string: string;
  number: number;
  boolean: boolean;
  vec3: ReadonlyVec3;
  json: Json;
}
type Messages<W extends World, To extends string> = Part<Part<W['definition'], 'messages'>, To>;
type Recipient = 'toServer' | 'toClient' | 'toObject' | 'questions';
export type MessageType<W extends World, To extends Recipient> = Names<Messages<W, To>>;
export type Payload<W extends World, To extends Recipient, Type extends MessageType<W, To>> = {
  readonly [Field in keyof Messages<W, To>[Type]]: FieldValues[Messages<W, To>[Type][Field] & keyof FieldValues];
};
