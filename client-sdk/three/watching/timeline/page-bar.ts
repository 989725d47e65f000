import { PageLayer } from '../../page-layer.ts';
import type { Controls } from './controls.ts';

const BAR_HEIGHT = '--handhold-bar';
const STYLES = `
.handhold-timeline { display: flex; align-items: end; justify-content: center; padding: 12px }
.handhold-timeline > div { display: flex; flex: 1; flex-wrap: wrap; align-items: center; gap: 4px 6px; max-width: 860px;
  min-width: 0; padding: 4px 12px 10px; border-radius: 12px; background: #1b2130e0; pointer-events: auto }
.handhold-timeline input { flex: 0 0 100%; height: 28px; margin: 0; accent-color: #ffc233; touch-action: none }
.handhold-timeline button { min-width: 48px; max-width: 130px; height: 36px; padding: 0 10px; border: 0; overflow: hidden;
  border-radius: 8px; background: #ffffff26; color: inherit; font: inherit; text-overflow: ellipsis; white-space: nowrap;
  cursor: pointer }
.handhold-timeline button:first-of-type { width: 64px }
.handhold-timeline button:hover { background: #ffffff40 }
.handhold-gaps { position: relative; flex: 0 0 calc(100% - 16px); height: 4px; margin: -16px 8px 6px; pointer-events: none }
.handhold-gaps i { position: absolute; height: 100%; min-width: 3px; background: #ff453a }
.handhold-note { margin-left: auto; color: #ffc233 }
.handhold-clock { font-variant-numeric: tabular-nums }
@media (pointer: coarse) { .handhold-timeline button, .handhold-timeline input { height: 44px } }`;

function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** The timeline as elements over the canvas, for a mouse, a keyboard or touch. */
export class PageBar {
  readonly #controls: Controls;
  readonly #layer: PageLayer;
  readonly #slider: HTMLInputElement;
  readonly #gaps: HTMLElement;
  readonly #buttons: HTMLElement[];
  readonly #note: HTMLElement;
  readonly #clock: HTMLElement;
  readonly #listening = new AbortController();
  readonly #sizing: ResizeObserver;
  #isDragged = false;
  #marked = '';

  constructor(controls: Controls, canvas: HTMLElement) {
    const layer = new PageLayer(canvas, 'handhold-timeline', STYLES);
    const bar = layer.add('div', '');
    const page = canvas.ownerDocument;
    const until = { signal: this.#listening.signal };
    const slider = Object.assign(layer.add('input', '', bar) as HTMLInputElement, { type: 'range', ariaLabel: 'Time' });
    // The stick and the caption keep above the bar, which is taller on a narrow screen.
    this.#sizing = new ResizeObserver(() => page.body.style.setProperty(BAR_HEIGHT, `${bar.offsetHeight + 6}px`));
    this.#sizing.observe(bar);
    this.#controls = controls;
    this.#layer = layer;
    this.#slider = slider;
    this.#gaps = layer.add('div', 'handhold-gaps', bar);
    this.#buttons = controls.buttons.map(({ name, press }) =>
      Object.assign(layer.add('button', '', bar), { title: name, onclick: press }),
    );
    this.#note = Object.assign(layer.add('span', 'handhold-note', bar), { role: 'status' });
    this.#clock = layer.add('span', 'handhold-clock', bar);
    slider.addEventListener('input', () => controls.seek(slider.valueAsNumber));
    slider.addEventListener('keydown', (event) => this.#onSliderKey(event));
    for (const name of ['pointerdown', 'pointerup', 'pointercancel'])
      page.addEventListener(name, (event) => this.#onPointer(event), until);
    page.addEventListener('keydown', (event) => this.#onKey(event), until);
  }

  update(): void {
    const controls = this.#controls;
    const { durationMs, gaps } = controls.replay;
    this.#layer.fit();
    if (!this.#isDragged)
      Object.assign(this.#slider, { max: durationMs, value: controls.timeMs, ariaValueText: controls.clock });
    for (const [index, { text }] of controls.buttons.entries()) setText(this.#buttons[index] as HTMLElement, text());
    setText(this.#note, controls.note);
    setText(this.#clock, controls.clock);
    const marked = `${durationMs} ${gaps.length}`;
    if (marked === this.#marked) return;
    this.#marked = marked;
    this.#gaps.replaceChildren();
    for (const { fromMs, toMs } of gaps) {
      const [left, width] = [fromMs, toMs - fromMs].map((ms) => `${100 * controls.shareOf(ms)}%`);
      Object.assign(this.#layer.add('i', '', this.#gaps).style, { left, width });
    }
  }

  dispose(): void {
    this.#listening.abort();
    this.#sizing.disconnect();
    this.#layer.root.ownerDocument.body.style.removeProperty(BAR_HEIGHT);
    this.#layer.dispose();
  }

  #onPointer({ type, target }: Event): void {
    // The camera takes no keys while an input has the focus.
    if (this.#isDragged) this.#slider.blur();
    this.#isDragged = type === 'pointerdown' && target === this.#slider;
  }

  /** The slider's own step is a millisecond. */
  #onSliderKey(event: KeyboardEvent): void {
    const way = Number(event.code === 'ArrowRight') - Number(event.code === 'ArrowLeft');
    if (way === 0) return;
    event.preventDefault();
    this.#controls.seek(this.#controls.timeMs + 1000 * way);
  }

  #onKey(event: KeyboardEvent): void {
    const target = event.target as Element | null;
    const typing = target !== this.#slider && target?.closest?.('input, textarea, select, [contenteditable], dialog');
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    // A button that has the focus takes the space bar itself.
    const code = event.code === 'Space' && !target?.closest?.('button') ? 'KeyK' : event.code;
    const button = this.#controls.buttons.find(({ key }) => key === code);
    if (!button) return;
    event.preventDefault();
    button.press();
  }
}
