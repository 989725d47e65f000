import type { Answer, Refusal } from '../../../../shared/api/reasons.ts';
import { actionOf, chooseAction } from '../../../../shared/mechanics/use/check.ts';
import type { Client } from '../../core.ts';
import type { Intent } from '../../prediction.ts';
import type { ShownObject } from '../../state.ts';
import type { Prompts } from './prompts.ts';
import type { Runs } from './runs.ts';
import { checkOwnUse, ownHoldMs } from './user.ts';

interface Hold {
  readonly object: ShownObject;
  readonly startedMs: number;
  readonly resolve: (answer: Promise<Answer<string>>) => void;
}

/** From a press to its request, through any hold. */
export class Pressing {
  hold: Hold | null = null;
  readonly #client: Client;
  readonly #runs: Runs;
  readonly #prompts: Prompts;

  constructor(client: Client, runs: Runs, prompts: Prompts) {
    this.#client = client;
    this.#runs = runs;
    this.#prompts = prompts;
  }

  get progress(): number {
    const { hold } = this;
    if (!hold) return 0;
    const holdMs = ownHoldMs(this.#client, hold.object);
    return holdMs > 0 ? Math.min(1, (this.#client.nowMs - hold.startedMs) / holdMs) : 1;
  }

  use(id: string | undefined): Promise<Answer<string>> {
    const client = this.#client;
    const { scene, prediction, checks } = client;
    const object = id === undefined ? this.#prompts.pick() : (scene.byId.get(id) ?? null);
    const intent: Intent = { type: 'use', source: null, target: id ?? object?.id ?? null, object };
    const refusal = client.online ? checkOwnUse(client, this.#runs, object, true) : 'Disconnected';
    if (refusal && (checks || !client.online)) return prediction.refuse(intent, refusal);
    this.clearHold('HoldTooShort');
    if (!object || ownHoldMs(client, object) === 0 || !checks) return this.#request(intent, refusal === null);
    void prediction.submit({ ...intent, type: 'hold', reportAs: () => null }, { type: 'hold', object: object.index });
    return new Promise((resolve) => {
      this.hold = { object, startedMs: client.nowMs, resolve };
    });
  }

  cancel(): Promise<Answer<string>> {
    const { hold } = this;
    this.clearHold('HoldTooShort');
    const runs = this.#runs;
    return hold && !runs.own ? Promise.resolve({ ok: true, target: hold.object.id }) : runs.cancel();
  }

  clearHold(reason: Refusal): void {
    const { hold } = this;
    if (!hold) return;
    const { events, prediction } = this.#client;
    this.hold = null;
    events.emit('holdCleared', { object: hold.object.id, reason });
    hold.resolve(prediction.refuse({ type: 'use', source: null, target: hold.object.id }, reason));
  }

  updateHold(): void {
    const { hold } = this;
    if (!hold) return;
    const { object } = hold;
    const refusal = checkOwnUse(this.#client, this.#runs, this.#client.scene.get(object.index), true);
    if (refusal) return this.clearHold(refusal);
    if (this.progress < 1) return;
    this.hold = null;
    hold.resolve(this.#request({ type: 'use', source: null, target: object.id, object }, true));
  }

  #request(intent: Intent, predicts: boolean): Promise<Answer<string>> {
    const { me, prediction, checks } = this.#client;
    const runs = this.#runs;
    const object = intent.object ?? null;
    // The old use's end goes out first. A listener of that end may start another, which then stands.
    if (!runs.isBound) runs.own?.run.end(true, true);
    if (runs.own && checks) return prediction.refuse(intent, 'Occupied');
    const { side, action } = chooseAction(me, object);
    const runnable = object && (predicts || actionOf(object, { side, action })) && !runs.own;
    const predicted = runnable ? runs.predict(object, { id: prediction.nextNumber(null), side, action }) : null;
    const answer = prediction.submit<string>(
      { ...intent, overlay: predicted?.overlay, answered: predicted?.answered },
      { type: 'use', object: object?.index ?? null, side, action },
    );
    predicted?.run.start();
    return answer;
  }
}
