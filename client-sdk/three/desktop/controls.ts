import { MathUtils, type Object3D, type PerspectiveCamera, type Ray, Vector3 } from 'three';
import type { World } from '../../../shared/api/definition.ts';
import type { ObjectId } from '../../../shared/api/names.ts';
import type { RoomObject } from '../../../shared/api/views.ts';
import type { Hand, Room } from '../../core/api.ts';
import { interacts, toggleOffer, UseButton, workLock } from '../../webxr/actions.ts';
import type { Button, ButtonListener } from '../../webxr/buttons.ts';
import type { TeleportAim } from '../../webxr/locomotion.ts';
import type { Say } from '../hud/words.ts';
import { previewUse } from '../use-preview.ts';
import { Body } from './body.ts';
import { Catcher } from './catcher.ts';
import { Cursor } from './cursor.ts';
import { Fingers } from './fingers.ts';
import { Hands } from './hands.ts';
import { hasTag, holsterPlace, kindOf } from './landing.ts';
import { TouchPad } from './touch-pad.ts';

/** How mouse, keyboard and touch behave. */
export interface DesktopOptions<W extends World = World> {
  /** Walking speed, in m/s. Default 2.5. */
  readonly moveSpeed?: number;
  /** Whether a double click on the floor teleports. Default true. */
  readonly teleport?: boolean;
  /** Whether a free hand catches what another player throws at you. Default true. */
  readonly autoCatch?: boolean;
  /** The kinds or tags that a click fires while they are held, as E does, in place of putting them down. */
  readonly guns?: readonly string[];
  /** Whether a touch screen gets a stick and buttons. Default true. */
  readonly touchControls?: boolean;
  readonly onButton?: ButtonListener<W>;
}

/** The state of the mouse and keyboard controls, for prompts. */
export interface DesktopControls<W extends World = World> {
  /** The hand that follows the cursor. */
  readonly hand: Hand<W>;
  /** What a click would act on. */
  readonly focus: ObjectId<W> | null;
  /** From the eyes through the cursor. */
  readonly ray: Ray;
}

/** What a click would do. The prompt and the click both go by it. */
type Click = 'take' | 'drag' | 'press' | 'use' | 'fire' | 'swing' | 'handsFull' | ReturnType<Hands['landing']> | null;

const BUTTON_KEYS: Readonly<Record<string, Button>> = {
  KeyE: 'interact',
  KeyG: 'primary',
  KeyV: 'secondary',
  KeyC: 'stick',
  BracketLeft: 'flickLeft',
  BracketRight: 'flickRight',
};
const RADIANS_PER_PIXEL = 0.004;
/** A second press this soon and this near, in pixels, makes a double click. */
const DOUBLE = { ms: 500, mouse: 6, touch: 30 };
const spot = new Vector3();

/** Plays from mouse and keyboard, or by touch. The pointer is never locked, so two windows side by side are easy to work. */
export class Desktop implements DesktopControls {
  focus: string | null = null;
  click: Click = null;
  /** Whether the last pointer was a finger. */
  isTouched = globalThis.matchMedia?.('(pointer: coarse)').matches ?? false;
  readonly #room: Room;
  readonly #camera: PerspectiveCamera;
  readonly #canvas: HTMLElement;
  readonly #options: DesktopOptions;
  readonly #body: Body;
  readonly #cursor: Cursor;
  readonly #hands: Hands;
  readonly #catcher: Catcher;
  readonly #use: UseButton;
  readonly #fingers: Fingers;
  readonly #say: Say;
  readonly #floorY: number;
  readonly #keys = new Set<string>();
  readonly #listening = new AbortController();
  readonly #last = { x: 0, y: 0, timeMs: 0 };
  #pad: TouchPad | null = null;
  #looking = false;
  #pressed = false;
  #lastPress = { x: 0, y: 0, timeMs: -Infinity, click: null as Click };
  #isDouble = false;

