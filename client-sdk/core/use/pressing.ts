import type { Answer, Refusal } from '../../../shared/api/reasons.ts';
import { actionOf, checkUse, chooseAction, EXACT, gazeAngle, isVisible, type User } from '../../../shared/use/check.ts';
import type { UseSettings } from '../../../shared/world/use-fields.ts';
import type { Prompt } from '../api-use.ts';
import type { Intent } from '../prediction.ts';
import { type Client, findPlayer, type ShownObject } from '../state.ts';

interface Hold {
  readonly object: ShownObject;
  readonly startedMs: number;
  readonly resolve: (answer: Promise<Answer<string>>) => void;
}

/** From the prompt to the request: what is visible, what a press takes, and the hold. */
export class Pressing {
  /** Of the highlighted object. */
  prompt: Prompt | null = null;
  hold: Hold | null = null;
  readonly #client: Client;
  readonly #user: User;
  /** Whether each visible object is usable. */
  readonly #visible = new Map<ShownObject, boolean>();
  #usedMs = -Infinity;

  constructor(client: Client) {
    const { me } = client;
    this.#client = client;
    this.#user = {
      player: me,
      tolerances: EXACT,
      isClient: true,
      isExempt: false,
      context: (object) => ({
        object: (object as ShownObject).view,
        player: findPlayer(client, me.number)?.view as never,
        held: [...new Set(me.sources.flatMap(({ held }) => held?.view ?? []))],
        data: client.data,
      }),
    };
  }

  get progress(): number {
    const { hold } = this;
    return hold ? Math.min(1, (this.#client.nowMs - hold.startedMs) / (hold.object.kind.use?.holdMs ?? 1)) : 0;
  }

  use(id: string | undefined): Promise<Answer<string>> {
    const client = this.#client;
    const { scene, prediction, checks } = client;
    const object = id === undefined ? this.#pick() : (scene.byId.get(id) ?? null);
    const intent: Intent = { type: 'use', source: null, target: id ?? object?.id ?? null, object };
    const refusal = client.online ? this.#check(object, true) : 'Disconnected';
    if (refusal && (checks || !client.online)) return prediction.refuse(intent, refusal);
    this.clearHold('HoldTooShort');
    if (!object?.kind.use?.holdMs || !checks) return this.#request(intent, refusal === null);
    void prediction.submit({ ...intent, type: 'hold' }, { type: 'hold', object: object.index });
    return new Promise((resolve) => {
      this.hold = { object, startedMs: client.nowMs, resolve };
    });
  }

  cancel(): Promise<Answer<string>> {
    const { hold } = this;
    this.clearHold('HoldTooShort');
    const { runs } = this.#client;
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
    const refusal = this.#check(this.#client.scene.get(object.index), true);
    if (refusal) return this.clearHold(refusal);
    if (this.progress < 1) return;
    this.hold = null;
    hold.resolve(this.#request({ type: 'use', source: null, target: object.id, object }, true));
  }

  updatePrompts(): void {
    const { scene, me, events } = this.#client;
    for (const object of this.#visible.keys()) if (!scene.usables.has(object)) this.#note(object, false, false);
    let best: ShownObject | null = null;
    let bestRank = -Infinity;
    for (const object of scene.usables) {
      const visible = isVisible(scene, this.#user, object);
      const usable = visible && this.#check(object, false) === null;
      this.#note(object, visible, usable);
      if (!visible) continue;
      const use = object.kind.use as UseSettings;
      // Usable comes before priority, and priority before angle.
      const rank = (usable ? 1e12 : 0) + use.priority * 1e6 - gazeAngle(me, object, use);
      if (rank <= bestRank) continue;
      best = object;
      bestRank = rank;
    }
    const action = best && actionOf(best, chooseAction(me, best));
    const usable = !!best && this.#visible.get(best) === true;
    const text = action && action.name === best?.state ? action.prompt : null;
    const { prompt } = this;
    if (prompt?.object === best?.id && (!prompt || (prompt.usable === usable && prompt.text === text))) return;
    this.prompt = best && { object: best.id, usable, text, holdMs: best.kind.use?.holdMs ?? 0 };
    events.emit('promptChanged', { prompt: this.prompt });
  }

  #note(object: ShownObject, visible: boolean, usable: boolean): void {
    if (this.#visible.get(object) === (visible ? usable : undefined)) return;
    if (visible) this.#visible.set(object, usable);
    else this.#visible.delete(object);
    this.#client.events.emit('visibilityChanged', { object: object.id, visible, usable });
  }

  /** The highlighted object, or a fresh pick if that has stopped being usable. */
  #pick(): ShownObject | null {
    const highlighted = (): ShownObject | null =>
      (this.prompt && this.#client.scene.byId.get(this.prompt.object)) ?? null;
    const shown = highlighted();
    if (shown && !shown.use && this.#check(shown, false) === null) return shown;
    this.updatePrompts();
    return highlighted() ?? shown;
  }

  #isBound(): boolean {
    return this.#client.runs.own?.binding === true;
  }

  #check(object: ShownObject | null, pressed: boolean): Refusal | null {
    const { scene, me, nowMs } = this.#client;
    return checkUse(scene, this.#user, {
      ...(object ? chooseAction(me, object) : { side: 0, action: 0 }),
      object,
      sinceLastMs: pressed ? Math.round(nowMs) - this.#usedMs : Infinity,
      busy: this.#isBound() || !!object?.use,
      heldMs: Infinity,
    });
  }

  #request(intent: Intent, predicts: boolean): Promise<Answer<string>> {
    const { me, runs, prediction, nowMs, checks } = this.#client;
    const object = intent.object ?? null;
    // The old use's end goes out first. A listener of that end may start another, which then stands.
    if (!this.#isBound()) runs.own?.run.end(true, true);
    if (runs.own && checks) return prediction.refuse(intent, 'Occupied');
    const { side, action } = object ? chooseAction(me, object) : { side: 0, action: 0 };
    const runnable = object && (predicts || actionOf(object, { side, action })) && !runs.own;
    const predicted = runnable ? runs.predict(object, { id: prediction.nextNumber(null), side, action }) : null;
    const [before, stampMs] = [this.#usedMs, Math.round(nowMs)];
    this.#usedMs = stampMs;
    const answered = (refusal: Refusal | null): void => {
      if (refusal && this.#usedMs === stampMs) this.#usedMs = before;
      predicted?.answered?.(refusal);
    };
    const answer = prediction.submit<string>(
      { ...intent, overlay: predicted?.overlay, answered },
      { type: 'use', object: object?.index ?? null, side, action },
    );
    predicted?.run.start();
    return answer;
  }
}
