import type { RoomObject } from '../../../shared/api/views.ts';
import { type Button, interacts } from '../../controls/actions.ts';
import { holsterPlace, kindOf } from './landing.ts';
import type { Parts } from './parts.ts';

const BUTTON_KEYS: Readonly<Record<string, Button>> = {
  KeyE: 'interact',
  KeyG: 'primary',
  KeyV: 'secondary',
  KeyC: 'stick',
  BracketLeft: 'flickLeft',
  BracketRight: 'flickRight',
};

/** The keys that have a button on a touch screen, from the corner outwards. */
export const PAD_KEYS = {
  KeyE: 'touch E',
  KeyX: 'touch X',
  KeyC: 'touch C',
  KeyG: 'touch G',
  KeyQ: 'touch Q',
  KeyR: 'touch R',
  KeyH: 'touch H',
  KeyV: 'touch V',
  BracketRight: 'touch ]',
} as const;

/** What the keys do, on a keyboard or on a touch screen's buttons. */
export class Keys {
  /** By code. */
  readonly down = new Set<string>();
  readonly #parts: Parts;

  constructor(parts: Parts, page: Window, until: AddEventListenerOptions) {
    this.#parts = parts;
    page.addEventListener('keydown', (event) => this.#onKeyDown(event), until);
    page.addEventListener('keyup', ({ code }) => this.set(code, false), until);
  }

  /** Truthy for each key that would do something just now. */
  get useful(): Record<keyof typeof PAD_KEYS, unknown> {
    const { room, hands } = this.#parts;
    const { me } = room;
    const { held } = hands;
    const anyHeld = held ?? hands.other.hand.held;
    const isWorn = ({ attachedTo }: RoomObject): boolean => attachedTo === me.id;
    return {
      KeyE: room.prompt ?? room.using.object ?? interacts(room, hands.active.hand.held),
      KeyX: anyHeld,
      KeyC: held && (kindOf(room, held).pen ?? kindOf(room, held).eraser),
      KeyG: held,
      KeyQ: anyHeld,
      KeyR: held && kindOf(room, held).grab?.hands === 2,
      KeyH: held ? holsterPlace(room, held) : room.world.definition.holsters && [...room.objects.values()].some(isWorn),
      KeyV: me.lockTarget ?? me.softTarget,
      BracketRight: me.lockTarget && room.lockPool.length > 1,
    };
  }

  set(code: string, down: boolean): void {
    const { hands, actions } = this.#parts;
    if (down === this.down.has(code)) return;
    if (down) this.down.add(code);
    else this.down.delete(code);
    const button = BUTTON_KEYS[code];
    if (!(button ? actions.hear(button, down, hands.active.hand) : down)) return;
    if (button === 'interact') this.#interact();
    else if (code === 'KeyQ') hands.swap();
    else if (code === 'KeyR') hands.toggleHelper();
    else if (code === 'KeyH') hands.toggleHolster();
    else if (code === 'KeyX') hands.drop();
  }

  lift(): void {
    for (const code of this.down) this.set(code, false);
  }

  #onKeyDown(event: KeyboardEvent): void {
    const { code, target } = event;
    const typing = (target as Element | null)?.closest?.('input, textarea, select, [contenteditable], dialog');
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (code.startsWith('Arrow')) event.preventDefault();
    this.set(code, true);
  }

  /** What is held comes first, then what is under the cursor, then what is prompted. */
  #interact(): void {
    const { room, hands, pointing, actions } = this.#parts;
    const { hand } = hands.active;
    const { focus } = pointing;
    if (interacts(room, hand.held ?? focus)) void hand.interact(hand.held ?? focus ?? undefined);
    else if (focus && room.objects.get(focus)?.usable) actions.startUse('interact', focus);
    else if (room.prompt) actions.startUse('interact');
  }
}
