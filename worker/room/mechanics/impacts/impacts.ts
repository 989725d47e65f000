import { clamp } from '../../../../shared/math/vectors.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import * as field from '../../../../shared/world/fields.ts';
import type { Touch } from '../../../physics/touches.ts';
import type { Parts } from '../../core.ts';
import type { TickMoves } from '../../motion/moves.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { settingsOf } from '../../views/object-view.ts';
import { Embedding, type EmbeddingParts } from './embedding.ts';
import { type SwingParts, Swings } from './swings.ts';
import { isThroughWall } from './through-walls.ts';

type ImpactParts = EmbeddingParts & SwingParts & Parts<'changes' | 'lifetime' | 'setObjectField' | 'allowances'>;

/** Gentler touches are not impacts. */
const MIN_SPEED = 0.5;
/** A collapsing pile makes more impacts than anyone can hear. Clients get the hardest; rules get them all. */
const MAX_SENT_PER_TICK = 8;

/** Reports what meets what, and does the damage. */
export class Impacts implements ServerMechanic {
  readonly objectApi: ServerMechanic['objectApi'] = {
    damage: (object, amount) => {
      settingsOf(object, 'damage', 'damage');
      this.#damage(object, field.finite(amount, 'amount'));
    },
  };
  readonly embedding: Embedding;
  readonly #room: ImpactParts;
  readonly #swings: Swings;

  constructor(room: ImpactParts) {
    this.#room = room;
    this.#swings = new Swings(room);
    this.embedding = new Embedding(room, this);
  }

  judge(moves: TickMoves, touches: readonly Touch<LiveObject>[], held: Iterable<LiveObject>): void {
    const { scene, provisional, tickMs } = this.#room;
    const hard = this.#swings.asSeen(moves, touches, held).filter(({ speed }) => speed >= MIN_SPEED);
    const seen = new Set<string>();
    let sent = 0;
    for (const touch of hard.sort((a, b) => b.speed - a.speed)) {
      // A compound touches with several pieces at once.
      const pair = [touch.item.index, touch.other.index].sort().join();
      if (seen.has(pair) || isThroughWall(scene, touch)) continue;
      seen.add(pair);
      // A blow is a player's own act, and does not wait to see what becomes of the body that it sets off.
      const causes = isHeld(scene.rootOf(touch.item)) ? [touch.item] : [touch.item, touch.other];
      provisional.after(causes, touch.timeMs ?? tickMs, (happened) => {
        if (happened && this.allow(touch)) this.apply(touch, sent++ < MAX_SENT_PER_TICK);
      });
    }
  }

  allow({ item, other, position, speed }: Touch<LiveObject>): boolean {
    const exist = (): boolean => !item.destroyed && !other.destroyed;
    const event = { object: item.view, other: other.view, position, speed };
    return exist() && this.#room.rules.ask('canImpact', event) && exist();
  }

  apply({ item, other, position, speed }: Touch<LiveObject>, send: boolean): void {
    const { changes, rules, allowances } = this.#room;
    if (send) changes.event({ type: 'impact', object: item.index, other: other.index, position, speed });
    // Not by whoever holds what it struck.
    allowances.paidBy(isHeld(item) ? item.sentBy : null, () => {
      rules.notify('onImpact', { object: item.view, other: other.view, position, speed });
      for (const object of [item, other]) {
        const settings = object.kind.damage;
        if (settings && speed > settings.minSpeed)
          this.#damage(object, (speed - settings.minSpeed) * settings.perSpeed);
      }
    });
  }

  #damage(object: LiveObject, amount: number): void {
    const room = this.#room;
    const full = object.kind.damage?.health;
    if (full === undefined || object.health === null || object.destroyed) return;
    room.setObjectField(object, 'health', clamp(Math.round((object.health - amount) * 1000) / 1000, 0, full));
    if (object.health === 0) room.lifetime.destroy(object, 'damage');
  }
}
