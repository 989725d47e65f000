import type { Pose } from '../math/pose.ts';
import * as quat from '../math/quat.ts';
import { clamp, newQuat, type ReadonlyQuat, type ReadonlyVec3 } from '../math/vectors.ts';
import { copyData, copyJson, type Data, type Json, MAX_DATA_BYTES } from '../world/json.ts';
import { type BitReader, type BitWriter, MalformedError, unzigzag, zigzag } from './bits.ts';

/** One description of a value, for both writing and reading. Reading checks every range. */
export interface Codec<T> {
  write(writer: BitWriter, value: T): void;
  read(reader: BitReader): T;
}
export type ValueOf<C> = C extends Codec<infer T> ? T : never;
type Fields = Record<string, Codec<unknown>>;
export type Values<F extends Fields> = { readonly [Key in keyof F]: ValueOf<F[Key]> };

function within(value: number, max: number): number {
  if (value > max) throw new MalformedError(`${value} is over the limit of ${max}`);
  return value;
}

export const flag: Codec<boolean> = {
  write: (writer, value) => writer.writeFlag(value),
  read: (reader) => reader.readFlag(),
};

export function bits(count: number): Codec<number> {
  return { write: (writer, value) => writer.write(value, count), read: (reader) => reader.read(count) };
}

export function uint(max = 2 ** 31 - 1): Codec<number> {
  return { write: (writer, value) => writer.writeUint(value), read: (reader) => within(reader.readUint(), max) };
}

/** A signed number, in steps of one over `perUnit`. What does not fit is clamped. */
export function fixed(perUnit: number): Codec<number> {
  const max = 2 ** 31 - 1;
  return {
    write: (writer, value) => writer.writeUint(zigzag(clamp(Math.round(value * perUnit) || 0, -max, max))),
    read: (reader) => unzigzag(within(reader.readUint(), 2 * max)) / perUnit,
  };
}

export function positive(codec: Codec<number>): Codec<number> {
  return {
    write: codec.write,
    read(reader): number {
      const value = codec.read(reader);
      if (value <= 0) throw new MalformedError(`${value} is not above 0`);
      return value;
    },
  };
}

export function oneOf<const T>(choices: readonly T[]): Codec<T> {
  const count = Math.ceil(Math.log2(choices.length));
  return {
    write: (writer, value) => writer.write(choices.indexOf(value), count),
    read: (reader) => choices[within(reader.read(count), choices.length - 1)] as T,
  };
}

export function nullable<T>(codec: Codec<T>): Codec<T | null> {
  return {
    write(writer, value): void {
      writer.writeFlag(value !== null);
      if (value !== null) codec.write(writer, value);
    },
    read: (reader) => (reader.readFlag() ? codec.read(reader) : null),
  };
}

export function list<T>(codec: Codec<T>, max: number): Codec<readonly T[]> {
  return {
    write(writer, values): void {
      writer.writeUint(values.length);
      for (const value of values) codec.write(writer, value);
    },
    read(reader): T[] {
      // Every item takes a bit at least, which bounds what a short message can make us allocate.
      const length = within(reader.readUint(), Math.min(max, reader.remaining));
      return Array.from({ length }, () => codec.read(reader));
    },
  };
}

/** `required` always travels. Each field of `optional` costs one bit when it is undefined. */
export function struct<R extends Fields, O extends Fields = Record<never, never>>(
  required: R,
  optional?: O,
): Codec<Values<R> & Partial<Values<O>>> {
  const always = Object.entries(required);
  const sometimes = Object.entries(optional ?? {});
  return {
    write(writer, value): void {
      for (const [key, codec] of always) codec.write(writer, value[key]);
      for (const [key, codec] of sometimes) {
        writer.writeFlag(value[key] !== undefined);
        if (value[key] !== undefined) codec.write(writer, value[key]);
      }
    },
    read(reader): Values<R> & Partial<Values<O>> {
      const value: Record<string, unknown> = {};
      for (const [key, codec] of always) value[key] = codec.read(reader);
      for (const [key, codec] of sometimes) if (reader.readFlag()) value[key] = codec.read(reader);
      return value as Values<R> & Partial<Values<O>>;
    },
  };
}

type Tagged<F extends Fields> = { [Key in keyof F]: { readonly type: Key } & ValueOf<F[Key]> }[keyof F];

/** One of several structs, told apart by `type`. */
export function union<F extends Fields>(cases: F): Codec<Tagged<F>> {
  const tag = oneOf(Object.keys(cases));
  return {
    write(writer, value): void {
      tag.write(writer, value.type as string);
      cases[value.type]?.write(writer, value);
    },
    read(reader): Tagged<F> {
      const type = tag.read(reader);
      return Object.assign(cases[type]?.read(reader) as object, { type }) as Tagged<F>;
    },
  };
}

export function text(maxBytes: number): Codec<string> {
  const bytes = list(bits(8), maxBytes);
  return {
    write: (writer, value) => bytes.write(writer, [...new TextEncoder().encode(value)]),
    read: (reader) => new TextDecoder().decode(Uint8Array.from(bytes.read(reader))),
  };
}

const dataText = text(MAX_DATA_BYTES);

function checkedJson<T>(copy: (value: unknown, path: string) => T): Codec<T> {
  return {
    write: (writer, value) => dataText.write(writer, JSON.stringify(value)),
    read(reader): T {
      const source = dataText.read(reader);
      try {
        return copy(JSON.parse(source), 'data');
      } catch (error) {
        throw new MalformedError(error instanceof SyntaxError ? 'data is not JSON' : (error as Error).message);
      }
    },
  };
}

export const data: Codec<Data> = checkedJson(copyData);
export const json: Codec<Json> = checkedJson(copyJson);

export function vector(perUnit: number): Codec<ReadonlyVec3> {
  const part = fixed(perUnit);
  return {
    write(writer, value): void {
      for (const number of value) part.write(writer, number);
    },
    read: (reader) => [part.read(reader), part.read(reader), part.read(reader)],
  };
}

/** The three smallest components, from which the fourth follows. */
export function rotation(bitsEach: number): Codec<ReadonlyQuat> {
  const half = 2 ** (bitsEach - 1) - 1;
  return {
    write(writer, value): void {
      let largest = 0;
      for (let i = 1; i < 4; i++) if (Math.abs(value[i] as number) > Math.abs(value[largest] as number)) largest = i;
      const factor = Math.SQRT2 * half * ((value[largest] as number) < 0 ? -1 : 1);
      writer.write(largest, 2);
      for (let i = 0; i < 4; i++)
        if (i !== largest) writer.write(Math.round((value[i] as number) * factor) + half, bitsEach);
    },
    read(reader): ReadonlyQuat {
      const largest = reader.read(2);
      const value = newQuat([0, 0, 0, 0]);
      for (let i = 0; i < 4; i++) if (i !== largest) value[i] = (reader.read(bitsEach) - half) / (Math.SQRT2 * half);
      value[largest] = Math.sqrt(Math.max(0, 1 - quat.squaredLength(value)));
      quat.normalize(value, value);
      return value;
    },
  };
}

export function pose(rotationBits: number): Codec<Pose> {
  return struct({ position: vector(10_000), rotation: rotation(rotationBits) });
}

export const index: Codec<number> = uint();
export const sourceIndex: Codec<number> = bits(3);
export const amount: Codec<number> = fixed(10_000);
/** To the millimetre. */
export const point: Codec<ReadonlyVec3> = vector(1000);
/** An error in an offset is multiplied by the object's length, so offsets are finer than resting poses. */
export const offset: Codec<Pose> = pose(16);