  constructor(
    room: Room,
    rig: Object3D,
    camera: PerspectiveCamera,
    canvas: HTMLElement,
    options: DesktopOptions,
    say: Say,
  ) {
    this.#room = room;
    this.#camera = camera;
    this.#canvas = canvas;
    this.#options = options;
    this.#floorY = rig.position.y;
    this.#body = new Body(room, rig, camera);
    this.#cursor = new Cursor(room, this.#body, camera);
    this.#hands = new Hands(room, this.#body, this.#cursor, () => this.#send());
    this.#catcher = new Catcher(room, this.#body);
    this.#use = new UseButton(room);
    this.#say = say;
    this.#fingers = new Fingers({
      pointAt: (event): boolean => {
        this.#moveCursor(event);
        this.#point();
        return this.click === 'drag';
      },
      press: () => this.#press(),
      release: (): void => {
        this.#release();
        // What is carried follows the cursor, and a tap at the edge would leave it out of view.
        if (this.click !== 'swing' && this.click !== 'fire') this.#cursor.screen.set(0, 0);
      },
      abandon: () => this.#abandon(),
      look: (right, down): void => {
        // With no finger on anything, the middle of the view is what the player points at.
        if (!this.#fingers.isPointing) this.#cursor.screen.set(0, 0);
        this.#body.look(right * RADIANS_PER_PIXEL, down * RADIANS_PER_PIXEL);
      },
    });
    this.#listen(canvas, canvas.ownerDocument.defaultView as Window);
  }

  get hand(): Hand {
    return this.#hands.active.hand;
  }

  get otherHand(): Hand {
    return this.#hands.other.hand;
  }

  /** What is under the cursor. */
  get target(): RoomObject | undefined {
    return this.#cursor.target ?? undefined;
  }

  get ray(): Ray {
    return this.#cursor.ray;
  }

  get fade(): number {
    return this.#body.fade;
  }

  get arc(): TeleportAim {
    return this.#hands.toss.arc;
  }

  takeOver(): void {
    this.#body.takeOver(this.#floorY);
  }

  update(timeMs: number): void {
    const seconds = MathUtils.clamp((timeMs - this.#last.timeMs) / 1000, 0, 0.25);
    const hands = this.#hands;
    this.#last.timeMs = timeMs;
    this.#body.update(this.#keys, this.#pad?.stick, this.#options.moveSpeed ?? 2.5, Math.min(seconds, 0.1));
    this.#point();
    this.#fingers.update(timeMs);
    this.#showPad();
    hands.update(this.#camera, seconds);
    const flying = this.#options.autoCatch === false ? null : this.#catcher.update(seconds);
    if (flying && !kindOf(this.#room, flying).handle) {
      if (this.hand.held && !hands.other.hand.held) hands.swap();
      if (!this.hand.held) hands.take(hands.active, flying, spot.fromArray(flying.position));
    }
    this.#send();
    this.#room.update();
    const style = this.#looking ? 'move' : this.focus ? 'grab' : this.hand.held ? 'crosshair' : 'default';
    if (this.#canvas.style.cursor !== style) this.#canvas.style.cursor = style;
  }

  dispose(): void {
    this.#listening.abort();
    for (const button of ['grab', 'interact']) this.#use.release(button);
    this.#body.dispose();
    this.#catcher.dispose();
    this.#pad?.dispose();
    this.#canvas.style.cursor = '';
    for (const { hand } of [this.#hands.left, this.#hands.right]) if (hand.held) void hand.cancel('Cancelled');
  }

  #point(): void {
    this.#hands.listCarried();
    this.#cursor.update(this.#hands.carried, this.hand.held ? this.#isOnHandle : this.#actsOnTarget);
    const id = this.#cursor.target?.id ?? null;
    // A full hand can still use what is prompted, as when it brings a key to a door.
    this.focus = (this.hand.held ? this.#usesTarget() : this.#actsOnTarget()) ? id : null;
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
      if (focus?.grabbable) return kindOf(room, focus).handle ? 'drag' : 'take';
      return focus ? (interacts(room, focus.id) ? 'press' : 'use') : null;
    }
    return focus ? 'use' : this.#clickWith(held);
  }

  #clickWith(held: RoomObject): Click {
    const room = this.#room;
    if (hasTag(room, held, this.#options.guns ?? [])) return 'fire';
    if (kindOf(room, held).strike) return 'swing';
    const landing = this.#hands.landing(held);
    const { target } = this.#cursor;
    if (!target || !this.#isOnHandle()) return landing;
    // A drawer is a place to put things, and the top of a valve or a lever is not.
    const isPlace = landing === 'put' ? kindOf(room, target).handle?.type === 'slider' : landing !== 'toss';
    return isPlace ? landing : 'handsFull';
  }

  readonly #isOnHandle = (): boolean => {
    const { target } = this.#cursor;
    return !!target?.grabbable && !!kindOf(this.#room, target).handle && this.#actsOnTarget();
  };

  #showPad(): void {
    const wanted = this.isTouched && this.#options.touchControls !== false && typeof document !== 'undefined';
    if (wanted) this.#pad ??= new TouchPad(this.#canvas, this.#say, (code, down) => this.#onKey(code, down));
    else {
      this.#pad?.dispose();
      this.#pad = null;
    }
    if (!this.#pad) return;
    const room = this.#room;
    const { me } = room;
    const { held } = this.#hands;
    const anyHeld = held ?? this.otherHand.held;
    const isWorn = ({ attachedTo }: RoomObject): boolean => attachedTo === me.id;
    this.#pad.update({
      KeyE: room.prompt ?? room.using.object ?? interacts(room, this.hand.held),
      KeyX: anyHeld,
      KeyG: held,
      KeyQ: anyHeld,
      KeyR: held && kindOf(room, held).grab?.hands === 2,
      KeyH: held ? holsterPlace(room, held) : room.world.definition.holsters && [...room.objects.values()].some(isWorn),
      KeyV: me.lockTarget ?? me.softTarget,
      BracketRight: me.lockTarget && room.lockPool.length > 1,
    });
  }

  readonly #actsOnTarget = (): boolean => {
    const { target, distance } = this.#cursor;
    if (!target || distance > this.#room.world.limits.rayReach) return false;
    if (target.id === this.otherHand.held) return false;
    const kind = kindOf(this.#room, target);
    if (target.usable && target.usedBy !== this.#room.me.id) return true;
    if (kind.grab?.by === 'touch' && distance > this.#hands.active.length) return false;
    return hasTag(this.#room, target, this.hand.tags) && (target.grabbable || interacts(this.#room, target.id));
  };

  /** What is held comes first, then what is under the cursor, then what is prompted. */
  #interact(): void {
    const room = this.#room;
    const { hand, focus } = this;
    if (interacts(room, hand.held ?? focus)) void hand.interact(hand.held ?? focus ?? undefined);
    else if (focus && room.objects.get(focus)?.usable) this.#use.press('interact', focus);
    else if (room.prompt) this.#use.press('interact');
  }

  #send(): void {
    const { left, right, carried } = this.#hands;
    left.finish(this.#cursor.ray.direction, carried);
    right.finish(this.#cursor.ray.direction, carried);
    const frame = { jumped: this.#body.jumped, timeMs: this.#last.timeMs };
    this.#room.setPose({ head: this.#body.head, left: left.pose, right: right.pose }, frame);
    this.#body.jumped = false;
  }

  #taken(button: Button, down: boolean): boolean {
    if (!down) this.#use.release(button);
    return this.#options.onButton?.(button, down, this.hand) === true;
  }

  #listen(canvas: HTMLElement, page: Window): void {
    const until = { signal: this.#listening.signal };
    canvas.style.touchAction = 'none';
    canvas.addEventListener('contextmenu', (event) => event.preventDefault(), until);
    canvas.addEventListener('pointerdown', (event) => this.#onDown(event), until);
    // On the window, so that a drag goes on beyond the canvas.
    page.addEventListener('pointermove', (event) => this.#onMove(event), until);
    page.addEventListener('pointerup', (event) => this.#onUp(event), until);
    page.addEventListener('pointercancel', () => this.#interrupt(), until);
    canvas.addEventListener('wheel', (event) => this.#onWheel(event), { ...until, passive: false });
    page.addEventListener('keydown', (event) => this.#onKeyDown(event), until);
    page.addEventListener('keyup', ({ code }) => this.#onKey(code, false), until);
    page.addEventListener('blur', () => this.#interrupt(), until);
  }

  #moveCursor({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    this.#cursor.screen.set((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height).clampScalar(-2, 2);
    this.#last.x = clientX;
    this.#last.y = clientY;
  }

  #onMove(event: PointerEvent): void {
    if (event.pointerType === 'touch') return this.#fingers.move(event);
    const last = this.#last;
    const [right, down] = [event.clientX - last.x, event.clientY - last.y];
    if (this.#looking) this.#body.look(right * RADIANS_PER_PIXEL, down * RADIANS_PER_PIXEL);
    else if (event.shiftKey && this.#hands.together) {
      const { height } = this.#canvas.getBoundingClientRect();
      this.#hands.steer(right / height, -down / height);
    } else this.#moveCursor(event);
    last.x = event.clientX;
    last.y = event.clientY;
  }

  #onDown(event: PointerEvent): void {
    this.isTouched = event.pointerType === 'touch';
    if (this.isTouched) return this.#fingers.down(event);
    this.#onMove(event);
    if (event.button === 0) this.#press();
    else this.#looking = true;
  }

  #onUp(event: PointerEvent): void {
    if (event.pointerType === 'touch') return this.#fingers.up(event);
    this.#onMove(event);
    this.#release();
  }

  #isNearLastPress(): boolean {
    const { x, y } = this.#lastPress;
    return Math.hypot(this.#last.x - x, this.#last.y - y) <= (this.isTouched ? DOUBLE.touch : DOUBLE.mouse);
  }

  #press(): void {
    this.#point();
    this.#pressed = true;
    this.#isDouble = false;
    if (this.#taken('grab', true)) return;
    const { click, hand } = this;
    const before = this.#lastPress;
    const isSecond = this.#last.timeMs - before.timeMs < DOUBLE.ms && this.#isNearLastPress();
    this.#lastPress = { ...this.#last, click };
    // The second half of a double click must not undo the first.
    if (isSecond && ['take', 'put', 'seat', 'toss'].includes(before.click as string)) {
      this.#lastPress.click = before.click;
      return;
    }
    this.#isDouble = isSecond && !before.click && !click;
    const object = this.#room.objects.get(this.focus);
    if (!click) this.#looking = true;
    else if (click === 'fire') this.#fire();
    else if (click === 'handsFull') this.#looking = true;
    else if (!object) this.#hands.windUp();
    else if (click === 'use') this.#use.press('grab', object.id);
    else if (click === 'press') void hand.interact(object.id);
    else this.#hands.take(this.#hands.active, object, this.#cursor.point);
  }

  #release(): void {
    this.#looking = false;
    if (!this.#pressed) return;
    this.#pressed = false;
    this.#taken('grab', false);
    this.#point();
    this.#hands.finishPress();
    if (this.#isDouble && this.#isNearLastPress()) this.#teleport();
  }

  #abandon(): void {
    if (this.#pressed) this.#taken('grab', false);
    this.#pressed = this.#looking = false;
    this.#hands.interrupt();
  }

  /** The game hears it as the button that a trigger is. */
  #fire(): void {
    this.#hands.aimNow();
    if (!this.#taken('interact', true)) void this.hand.interact();
    this.#taken('interact', false);
  }

  #onWheel(event: WheelEvent): void {
    if (!this.hand.held) return;
    event.preventDefault();
    this.#hands.stretch(Math.exp(MathUtils.clamp(-event.deltaY / 1000, -0.15, 0.15)));
  }

  #onKeyDown(event: KeyboardEvent): void {
    const { code, target } = event;
    const typing = (target as Element | null)?.closest?.('input, textarea, select, [contenteditable], dialog');
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (code.startsWith('Arrow')) event.preventDefault();
    this.#onKey(code, true);
  }

  #onKey(code: string, down: boolean): void {
    if (down === this.#keys.has(code)) return;
    if (down) this.#keys.add(code);
    else this.#keys.delete(code);
    const button = BUTTON_KEYS[code];
    if ((button && this.#taken(button, down)) || !down || (button && workLock(this.#room, button))) return;
    if (button === 'interact') this.#interact();
    else if (button === 'primary') toggleOffer(this.#room, this.hand);
    else if (code === 'KeyQ') this.#hands.swap();
    else if (code === 'KeyR') this.#hands.toggleHelper();
    else if (code === 'KeyH') this.#hands.toggleHolster();
    else if (code === 'KeyX') this.#hands.drop();
  }

  #teleport(): void {
    const { target, normal, point } = this.#cursor;
    const ground = target && !this.focus && !this.hand.held && !kindOf(this.#room, target).body && normal.y > 0.7;
    if (ground && this.#options.teleport !== false) void this.#room.teleport(point.toArray());
  }

  // What is carried stays in the hand, so that one person can play in two windows.
  #interrupt(): void {
    for (const code of this.#keys) this.#onKey(code, false);
    this.#fingers.clear();
    this.#abandon();
  }
}
