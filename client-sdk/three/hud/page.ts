import { PageLayer } from '../page-layer.ts';
import type { Lines } from './lines.ts';
import { KEY } from './words.ts';

// On a touch screen the hands, the stick and the buttons fill the bottom, so all the text goes to the top.
const STYLES = `
.handhold-hud { display: flex; flex-direction: column; align-items: center; gap: 6px;
  padding: 64px 12px calc(18px + var(--handhold-bar, 0px)) }
.handhold-hud p { margin: 0; padding: 8px 14px; border-radius: 12px; background: #1b2130e0; text-align: center;
  white-space: pre-line; overflow-wrap: anywhere }
.handhold-hud p:empty { display: none }
.handhold-hud kbd { padding: 1px 6px; border-radius: 5px; background: #ffffff26; font: 600 0.87em system-ui, sans-serif;
  white-space: nowrap }
.handhold-notices { display: flex; flex: 1; flex-direction: column; align-items: center; gap: 6px }
.handhold-progress { width: 180px; accent-color: #ffc233 }
body:has(.handhold-touch) .handhold-hud { gap: 4px; font-size: 13px }
body:has(.handhold-touch) .handhold-hud p { padding: 4px 10px }
body:has(.handhold-touch) .handhold-notices { order: 1; gap: 4px }`;

/** The HUD as elements over the canvas, which a screen reader can read and a style sheet can change. */
export class PageDisplay {
  readonly #layer: PageLayer;
  readonly #notices: HTMLElement;
  readonly #caption: HTMLElement;
  readonly #progress: HTMLProgressElement;
  readonly #prompt: HTMLElement;
  #prompted = '';

  constructor(canvas: HTMLElement) {
    const layer = new PageLayer(canvas, 'handhold-hud', STYLES);
    this.#layer = layer;
    this.#notices = Object.assign(layer.add('div', 'handhold-notices'), { role: 'status' });
    this.#caption = layer.add('p', 'handhold-caption');
    this.#progress = Object.assign(layer.add('progress', 'handhold-progress') as HTMLProgressElement, { hidden: true });
    this.#prompt = layer.add('p', 'handhold-prompt');
  }

  show({ caption, prompt, notices, progress }: Lines): void {
    this.#layer.fit();
    if (this.#caption.textContent !== caption) this.#caption.textContent = caption;
    if (this.#progress.hidden !== (progress === null)) this.#progress.hidden = progress === null;
    if (progress !== null) this.#progress.value = progress;
    if (this.#notices.textContent !== notices.join('')) {
      this.#notices.replaceChildren();
      for (const text of notices) this.#layer.add('p', '', this.#notices).textContent = text;
    }
    if (prompt === this.#prompted) return;
    this.#prompted = prompt;
    this.#prompt.replaceChildren();
    for (const [i, piece] of prompt.split(KEY).entries()) {
      if (i % 2) this.#layer.add('kbd', '', this.#prompt).textContent = piece;
      else if (piece) this.#prompt.append(piece);
    }
  }

  dispose(): void {
    this.#layer.dispose();
  }
}
