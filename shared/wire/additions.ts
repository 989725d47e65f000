import { type BitReader, BitWriter, MalformedError } from './bits.ts';
import type { Codec } from './codecs.ts';

/** A number is the mechanic's place among all of them, and then the entry's place in the mechanic's own list. */
const ENTRY_BITS = 3;
const NUMBER_BITS = 5 + ENTRY_BITS;

const body = new BitWriter();

/**
 * The named values of one sort, such as records, that the loaded mechanics have added to the wire. Each travels with
 * its number and its length, so a page can pass over those of a mechanic that it has not loaded.
 */
export class Additions {
  readonly byName = new Map<string, { readonly number: number; readonly codec: Codec<unknown> }>();
  /** By number. A replay puts those of its recording here while it reads a frame. */
  names: string[] = [];
  /** The type to give a case that is not known. */
  readonly unknown: () => string;

  constructor(unknown = (): string => 'unknown') {
    this.unknown = unknown;
  }

  add(place: number, codecs: Readonly<Record<string, Codec<never> | Codec<unknown> | undefined>> = {}): void {
    let number = place << ENTRY_BITS;
    for (const [name, codec] of Object.entries(codecs)) {
      if (!codec) continue;
      this.names[number] = name;
      this.byName.set(name, { number: number++, codec: codec as Codec<unknown> });
    }
  }

  write(writer: BitWriter, name: string, value: unknown): void {
    const { number, codec } = this.byName.get(name) as { number: number; codec: Codec<unknown> };
    codec.write(body.clear(), value);
    writer.write(number, NUMBER_BITS);
    writer.writeUint(body.length);
    writer.append(body);
  }

  read(reader: BitReader): [name: string, value: unknown] | null {
    const name = this.names[reader.read(NUMBER_BITS)] as string;
    const codec = this.byName.get(name)?.codec;
    const length = reader.readUint();
    if (codec) return [name, codec.read(reader)];
    if (length > reader.remaining) throw new MalformedError('the message ends too soon');
    for (let bit = 0; bit < length; bit++) reader.read(1);
    return null;
  }
}

/** A room knows every mechanic. */
function refuse(): never {
  throw new MalformedError('there is no such message');
}

export const RECORDS = new Additions();
export const REQUESTS = new Additions(refuse);
export const NOTICES = new Additions(refuse);

/** Bodies by type, as a union. */
export type Cases<Bodies> = { [Type in keyof Bodies]: { readonly type: Type } & Bodies[Type] }[keyof Bodies];

/** A union that mechanics add cases to.  */
export function withCases<Core extends { type: PropertyKey }, Added>(
  core: Codec<Core>,
  cases: Additions,
): Codec<Core | Added> {
  return {
    write(writer, value): void {
      const { type } = value as { type: string };
      writer.writeFlag(cases.byName.has(type));
      if (cases.byName.has(type)) cases.write(writer, type, value);
      else core.write(writer, value as Core);
    },
    read: (reader) => (reader.readFlag() ? readCase<Added>(reader, cases) : core.read(reader)),
  };
}

export function readCase<Added>(reader: BitReader, cases: Additions): Added {
  const [type, value] = cases.read(reader) ?? [cases.unknown()];
  return { ...(value as object), type } as Added;
}

/** A struct that mechanics add optional fields to. */
export function withFields<Core extends object>(core: Codec<Core>, fields: Additions): Codec<Core> {
  return {
    write(writer, value): void {
      core.write(writer, value);
      for (const name of fields.byName.keys()) {
        if (value[name as never] === undefined) continue;
        writer.writeFlag(true);
        fields.write(writer, name, value[name as never]);
      }
      writer.writeFlag(false);
    },
    read(reader): Core {
      const value = core.read(reader) as Record<string, unknown>;
      while (reader.readFlag()) {
        const field = fields.read(reader);
        if (field) value[field[0]] = field[1];
      }
      return value as Core;
    },
  };
}
