import type { Hand, Room } from '../core/api.ts';
import type { Button } from './buttons.ts';

/** Whether `interact` does anything to an object. */
export function interacts(room: Room, id: string | null): boolean {
  const kind = room.world.definition.kinds[room.objects.get(id)?.kind ?? ''];
  return kind?.interact === true || kind?.handle?.type === 'button';
}

/** Ties a hold to the button that began it. */
export class UseButton {
  readonly #room: Room;
  #button: string | null = null;

  constructor(room: Room) {
    this.#room = room;
  }

  press(button: string, id?: string): void {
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
  release(button: string): void {
    if (button !== this.#button) return;
    this.#button = null;
    if (this.#holding) this.#room.cancelUse();
  }

  get #holding(): boolean {
    return this.#room.using.phase === 'holding';
  }
}

/** Offers what a hand holds to anyone, or withdraws the offer. */
export function toggleOffer(room: Room, hand: Hand): void {
  const held = room.objects.get(hand.held);
  if (held) void hand.offer(held.offeredTo ? null : undefined);
}

/** Locks, unlocks or switches. False if the button has nothing to do with a lock just now. */
export function workLock(room: Room, button: Button): boolean {
  const { lockTarget } = room.me;
  const { lock, kinds } = room.world.definition;
  if (button === 'secondary' && (lock || Object.values(kinds).some(({ target }) => target))) {
    void (lockTarget ? room.unlock() : room.lock());
  } else if (
    (button === 'flickLeft' || button === 'flickRight') &&
    lockTarget &&
    room.lockPool.some((id) => id !== lockTarget)
  ) {
    void room.switchTarget(button === 'flickLeft' ? 'previous' : 'next');
  } else return false;
  return true;
}
