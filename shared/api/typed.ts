import type { Json } from '../world/json.ts';

declare const declared: unique symbol;

/** Carries the type that `typed` was given. No value really has this key. */
export type TypeMark<T> = { readonly [declared]: T };

/**
 * Gives a key of a world's data its exact type, where its first value does not show it: `typed<Team | null>(null)`.
 * Declare an object's type with `type`, because TypeScript does not take an `interface` for JSON.
 */
export function typed<T extends Json>(first: T): T | (T & TypeMark<T>) {
  return first;
}
