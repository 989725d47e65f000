import { Vector2 } from 'three';
import type { Phrase, Say } from '../hud/words.ts';
import { PageLayer } from '../page-layer.ts';

/** How far the knob goes, in pixels. */
const THROW = 40;
const STYLES = `
.handhold-touch { -webkit-user-select: none; -webkit-touch-callout: none }
.handhold-touch > * { margin-bottom: var(--handhold-bar, 0px) }
.handhold-stick { position: absolute; left: 18px; bottom: 18px; display: grid; place-items: center; width: 112px;
  height: 112px; border-radius: 50%; background: #1b213066; pointer-events: auto; touch-action: none }
.handhold-knob { width: 48px; height: 48px; border-radius: 50%; background: #ffffffb0 }
.handhold-buttons { position: absolute; right: 12px; bottom: 18px; display: flex; flex-flow: row-reverse wrap-reverse;
  gap: 6px; width: 134px }
.handhold-buttons > :not([hidden]) { display: grid; place-items: center; text-align: center; width: 64px; height: 44px;
  border-radius: 12px; background: #1b2130c0;
  font: 600 13px / 1.1 system-ui, sans-serif; pointer-events: auto; touch-action: none }`;

/** A stick to walk with, and buttons that stand in for keys, over the canvas. */
export class TouchPad {
  /** To the right and backwards, with a length of at most 1. */
  readonly stick = new Vector2();
  readonly #layer: PageLayer;
  readonly #buttons = new Map<string, HTMLElement>();
  readonly #down = new Set<string>();

  /** `keys` gives each button's words, by its key's code. */
  constructor(
    canvas: HTMLElement,
    keys: Readonly<Record<string, Phrase>>,
    say: Say,
    onKey: (code: string, down: boolean) => void,
  ) {
    this.#layer = new PageLayer(canvas, 'handhold-touch', STYLES);
    this.#layer.root.addEventListener('contextmenu', (event) => event.preventDefault());
    this.#addStick();
    const buttons = this.#layer.add('div', 'handhold-buttons');
    for (const [code, phrase] of Object.entries(keys)) {
      const button = Object.assign(this.#layer.add('div', '', buttons), {
        role: 'button',
        textContent: say(phrase),
      });
      this.#buttons.set(code, button);
      follow(button, (event) => {
        if (this.#down.has(code) === (event !== null)) return;
        if (event) this.#down.add(code);
        else this.#down.delete(code);
        onKey(code, event !== null);
      });
    }
  }

  /** Shows the buttons that would do something, and any that is being held. */
  update(useful: Readonly<Record<string, unknown>>): void {
    this.#layer.fit();
    for (const [code, button] of this.#buttons) {
      const hidden = !useful[code] && !this.#down.has(code);
      if (button.hidden !== hidden) button.hidden = hidden;
    }
  }

  dispose(): void {
    this.#layer.dispose();
  }

  #addStick(): void {
    const base = this.#layer.add('div', 'handhold-stick');
    const knob = this.#layer.add('div', 'handhold-knob', base);
    follow(base, (event) => {
      const { left, top, width, height } = base.getBoundingClientRect();
      if (event) this.stick.set(event.clientX - left - width / 2, event.clientY - top - height / 2);
      this.stick.multiplyScalar(event ? 1 / THROW : 0).clampLength(0, 1);
      knob.style.translate = `${this.stick.x * THROW}px ${this.stick.y * THROW}px`;
    });
  }
}

/** Reports a pointer from when it goes down on an element, wherever it then moves, and null when it lifts. */
function follow(element: HTMLElement, report: (event: PointerEvent | null) => void): void {
  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    report(event);
  });
  element.addEventListener('pointermove', (event) => element.hasPointerCapture(event.pointerId) && report(event));
  element.addEventListener('lostpointercapture', () => report(null));
}
