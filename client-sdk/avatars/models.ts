import type { Object3D } from 'three';
import type { HumanoidSettings, Stage } from './load.ts';
import { disposeOf, download, prepare } from './load.ts';
import type { Model } from './model.ts';
import { inTurn, within } from './turns.ts';

/** One player's use of a model. */
export interface Loan {
  end(): void;
}

interface Entry {
  readonly model: Promise<Model>;
  readonly unwanted: AbortController;
  loans: number;
}

/** Players choose the URLs, so there could be any number. */
const MAX_WARNINGS = 1000;
const MAX_SHOWN_URL = 200;

/** Loads each URL once, for as long as anyone wears it. */
export class Models {
  readonly #settings: HumanoidSettings;
  readonly #entries = new Map<string, Entry>();
  readonly #warned = new Set<string>();

  constructor(settings: HumanoidSettings) {
    this.#settings = settings;
  }

  /** Calls `wear` when the model is ready, unless the loan has ended by then. */
  borrow(url: string, { renderer, scene, camera }: Stage, wear: (model: Model) => void): Loan {
    const entry = this.#entries.get(url) ?? this.#load(url, { renderer, scene, camera });
    let hasEnded = false;
    entry.loans++;
    entry.model
      .then((model) => inTurn(() => hasEnded || wear(model)))
      .catch((error) => hasEnded || this.warn(JSON.stringify(url.slice(0, MAX_SHOWN_URL)), error));
    return {
      end: (): void => {
        hasEnded = true;
        if (--entry.loans > 0) return;
        this.#entries.delete(url);
        entry.unwanted.abort();
        const free = ({ scene }: { scene: Object3D }): void => disposeOf(scene);
        entry.model.then(free, () => {});
      },
    };
  }

  warn(which: string, error: unknown): void {
    if (this.#warned.has(which) || this.#warned.size >= MAX_WARNINGS) return;
    this.#warned.add(which);
    const cause = error instanceof Error ? error.message : String(error);
    console.warn(`handhold: the model ${which} is not used, and the default avatar stays: ${cause}`);
  }

  #load(url: string, stage: Stage): Entry {
    const settings = this.#settings;
    const unwanted = new AbortController();
    const limit = <T>(what: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> =>
      within(settings.timeoutMs, `${what} took over ${settings.timeoutMs} ms (timeoutMs)`, unwanted.signal, work);
    const model = limit('the download', (signal) => download(url, settings, signal)).then((files) =>
      inTurn(() => limit('preparing it', (signal) => prepare(files, settings, stage, signal))),
    );
    const entry = { model, unwanted, loans: 0 };
    this.#entries.set(url, entry);
    return entry;
  }
}
