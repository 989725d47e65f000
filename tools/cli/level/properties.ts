import { isFiniteVector } from '../../../shared/math/vectors.ts';
import { isPlainObject } from '../../../shared/world/json.ts';
import { InputError } from '../arguments.ts';

/** These never affect play. */
const LABELS = ['name', 'extras'];

/**
 * An object in a file's JSON. It checks each value that is asked for and remembers its key, so whatever nobody has
 * asked for can be named as left out, even if it is newer than this code.
 */
export class Properties {
  readonly #json: Readonly<Record<string, unknown>>;
  readonly #path: string;
  /** What it belongs to, for messages. */
  readonly owner: string;
  readonly #asked = new Set(LABELS);
  readonly #children = new Map<string, Properties[]>();

  constructor(json: unknown, path: string, owner: string) {
    this.#path = path;
    this.owner = owner;
    if (!isPlainObject(json)) throw this.#fault(path, 'an object', json);
    this.#json = json;
  }

  get keys(): string[] {
    return Object.keys(this.#json);
  }

  has(key: string): boolean {
    return this.#json[key] !== undefined;
  }

  /** For what does not affect play. */
  skip(...keys: string[]): void {
    for (const key of keys) this.#asked.add(key);
  }

  number(key: string, min = -Infinity): number | undefined {
    const what = min > -Infinity ? `a number of at least ${min}` : 'a number';
    return this.#get(key, what, (value) => Number.isFinite(value) && (value as number) >= min);
  }

  numbers(key: string, length: number): number[] | undefined {
    return this.#get(key, `${length} numbers`, (value) => isFiniteVector(value, length));
  }

  flag(key: string): boolean | undefined {
    return this.#get(key, 'true or false', (value) => typeof value === 'boolean');
  }

  text(key: string): string | undefined {
    return this.#get(key, 'a string', (value) => typeof value === 'string');
  }

  texts(key: string): string[] | undefined {
    const isText = (item: unknown): boolean => typeof item === 'string';
    return this.#get(key, 'a list of strings', (value) => Array.isArray(value) && value.every(isText));
  }

  choice<Value>(key: string, choices: Readonly<Record<string, Value>>): Value | undefined {
    const names = Object.keys(choices);
    const name = this.#get<string>(key, `one of ${names.join(', ')}`, (value) => names.includes(value as string));
    return name === undefined ? undefined : choices[name];
  }

  /** The item whose index it gives. OMI's extensions write -1 for none. */
  item<Item>(key: string, items: readonly Item[]): Item | undefined {
    const index = this.#get<number>(
      key,
      `an index below ${items.length}`,
      (value) => value === -1 || isIn(items, value),
    );
    return items[index ?? -1];
  }

  items<Item>(key: string, items: readonly Item[]): Item[] | undefined {
    const fits = (value: unknown): boolean => Array.isArray(value) && value.every((index) => isIn(items, index));
    return this.#get<number[]>(key, `a list of indexes below ${items.length}`, fits)?.map((index) => items[index]!);
  }

  child(key: string): Properties | undefined {
    return this.has(key) ? this.#open(key, [this.#json[key]], () => '')[0] : undefined;
  }

  children(key: string): Properties[] {
    return this.#open(key, this.#get<unknown[]>(key, 'a list', Array.isArray) ?? [], (index) => `[${index}]`);
  }

  require<Value>(key: string, value: Value | undefined): Value {
    if (value === undefined) throw this.#fault(this.#pathOf(key), 'a value', this.#json[key]);
    return value;
  }

  /** The paths of the keys that nobody has asked for. An item of a list that nothing used has none. */
  unread(): string[] {
    return this.keys.flatMap((key) => {
      if (!this.#asked.has(key)) return this.#pathOf(key).replace(/\[\d+]/g, '');
      const children = this.#children.get(key) ?? [];
      const isList = Array.isArray(this.#json[key]);
      return children
        .filter((child) => !isList || child.#asked.size > LABELS.length)
        .flatMap((child) => child.unread());
    });
  }

  #open(key: string, values: readonly unknown[], suffixOf: (index: number) => string): Properties[] {
    this.#asked.add(key);
    const children =
      this.#children.get(key) ??
      values.map((json, i) => new Properties(json, this.#pathOf(key) + suffixOf(i), this.owner));
    this.#children.set(key, children);
    return children;
  }

  #get<Value>(key: string, what: string, fits: (value: unknown) => boolean): Value | undefined {
    this.#asked.add(key);
    const value = this.#json[key];
    if (value !== undefined && !fits(value)) throw this.#fault(this.#pathOf(key), what, value);
    return value as Value | undefined;
  }

  #pathOf(key: string): string {
    return this.#path ? `${this.#path}.${key}` : key;
  }

  #fault(path: string, what: string, value: unknown): InputError {
    const got = JSON.stringify(value)?.slice(0, 200) ?? 'nothing';
    return new InputError(`${path || 'the extensions'} of ${this.owner}: expected ${what}, got ${got}.`);
  }
}

function isIn(items: readonly unknown[], index: unknown): boolean {
  return Number.isInteger(index) && (index as number) >= 0 && (index as number) < items.length;
}
