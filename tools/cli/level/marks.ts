import type { Node } from '@gltf-transform/core';
import { type Data, isPlainObject } from '../../../shared/world/json.ts';
import { InputError } from '../arguments.ts';
import { nameOf } from './geometry.ts';

const SHAPES = ['hull', 'box', 'sphere', 'mesh'] as const;

/** What a node's custom properties say. Those with other names belong to other tools. */
export interface Marks {
  readonly ignore: boolean;
  readonly spawn: boolean;
  readonly kind: string | undefined;
  readonly data: Data | undefined;
  readonly settings: KindMarks;
}

export interface KindMarks {
  readonly shape?: (typeof SHAPES)[number];
  readonly mass?: number;
  readonly grab?: boolean;
  readonly interact?: boolean;
  readonly tags?: string[];
}

export const NO_MARKS: Marks = { ignore: false, spawn: false, kind: undefined, data: undefined, settings: {} };

/** Each reader gives undefined for a value that it cannot use. */
type Reader<Value> = readonly [expected: string, read: (value: unknown) => Value | undefined];

// Older versions of Blender have no boolean properties, and people type what they mean.
const FLAGS = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));
const flag: Reader<boolean> = ['true or false', (value) => FLAGS.get(String(value).trim().toLowerCase())];
const name: Reader<string> = ['a name', (value) => (typeof value === 'string' && value.trim()) || undefined];
const mass: Reader<number> = ['kilograms above 0', (value) => (Number(value) > 0 ? Number(value) : undefined)];
const shape: Reader<KindMarks['shape']> = [
  `one of ${SHAPES.join(', ')}`,
  (value) => SHAPES.find((each) => each === String(value).trim().toLowerCase()),
];
const tags: Reader<string[]> = ['names with commas between', (value) => String(value).match(/[^,\s]+/g) ?? undefined];
const data: Reader<Data> = [
  'a JSON object',
  (value) => {
    try {
      const parsed: unknown = typeof value === 'string' ? JSON.parse(value) : value;
      return isPlainObject(parsed) ? (parsed as Data) : undefined;
    } catch {
      return undefined;
    }
  },
];

/** Blender has custom properties on both an object and its mesh. The object's win. A body needs no `kind`. */
export function marksOf(node: Node, hasPhysics: boolean): Marks {
  const entries = Object.entries({ ...node.getMesh()?.getExtras(), ...node.getExtras() });
  const extras = new Map(entries.map(([key, value]) => [key.trim().toLowerCase(), value]));

  function read<Value>(key: string, [expected, convert]: Reader<Value>): Value | undefined {
    if (!extras.has(key)) return undefined;
    const value = convert(extras.get(key));
    if (value !== undefined) return value;
    const got = JSON.stringify(extras.get(key));
    throw new InputError(`the property "${key}" of "${nameOf(node)}": expected ${expected}, got ${got}.`);
  }

  const kind = read('kind', name);
  const isObject = hasPhysics || kind !== undefined;
  const readers: Record<keyof KindMarks, Reader<unknown>> = { shape, mass, grab: flag, interact: flag, tags };
  const given = Object.entries(readers).filter(([key]) => isObject && extras.has(key));
  return {
    ignore: read('ignore', flag) ?? false,
    spawn: read('spawn', flag) ?? false,
    kind,
    data: isObject ? read('data', data) : undefined,
    settings: Object.fromEntries(given.map(([key, reader]) => [key, read(key, reader)])),
  };
}

/** Properties that do nothing without `kind`, which has probably been forgotten. */
export function strayMarks(node: Node): string[] {
  return Object.keys(node.getExtras()).filter((key) => /^(mass|grab|interact)$/i.test(key));
}
