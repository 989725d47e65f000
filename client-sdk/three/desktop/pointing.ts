import type { RoomObject } from '../../../shared/api/views.ts';
import { interacts } from '../../controls/actions.ts';
import type { Room } from '../../core/api.ts';
import { previewUse } from '../use-preview.ts';
import type { Cursor } from './cursor.ts';
import type { Hands } from './hands.ts';
import { hasTag, kindOf } from './landing.ts';
import type { DesktopOptions } from './options.ts';

/** What a click would do. The prompt and the click both go by it. */
export type Click =
  | 'take'
  | 'drag'
  | 'climb'
  | 'sit'
  | 'press'
  | 'use'
  | 'fire'
  | 'swing'
  | 'draw'
  | 'erase'
  | 'tooFarToDraw'
  | 'handsFull'
  | ReturnType<Hands['landing']>
  | null;

/** Works out what the cursor is on, and what a click there would do. */
export class Pointing {
  focus: string | null = null;
  click: Click = null;
  readonly #room: Room;
  readonly #cursor: Cursor;
  readonly #hands: Hands;
  readonly #options: DesktopOptions;

  constructor(room: Room, cursor: Cursor, hands: Hands, options: DesktopOptions) {
    this.#room = room;
    this.#cursor = cursor;
    this.#hands = hands;
    this.#options = options;
  }

  update(): void {
    this.#hands.listCarried();
    this.#cursor.update(this.#hands.carried, this.#hands.active.hand.held ? this.#isOnHandle : this.#actsOnTarget);
    const id = this.#cursor.target?.id ?? null;
    // A full hand can still use what is prompted, as when it brings a key to a door.
    this.focus = (this.#hands.active.hand.held ? this.#usesTarget() : this.#actsOnTarget()) ? id : null;
    this.click = this.#findClick();
  }

  #usesTarget(): boolean {
    const { target } = this.#cursor;
    const { held } = this.#hands;
    if (!target?.usable) return false;
    if (target.id === this.#room.prompt?.object) return true;
    const { refusal } = previewUse(this.#room, target.id);
    // From a step too far, the player is told to go closer, and does not throw the key at the door.
    return !refusal || (refusal === 'OutOfRange' && !!held && this.#actsOnTarget() && this.#clickWith(held) === 'toss');
  }

  #findClick(): Click {
    const room = this.#room;
    const { held } = this.#hands;
    const focus = room.objects.get(this.focus);
    if (!held) {
      if (!focus) return null;
      const { handle, climb, sit } = kindOf(room, focus);
      if (focus.grabbable) return handle ? 'drag' : 'take';
      return climb ? 'climb' : sit ? 'sit' : interacts(room, focus.id) ? 'press' : 'use';
    }
    return focus ? 'use' : this.#clickWith(held);
  }

  #clickWith(held: RoomObject): Click {
    const room = this.#room;
    if (hasTag(room, held, this.#options.guns ?? [])) return 'fire';
    if (kindOf(room, held).strike) return 'swing';
    const landing = this.#hands.landing(held);
    const { target, distance } = this.#cursor;
    const { pen, eraser } = kindOf(room, held);
    if ((pen ?? eraser) && landing !== 'seat') {
      const isOnCanvas = !!target && !!kindOf(room, target).canvas;
      if (isOnCanvas && distance > this.#hands.active.length) return 'tooFarToDraw';
      if (isOnCanvas || (pen ? pen.air !== false : landing !== 'put')) return pen ? 'draw' : 'erase';
    }
    if (!target || !this.#isOnHandle()) return landing;
    // A drawer is a place to put things, and the top of a valve or a lever is not.
    const isPlace = landing === 'put' ? kindOf(room, target).handle?.type === 'slider' : landing !== 'toss';
    return isPlace ? landing : 'handsFull';
  }

  readonly #isOnHandle = (): boolean => {
    const { target } = this.#cursor;
    return !!target?.grabbable && !!kindOf(this.#room, target).handle && this.#actsOnTarget();
  };

  readonly #actsOnTarget = (): boolean => {
    const { target, distance } = this.#cursor;
    if (!target || distance > this.#room.world.limits.rayReach) return false;
    const { active, other } = this.#hands;
    const { climbing, sittingOn } = this.#room.me;
    const kind = kindOf(this.#room, target);
    if (kind.climb) return distance < active.length && (!other.hand.held || !!climbing);
    if (target.id === other.hand.held || target.id === sittingOn) return false;
    if (target.usable && target.usedBy !== this.#room.me.id) return true;
    if (kind.grab?.by === 'touch' && distance > active.length) return false;
    return hasTag(this.#room, target, active.hand.tags) && (target.grabbable || interacts(this.#room, target.id));
  };
}
