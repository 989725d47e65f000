import { MathUtils, type Object3D, type PerspectiveCamera, type Ray, Vector3 } from 'three';
import type { World } from '../../../shared/api/definition.ts';
import type { ObjectId } from '../../../shared/api/names.ts';
import type { RoomObject } from '../../../shared/api/views.ts';
import { Actions } from '../../controls/actions.ts';
import type { TeleportAim } from '../../controls/teleport.ts';
import type { Hand, Room } from '../../core/api.ts';
import type { Say } from '../hud/words.ts';
import { Body } from './body.ts';
import { Catcher } from './catcher.ts';
import { Cursor } from './cursor.ts';
import { Hands } from './hands.ts';
import { Keys, PAD_KEYS } from './keys.ts';
import { kindOf } from './landing.ts';
import type { DesktopOptions } from './options.ts';
import type { Parts } from './parts.ts';
import { Pointer } from './pointer.ts';
import { type Click, Pointing } from './pointing.ts';
import { TouchPad } from './touch-pad.ts';

/** The state of the mouse and keyboard controls, for prompts. */
export interface DesktopControls<W extends World = World> {
  /** The hand that follows the cursor. */
  readonly hand: Hand<W>;
  /** What a click would act on. */
  readonly focus: ObjectId<W> | null;
  /** From the eyes through the cursor. */
  readonly ray: Ray;
}

const spot = new Vector3();

/** Plays from mouse and keyboard, or by touch. It joins the parts, and runs them on each frame. */
export class Desktop implements DesktopControls {
  readonly #parts: Parts;
  readonly #camera: PerspectiveCamera;
  readonly #canvas: HTMLElement;
  readonly #catcher: Catcher;
  readonly #pointer: Pointer;
  readonly #keys: Keys;
  readonly #say: Say;
  readonly #floorY: number;
  readonly #listening = new AbortController();
  #pad: TouchPad | null = null;

  constructor(
    room: Room,
    rig: Object3D,
    camera: PerspectiveCamera,
    canvas: HTMLElement,
    options: DesktopOptions,
    say: Say,
  ) {
    this.#camera = camera;
    this.#canvas = canvas;
    this.#say = say;
    this.#floorY = rig.position.y;
    const body = new Body(room, rig, camera);
    const cursor = new Cursor(room, body, camera);
    const hands = new Hands(room, body, cursor, () => this.#send());
    const pointing = new Pointing(room, cursor, hands, options);
    const actions = new Actions(room, (button, down, hand) => options.onButton?.(button, down, hand));
    this.#parts = { room, options, body, cursor, hands, pointing, actions };
    if (Object.values(room.world.definition.kinds).some(({ climb }) => climb))
      void import('./climbing.ts').then(({ Climber }) => {
        this.#parts.climber = new Climber(room, body, cursor, hands, () => this.#send());
      });
    if (Object.values(room.world.definition.kinds).some(({ pen, eraser }) => pen ?? eraser))
      void import('./sketching.ts').then(({ Sketcher }) => {
        this.#parts.sketcher = new Sketcher(this.#parts, () => this.#send());
      });
    this.#catcher = new Catcher(room, body);
    const page = canvas.ownerDocument.defaultView as Window;
    const until = { signal: this.#listening.signal };
    this.#pointer = new Pointer(this.#parts, canvas, page, until);
    this.#keys = new Keys(this.#parts, page, until);
    for (const type of ['pointercancel', 'blur']) page.addEventListener(type, () => this.#interrupt(), until);
  }

  get hand(): Hand {
    return this.#parts.hands.active.hand;
  }

  get otherHand(): Hand {
    return this.#parts.hands.other.hand;
  }

  get focus(): string | null {
    return this.#parts.pointing.focus;
  }

  get click(): Click {
    return this.#parts.pointing.click;
  }

  get isTouched(): boolean {
    return this.#pointer.place.isTouched;
  }

  /** What is under the cursor. */
  get target(): RoomObject | undefined {
    return this.#parts.cursor.target ?? undefined;
  }

  get ray(): Ray {
    return this.#parts.cursor.ray;
  }

  get fade(): number {
    return this.#parts.body.fade;
  }

  get arc(): TeleportAim {
    return this.#parts.hands.toss.arc;
  }

  takeOver(): void {
    this.#parts.body.takeOver(this.#floorY);
  }

  /** Carries on from the controls of the room that the player was transferred from. */
  carryOn(before: Desktop): void {
    this.#parts.cursor.screen.copy(before.#parts.cursor.screen);
    Object.assign(this.#pointer.place, before.#pointer.place);
    this.#parts.hands.carryOn(before.#parts.hands);
  }

  update(timeMs: number): void {
    const { room, options, body, hands, pointing } = this.#parts;
    const { place, fingers, clicks } = this.#pointer;
    const seconds = MathUtils.clamp((timeMs - place.timeMs) / 1000, 0, 0.25);
    place.timeMs = timeMs;
    body.update(this.#keys.down, this.#pad?.stick, options.moveSpeed ?? 2.5, Math.min(seconds, 0.1));
    // A drag that began on a far canvas draws nothing, wherever it turns the view to.
    if (!clicks.looking || pointing.click !== 'tooFarToDraw') pointing.update();
    fingers.update(timeMs);
    clicks.update();
    this.#showPad();
    hands.update(this.#camera, seconds);
    this.#parts.climber?.update(seconds);
    this.#parts.sketcher?.update(this.#keys.down.has('KeyE'));
    const flying = options.autoCatch === false ? null : this.#catcher.update(seconds);
    if (flying && !kindOf(room, flying).handle) {
      if (this.hand.held && !hands.other.hand.held) hands.swap();
      if (!this.hand.held) hands.take(hands.active, flying, spot.fromArray(flying.position));
    }
    this.#send();
    room.update();
    const style = clicks.looking ? 'move' : this.focus ? 'grab' : this.hand.held ? 'crosshair' : 'default';
    if (this.#canvas.style.cursor !== style) this.#canvas.style.cursor = style;
  }

  dispose(keepsHold = false): void {
    const { body, hands, actions } = this.#parts;
    this.#listening.abort();
    for (const button of ['grab', 'interact'] as const) actions.endUse(button);
    body.dispose();
    hands.dispose();
    this.#catcher.dispose();
    this.#pad?.dispose();
    this.#canvas.style.cursor = '';
    for (const { hand } of [hands.left, hands.right]) if (hand.held && !keepsHold) void hand.cancel('Cancelled');
  }

  #showPad(): void {
    const wanted = this.isTouched && this.#parts.options.touchControls !== false && typeof document !== 'undefined';
    if (wanted)
      this.#pad ??= new TouchPad(this.#canvas, PAD_KEYS, this.#say, (code, down) => this.#keys.set(code, down));
    else {
      this.#pad?.dispose();
      this.#pad = null;
    }
    this.#pad?.update(this.#keys.useful);
  }

  #send(): void {
    const { room, body, cursor, hands } = this.#parts;
    const { left, right, carried } = hands;
    left.finish(cursor.ray.direction, carried);
    right.finish(cursor.ray.direction, carried);
    const frame = { jumped: body.jumped, timeMs: this.#pointer.place.timeMs };
    room.setPose({ head: body.head, left: left.pose, right: right.pose }, frame);
    body.jumped = false;
  }

  // What is carried stays in the hand, so that one person can play in two windows.
  #interrupt(): void {
    this.#keys.lift();
    this.#pointer.fingers.clear();
    this.#pointer.clicks.abandon();
  }
}
