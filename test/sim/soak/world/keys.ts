import { defineWorld, type WorldDefinition } from '../../../../shared/index.ts';

type Part = Record<string, unknown>;
/** The keys that the product takes in some part of a world, `any` where they are names, or `free` where it is data. */
type Allowed = readonly string[] | 'any' | 'free';

const PROBE = '?';

function errorOf(definition: WorldDefinition): string | null {
  try {
    defineWorld(definition);
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}

/**
 * Which keys some worlds use, out of those that the product has. It learns those from the errors that `defineWorld`
 * gives for an unknown key. Paths are such as `kinds.*.grab.points.*.hand`.
 */
export class KeyCensus {
  readonly #allowed = new Map<string, Allowed>();
  readonly #known = new Set<string>();
  readonly #given = new Set<string>();
  /** Left out at least once, or found to be required. */
  readonly #omitted = new Set<string>();
  readonly #tried = new Set<string>();

  get known(): string[] {
    return [...this.#known];
  }

  get neverOn(): string[] {
    return this.known.filter((path) => !this.#given.has(path));
  }

  get neverOff(): string[] {
    return this.known.filter((path) => !this.#omitted.has(path));
  }

  add(definition: WorldDefinition): void {
    this.#visit(definition, '', (world) => world as WorldDefinition);
  }

  /** `worldWith` gives the whole world with something else in this value's place. */
  #visit(value: unknown, path: string, worldWith: (value: unknown) => WorldDefinition): void {
    if (Array.isArray(value) && typeof value[0] !== 'number') {
      for (const [i, item] of value.entries())
        this.#visit(item, `${path}*.`, (other) => worldWith(value.with(i, other)));
    }
    if (value?.constructor !== Object) return;
    const part = value as Part;
    const allowed = this.#probe(part, path, worldWith);
    if (allowed === 'free') return;
    for (const key of allowed === 'any' ? [] : allowed) {
      const full = path + key;
      this.#known.add(full);
      (part[key] === undefined ? this.#omitted : this.#given).add(full);
      if (this.#omitted.has(full) || this.#tried.has(full)) continue;
      this.#tried.add(full);
      if (errorOf(worldWith({ ...part, [key]: undefined }))?.match(/got (undefined|an object)|got \{/))
        this.#omitted.add(full);
    }
    for (const [key, child] of Object.entries(part))
      this.#visit(child, `${path}${allowed === 'any' ? '*' : key}.`, (other) => worldWith({ ...part, [key]: other }));
  }

  #probe(part: Part, path: string, worldWith: (value: unknown) => WorldDefinition): Allowed {
    // A shape's keys depend on its type.
    const name = `${path} ${part.type}`;
    let allowed = this.#allowed.get(name);
    if (!allowed) {
      const error = errorOf(worldWith({ ...part, [PROBE]: 1 }));
      const keys = error?.match(/unknown key; expected (?:one of (.*)|none)/);
      allowed = keys ? (keys[1]?.split(', ') ?? []) : error ? 'any' : 'free';
      this.#allowed.set(name, allowed);
    }
    return allowed;
  }
}
