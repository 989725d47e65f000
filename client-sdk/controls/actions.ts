import type { World } from '../../shared/api/definition.ts';
import type { Hand, Room } from '../core/api.ts';
import { internalsOf } from '../internals.ts';

/** An input by its meaning. The flicks are of the right stick. */
export type Button = 'grab' | 'interact' | 'primary' | 'secondary' | 'stick' | 'flickLeft' | 'flickRight';

/** Hears each press and release. Returning true from a press takes it, so that its usual action does not run. */
export type ButtonListener<W extends World = World> = (button: Button, down: boolean, hand: Hand<W>) => unknown;

/** Whether `interact` does anything to an object. */
export function interacts(room: Room, id: string | null): boolean {
  const kind = room.world.definition.kinds[room.objects.get(id)?.kind ?? ''];
  return kind?.interact === true || !!kind?.sit || kind?.handle?.type === 'button';
}

/** What buttons do in a headset and at a desk alike. */
export class Actions {
  readonly #room: Room;
  readonly #listener: ButtonListener | undefined;
  /** The one that began the hold. */
  #button: Button | null = null;

  constructor(room: Room, listener: ButtonListener | undefined) {
    this.#room = room;
    this.#listener = listener;
  }

  /** Call for each press and release. Returns true for a press that neither the game nor a mechanic has taken. */
  hear(button: Button, down: boolean, hand: Hand): boolean {
    if (!down) this.endUse(button);
    if (this.#listener?.(button, down, hand) === true && down) return false;
    const { mechanics } = internalsOf(this.#room).client;
    if (mechanics.some(({ onHandButton }) => onHandButton?.(hand, button, down)) || !down) return false;
    if (mechanics.some(({ onButton }) => onButton?.(this.#room, button))) return false;
    if (button === 'primary') toggleOffer(this.#room, hand);
    return true;
  }

  /** Ties the use's hold to this button. */
  startUse(button: Button, id?: string): void {
    // A second button would start the hold afresh.
    if (this.#holding) return;
    const use = this.#room.use(id);
    if (!this.#holding) return;
    this.#button = button;
    void use.then(() => {
      if (!this.#holding) this.#button = null;
    });
  }

  /** Once the hold is over, the use goes on without the button. */
  endUse(button: Button): void {
    if (button !== this.#button) return;
    this.#button = null;
    if (this.#holding) this.#room.cancelUse();
  }

  get #holding(): boolean {
    return this.#room.using.phase === 'holding';
  }
}

/** Offers what a hand holds to anyone, or withdraws the offer. */
function toggleOffer(room: Room, hand: Hand): void {
  const held = room.objects.get(hand.held);
  if (held) void hand.offer(held.offeredTo ? null : undefined);
}
