type Work = () => unknown;
/** A `Map` or a `WeakMap`. */
type Entries<Key, Value> = Pick<Map<Key, Value>, 'has' | 'get' | 'delete'> & { set(key: Key, value: Value): unknown };

/**
 * Takes back what a rule has changed in memory, if it throws. Whatever changes state that a rule can reach says so here
 * first. Outside a rule nothing is recorded.
 */
export class Undo {
  /** What the innermost running rule has had copied. Null outside a rule. */
  #kept: Set<object> | 'nothing' | null = null;
  readonly #undos: Work[] = [];
  readonly #repairs: Work[] = [];
  readonly #deferred: Work[] = [];

  get isRecording(): boolean {
    return this.#kept !== null;
  }

  /** Runs game code. It may run within other game code, and then fails alone. */
  atomically<Result>(code: () => Result): Result {
    const outer = this.#kept;
    const [undos, repairs, deferred] = [this.#undos.length, this.#repairs.length, this.#deferred.length];
    this.#kept = 'nothing';
    try {
      return code();
    } catch (error) {
      this.#kept = null;
      this.#deferred.length = deferred;
      for (const undo of this.#undos.splice(undos).reverse()) undo();
      for (const repair of new Set(this.#repairs.slice(repairs))) repair();
      throw error;
    } finally {
      this.#kept = outer;
      if (outer === null) this.#commit();
    }
  }

  /** Says how to reverse a change. */
  onFailure(undo: Work): void {
    if (this.#kept) this.#undos.push(undo);
  }

  /** For what follows from the state, such as an index. It runs once everything is back. */
  afterFailure(repair: Work): void {
    if (this.#kept) this.#repairs.push(repair);
  }

  /** For what could not be taken back. It waits until the rule has returned. */
  onSuccess(work: Work): void {
    if (this.#kept) this.#deferred.push(work);
    else work();
  }

  /** Copies an object, list, map or set, one level deep, before it changes. A large one should be an `UndoMap` or `UndoSet`. */
  keep(target: object | null | undefined): void {
    if (this.#kept === null || !target) return;
    if (this.#kept === 'nothing') this.#kept = new Set();
    if (!this.#kept.has(target)) this.#undos.push(restorerOf(target));
    this.#kept.add(target);
  }

  /** The same for one entry of a map. */
  keepEntry<Key, Value>(map: Entries<Key, Value>, key: Key): void {
    if (!this.#kept) return;
    const [had, value] = [map.has(key), map.get(key)];
    this.#undos.push(() => (had ? map.set(key, value as Value) : map.delete(key)));
  }

  #commit(): void {
    if (this.#undos.length + this.#repairs.length + this.#deferred.length === 0) return;
    this.#undos.length = this.#repairs.length = 0;
    for (const work of this.#deferred.splice(0)) work();
  }
}

/** A map that records its own changes. An entry that is put back goes to the end. */
export class UndoMap<Key, Value> extends Map<Key, Value> {
  readonly #undo: Undo;

  constructor(undo: Undo) {
    super();
    this.#undo = undo;
  }

  override set(key: Key, value: Value): this {
    this.#undo.keepEntry(this, key);
    return super.set(key, value);
  }

  override delete(key: Key): boolean {
    if (this.has(key)) this.#undo.keepEntry(this, key);
    return super.delete(key);
  }
}

/** The same for a set. */
export class UndoSet<Value> extends Set<Value> {
  readonly #undo: Undo;

  constructor(undo: Undo) {
    super();
    this.#undo = undo;
  }

  override add(value: Value): this {
    if (this.#undo.isRecording && !this.has(value)) this.#undo.onFailure(() => super.delete(value));
    return super.add(value);
  }

  override delete(value: Value): boolean {
    if (this.#undo.isRecording && this.has(value)) this.#undo.onFailure(() => super.add(value));
    return super.delete(value);
  }
}

function restorerOf(target: object): Work {
  if (Array.isArray(target)) {
    const items = [...target];
    return () => Object.assign(target, items, { length: items.length });
  }
  if (!(target instanceof Map || target instanceof Set)) {
    const fields = { ...target };
    return () => Object.assign(target, fields);
  }
  const entries = [...target.entries()];
  return () => {
    target.clear();
    for (const [key, value] of entries) target instanceof Map ? target.set(key, value) : target.add(key);
  };
}
