import { actionOf, byUseRange, chooseAction, gazeAngle, isVisible } from '../../../../shared/mechanics/use/check.ts';
import type { UseSettings } from '../../../../shared/mechanics/use/definition.ts';
import type { Prompt } from '../../api.ts';
import type { Client } from '../../core.ts';
import type { ShownObject } from '../../state.ts';
import type { Runs } from './runs.ts';
import { checkOwnUse, ownHoldMs, userOf } from './user.ts';

/** Which usable objects the player can see, and which of them a press would take. */
export class Prompts {
  current: Prompt | null = null;
  readonly #client: Client;
  readonly #runs: Runs;
  /** Whether each visible object is usable. */
  readonly #visible = new Map<ShownObject, boolean>();

  constructor(client: Client, runs: Runs) {
    this.#client = client;
    this.#runs = runs;
  }

  update(): void {
    const { scene, me, events } = this.#client;
    const near = scene.indexOf(byUseRange).near(me.head.position, 0);
    for (const object of this.#visible.keys()) if (!near.includes(object)) this.#note(object, false, false);
    if (near.length === 0 && !this.current) return;
    const user = userOf(this.#client);
    let best: ShownObject | null = null;
    let bestRank = -Infinity;
    for (const object of near) {
      const visible = isVisible(scene, user, object);
      const usable = visible && checkOwnUse(this.#client, this.#runs, object, false) === null;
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
    const prompt = this.current;
    const holdMs = ownHoldMs(this.#client, best);
    const same = !prompt || (prompt.usable === usable && prompt.text === text && prompt.holdMs === holdMs);
    if (prompt?.object === best?.id && same) return;
    this.current = best && { object: best.id, usable, text, holdMs };
    events.emit('promptChanged', { prompt: this.current });
  }

  #note(object: ShownObject, visible: boolean, usable: boolean): void {
    if (this.#visible.get(object) === (visible ? usable : undefined)) return;
    if (visible) this.#visible.set(object, usable);
    else this.#visible.delete(object);
    this.#client.events.emit('visibilityChanged', { object: object.id, visible, usable });
  }

  /** The highlighted object, or a fresh pick if that has stopped being usable. */
  pick(): ShownObject | null {
    const highlighted = (): ShownObject | null =>
      (this.current && this.#client.scene.byId.get(this.current.object)) ?? null;
    const shown = highlighted();
    if (shown && !shown.use && checkOwnUse(this.#client, this.#runs, shown, false) === null) return shown;
    this.update();
    return highlighted() ?? shown;
  }
}
