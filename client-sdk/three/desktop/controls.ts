import { MathUtils, type Object3D, type PerspectiveCamera, type Ray, Vector3 } from 'three';
import type { World } from '../../../shared/api/definition.ts';
import type { ObjectId } from '../../../shared/api/names.ts';
import type { Hand, Room } from '../../core/api.ts';
import { interacts, UseButton, workLock } from '../../webxr/actions.ts';
import type { Button, ButtonListener } from '../../webxr/buttons.ts';
import type { TeleportAim } from '../../webxr/locomotion.ts';
import { Body } from './body.ts';
import { Catcher } from './catcher.ts';
import { Cursor } from './cursor.ts';
import { Hands } from './hands.ts';
import { hasTag, kindOf } from './landing.ts';

/** How mouse and keyboard behave. */
export interface DesktopOptions<W extends World = World> {
  readonly moveSpeed?: number;
  readonly teleport?: boolean;
  /** Whether a free hand catches what another player throws at you. Default true. */
  readonly autoCatch?: boolean;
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

const BUTTON_KEYS: Readonly<Record<string, Button>> = {
  KeyE: 'interact',
  KeyG: 'primary',
  KeyV: 'secondary',
  KeyC: 'stick',
  BracketLeft: 'flickLeft',
  BracketRight: 'flickRight',
};
const RADIANS_PER_PIXEL = 0.004;
const spot = new Vector3();

/** Plays from mouse and keyboard. The pointer is never locked, so two windows side by side are easy to work. */
export class Desktop implements DesktopControls {
  focus: string | null = null;
  readonly #room: Room;
  readonly #camera: PerspectiveCamera;
  readonly #canvas: HTMLElement;
  readonly #options: DesktopOptions;
  readonly #body: Body;
  readonly #cursor: Cursor;
  readonly #hands: Hands;
  readonly #catcher: Catcher;
  readonly #use: UseButton;
  readonly #floorY: number;
  readonly #keys = new Set<string>();
  readonly #listening = new AbortController();
  readonly #last = { x: 0, y: 0, timeMs: 0 };
  #looking = false;
  #pressed = false;

  constructor(room: Room, rig: Object3D, camera: PerspectiveCamera, canvas: HTMLElement, options: DesktopOptions) {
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
    this.#listen(canvas, canvas.ownerDocument.defaultView as Window);
  }

  get hand(): Hand {
    return this.#hands.active.hand;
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
    this.#body.update(this.#keys, this.#options.moveSpeed ?? 2.5, Math.min(seconds, 0.1));
    this.#point();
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
    this.#canvas.style.cursor = '';
    for (const { hand } of [this.#hands.left, this.#hands.right]) if (hand.held) void hand.cancel('Cancelled');
  }

  #point(): void {
    this.#hands.listCarried();
    this.#cursor.update(this.#hands.carried, this.hand.held ? null : this.#actsOnTarget);
    const id = this.#cursor.target?.id ?? null;
    // A full hand can still use what is prompted, as when it brings a key to a door.
    this.focus = (this.hand.held ? id === this.#room.prompt?.object : this.#actsOnTarget()) ? id : null;
  }

  readonly #actsOnTarget = (): boolean => {
    const { target, distance } = this.#cursor;
    if (!target || distance > this.#room.world.limits.rayReach) return false;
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
    canvas.addEventListener('dblclick', () => this.#teleport(), until);
    canvas.addEventListener('wheel', (event) => this.#onWheel(event), { ...until, passive: false });
    page.addEventListener('keydown', (event) => this.#onKeyDown(event), until);
    page.addEventListener('keyup', ({ code }) => this.#onKeyUp(code), until);
    page.addEventListener('blur', () => this.#interrupt(), until);
  }

  #onMove({ clientX, clientY, shiftKey }: PointerEvent): void {
    const last = this.#last;
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    if (this.#looking) this.#body.look((clientX - last.x) * RADIANS_PER_PIXEL, (clientY - last.y) * RADIANS_PER_PIXEL);
    else if (shiftKey && this.#hands.together)
      this.#hands.steer((clientX - last.x) / height, (last.y - clientY) / height);
    else
      this.#cursor.screen
        .set((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height)
        .clampScalar(-2, 2);
    last.x = clientX;
    last.y = clientY;
  }

  #onDown(event: PointerEvent): void {
    this.#onMove(event);
    this.#point();
    this.#pressed = event.button === 0;
    if (this.#pressed && this.#taken('grab', true)) return;
    const object = this.#room.objects.get(this.focus);
    if (this.#pressed && this.hand.held && !object) this.#hands.windUp();
    else if (!this.#pressed || !object) this.#looking = true;
    else if (this.hand.held) this.#use.press('grab', object.id);
    else if (object.grabbable) this.#hands.take(this.#hands.active, object, this.#cursor.point);
    else if (interacts(this.#room, object.id)) void this.hand.interact(object.id);
    else this.#use.press('grab', object.id);
  }

  #onUp(event: PointerEvent): void {
    this.#onMove(event);
    this.#looking = false;
    if (!this.#pressed) return;
    this.#pressed = false;
    this.#taken('grab', false);
    this.#point();
    this.#hands.finishPress();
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
    if (this.#keys.has(code)) return;
    this.#keys.add(code);
    const button = BUTTON_KEYS[code];
    if (button && (this.#taken(button, true) || workLock(this.#room, button))) return;
    if (button === 'interact') this.#interact();
    else if (button === 'primary' && this.hand.held) void this.hand.offer();
    else if (code === 'KeyQ') this.#hands.swap();
    else if (code === 'KeyR') this.#hands.toggleHelper();
    else if (code === 'KeyH') this.#hands.toggleHolster();
    else if (code === 'KeyX') this.#hands.letGo();
  }

  #onKeyUp(code: string): void {
    const button = BUTTON_KEYS[code];
    if (this.#keys.delete(code) && button) this.#taken(button, false);
  }

  #teleport(): void {
    const { target, normal, point } = this.#cursor;
    const ground = target && !this.focus && !this.hand.held && !kindOf(this.#room, target).body && normal.y > 0.7;
    if (ground && this.#options.teleport !== false) void this.#room.teleport(point.toArray());
  }

  // What is carried stays in the hand, so that one person can play in two windows.
  #interrupt(): void {
    for (const code of this.#keys) this.#onKeyUp(code);
    if (this.#pressed) this.#taken('grab', false);
    this.#pressed = this.#looking = false;
    this.#hands.interrupt();
  }
}
