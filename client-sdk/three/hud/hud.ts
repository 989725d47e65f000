import { type Camera, MathUtils, type Object3D } from 'three';
import type { World } from '../../../shared/api/definition.ts';
import type { Room } from '../../core/api.ts';
import type { XRConnection } from '../../webxr/index.ts';
import type { Desktop } from '../desktop/controls.ts';
import { Banner } from './banner.ts';
import type { Lines } from './lines.ts';
import { LockMarkers } from './markers.ts';
import { Notices } from './notices.ts';
import { PageDisplay } from './page.ts';
import { Prompts } from './prompts.ts';
import { hudWords, KEY, type Phrase, type Say, type Wording } from './words.ts';

const NOTICE_MS = 4000;
const MAX_NOTICES = 3;

/** What the HUD says, and how. */
export interface HudOptions<W extends World = World> extends Wording<W> {
  /** Called on each frame with the usual prompt, and returns the one to show. Name keys as `hudWords` does. */
  readonly prompt?: (usual: string) => string;
  /** Whether locks are marked. Default true. */
  readonly markers?: boolean;
}

/** The prompt and the notices, on the page or in a headset. */
export interface Hud {
  /** What the player is playing with. */
  readonly input: 'mouse' | 'touch' | 'controllers' | 'hands';
  /** The prompt that is shown, with its keys in square brackets. */
  readonly prompt: string;
  /** The notices that are shown, oldest first. */
  readonly notices: readonly string[];
  /** Text of the game's own that stays until it is changed, such as a score. */
  caption: string;
  /** Shows a notice, by default for 4 s. A fourth pushes the oldest out. */
  notify(text: string, durationMs?: number): void;
}

interface Stage {
  readonly root: Object3D;
  readonly camera: Camera;
  readonly canvas: HTMLElement;
}

export class RoomHud implements Hud, Lines {
  input: Hud['input'] = 'mouse';
  prompt = '';
  caption = '';
  progress: number | null = null;
  readonly #room: Room;
  readonly #stage: Stage;
  readonly #options: HudOptions;
  readonly #say: Say;
  readonly #prompts: Prompts;
  readonly #news: Notices;
  readonly #markers: LockMarkers | null;
  readonly #unsubscribe: () => void;
  /** How long each notice has left. Only frames count, so a player who was in another tab still gets to read it. */
  readonly #passing = new Map<string, number>();
  #closing = '';
  #display: PageDisplay | Banner | null = null;
  #timeMs = 0;

  constructor(room: Room, stage: Stage, options: HudOptions, say: Say) {
    this.#room = room;
    this.#stage = stage;
    this.#options = options;
    this.#say = say;
    this.#prompts = new Prompts(room, say);
    this.#news = new Notices(room, say, this.notify);
    this.#markers = options.markers === false ? null : new LockMarkers(room);
    if (this.#markers) stage.root.add(this.#markers.group);
    this.#unsubscribe = room.on('closed', ({ reason, message }) => {
      this.#closing = say(reason, { text: message }).trim();
    });
  }

  get notices(): readonly string[] {
    const connection = this.#room.status === 'reconnecting' ? this.#say('reconnecting') : this.#closing;
    return [...this.#passing.keys(), connection].filter(Boolean);
  }

  readonly notify = (text: string, durationMs: number = NOTICE_MS): void => {
    if (!text) return;
    this.#passing.delete(text);
    this.#passing.set(text, durationMs);
    for (const oldest of this.#passing.keys()) if (this.#passing.size > MAX_NOTICES) this.#passing.delete(oldest);
  };

  update(timeMs: number, desktop: Desktop | null, xr: XRConnection | null): void {
    const { using, status } = this.#room;
    const frameMs = MathUtils.clamp(timeMs - this.#timeMs, 0, 250);
    this.#timeMs = timeMs;
    for (const [text, leftMs] of this.#passing) {
      if (leftMs > 0) this.#passing.set(text, leftMs - frameMs);
      else this.#passing.delete(text);
    }
    if (desktop) this.input = desktop.isTouched ? 'touch' : 'mouse';
    else this.input = (xr?.poses.left?.joints ?? xr?.poses.right?.joints) ? 'hands' : 'controllers';
    this.prompt = status === 'connected' ? this.#findPrompt(desktop) : '';
    this.progress = using.phase === 'holding' ? using.progress : null;
    this.#news.update();
    this.#markers?.update(timeMs);
    this.#show(desktop === null);
  }

  dispose(): void {
    this.#unsubscribe();
    for (const part of [this.#news, this.#markers, this.#display]) part?.dispose();
  }

  #findPrompt(desktop: Desktop | null): string {
    const usual = desktop ? this.#prompts.onDesktop(desktop) : this.#prompts.inHeadset(this.input === 'controllers');
    return (this.#options.prompt?.(usual) ?? usual).replace(KEY, (whole, key) => {
      const phrase = `${this.input} ${key}`;
      return phrase in hudWords ? `[${this.#say(phrase as Phrase)}]` : whole;
    });
  }

  #show(inHeadset: boolean): void {
    // A view also runs where there is no page, as in a test.
    if (typeof document === 'undefined') return;
    if (!this.#display || this.#display instanceof Banner !== inHeadset) {
      this.#display?.dispose();
      this.#display = inHeadset ? new Banner(this.#stage.camera) : new PageDisplay(this.#stage.canvas);
    }
    this.#display.show(this);
  }
}
