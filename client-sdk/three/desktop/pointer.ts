import { MathUtils } from 'three';
import { Clicks, type Place } from './clicks.ts';
import { Fingers } from './fingers.ts';
import type { Parts } from './parts.ts';

const RADIANS_PER_PIXEL = 0.004;

/** Reads the mouse and the touch screen. The pointer is never locked, so two windows side by side are easy to work. */
export class Pointer {
  readonly place: Place = {
    x: 0,
    y: 0,
    timeMs: 0,
    isTouched: globalThis.matchMedia?.('(pointer: coarse)').matches ?? false,
  };
  readonly clicks: Clicks;
  readonly fingers: Fingers;
  readonly #parts: Parts;
  readonly #canvas: HTMLElement;

  constructor(parts: Parts, canvas: HTMLElement, page: Window, until: AddEventListenerOptions) {
    const { cursor, pointing } = parts;
    const clicks = new Clicks(parts, this.place);
    this.#parts = parts;
    this.#canvas = canvas;
    this.clicks = clicks;
    this.fingers = new Fingers({
      pointAt: (event): boolean => {
        this.#moveCursor(event);
        pointing.update();
        return pointing.click === 'drag' || pointing.click === 'draw' || pointing.click === 'erase';
      },
      press: () => clicks.press(),
      release: (): void => {
        clicks.release();
        // What is carried follows the cursor, and a tap at the edge would leave it out of view.
        if (pointing.click !== 'swing' && pointing.click !== 'fire') cursor.screen.set(0, 0);
      },
      abandon: () => clicks.abandon(),
      look: (right, down): void => {
        // With no finger on anything, the middle of the view is what the player points at.
        if (!this.fingers.isPointing) cursor.screen.set(0, 0);
        this.#look(right, down);
      },
    });
    canvas.style.touchAction = 'none';
    canvas.addEventListener('contextmenu', (event) => event.preventDefault(), until);
    canvas.addEventListener('pointerdown', (event) => this.#onDown(event), until);
    // On the window, so that a drag goes on beyond the canvas.
    page.addEventListener('pointermove', (event) => this.#onMove(event), until);
    page.addEventListener('pointerup', (event) => this.#onUp(event), until);
    canvas.addEventListener('wheel', (event) => this.#onWheel(event), { ...until, passive: false });
  }

  #look(right: number, down: number): void {
    this.#parts.body.look(right * RADIANS_PER_PIXEL, down * RADIANS_PER_PIXEL);
  }

  #moveCursor({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const { screen } = this.#parts.cursor;
    screen.set((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height).clampScalar(-2, 2);
    this.place.x = clientX;
    this.place.y = clientY;
  }

  #onMove(event: PointerEvent): void {
    if (event.pointerType === 'touch') return this.fingers.move(event);
    const { hands } = this.#parts;
    const { place } = this;
    const [right, down] = [event.clientX - place.x, event.clientY - place.y];
    const steers = event.shiftKey && hands.together;
    if (!steers) this.clicks.move(event.clientX, event.clientY);
    if (this.clicks.looking) this.#look(right, down);
    else if (steers) {
      const { height } = this.#canvas.getBoundingClientRect();
      hands.steer(right / height, -down / height);
    } else this.#moveCursor(event);
    place.x = event.clientX;
    place.y = event.clientY;
  }

  #onDown(event: PointerEvent): void {
    this.place.isTouched = event.pointerType === 'touch';
    if (this.place.isTouched) return this.fingers.down(event);
    this.#onMove(event);
    if (event.button === 0) this.clicks.press();
    else this.clicks.looking = true;
  }

  #onUp(event: PointerEvent): void {
    if (event.pointerType === 'touch') return this.fingers.up(event);
    this.#onMove(event);
    this.clicks.release();
  }

  #onWheel(event: WheelEvent): void {
    const { hands } = this.#parts;
    if (!hands.active.hand.held) return;
    event.preventDefault();
    hands.stretch(Math.exp(MathUtils.clamp(-event.deltaY / 1000, -0.15, 0.15)));
  }
}
