import { type Camera, MathUtils, type Object3D } from 'three';
import type { WatchedRoom } from '../../core/watched-room.ts';
import { departureOf } from '../departure.ts';
import { Banner } from './banner.ts';
import type { Lines } from './lines.ts';
import { PageDisplay } from './page.ts';
import type { Say } from './words.ts';

const NOTICE_MS = 4000;
const MAX_NOTICES = 3;

/** The part of the HUD that spectators have too. */
export interface NoticeHud {
  /** The notices that are shown, oldest first. */
  readonly notices: readonly string[];
  /** Text of the game's own that stays until it is changed, such as a score. */
  caption: string;
  /** Shows a notice, by default for 4 s. A fourth pushes the oldest out. */
  notify(text: string, durationMs?: number): void;
}

export interface Stage {
  readonly root: Object3D;
  readonly camera: Camera;
  readonly canvas: HTMLElement;
}

type Connection = Pick<WatchedRoom, 'status' | 'on'>;

/** Shows the caption, passing notices and the state of the connection, on the page or in a headset. */
export class NoticeBoard implements NoticeHud, Lines {
  prompt = '';
  caption = '';
  progress: number | null = null;
  readonly #room: Connection;
  readonly #stage: Stage;
  readonly #say: Say;
  readonly #unsubscribe: () => void;
  /** How long each notice has left. Only frames count, so a player who was in another tab still gets to read it. */
  readonly #passing = new Map<string, number>();
  #closing = '';
  #display: PageDisplay | Banner | null = null;
  #timeMs = 0;

  constructor(room: Connection, stage: Stage, say: Say) {
    this.#room = room;
    this.#stage = stage;
    this.#say = say;
    this.#unsubscribe = room.on('closed', ({ reason, message }) => {
      this.#closing = say(reason, { text: message }).trim();
    });
  }

  get notices(): readonly string[] {
    const departure = departureOf(this.#room);
    if (departure === 'joining') return [];
    const connection = departure || this.#room.status === 'reconnecting' ? this.#say('reconnecting') : this.#closing;
    return [...this.#passing.keys(), connection].filter(Boolean);
  }

  readonly notify = (text: string, durationMs: number = NOTICE_MS): void => {
    if (!text) return;
    this.#passing.delete(text);
    this.#passing.set(text, durationMs);
    for (const oldest of this.#passing.keys()) if (this.#passing.size > MAX_NOTICES) this.#passing.delete(oldest);
  };

  draw(timeMs: number, inHeadset: boolean): void {
    const frameMs = MathUtils.clamp(timeMs - this.#timeMs, 0, 250);
    this.#timeMs = timeMs;
    for (const [text, leftMs] of this.#passing) {
      if (leftMs > 0) this.#passing.set(text, leftMs - frameMs);
      else this.#passing.delete(text);
    }
    // A view also runs where there is no page, as in a test.
    if (typeof document === 'undefined') return;
    if (!this.#display || this.#display instanceof Banner !== inHeadset) {
      this.#display?.dispose();
      this.#display = inHeadset ? new Banner(this.#stage.camera) : new PageDisplay(this.#stage.canvas);
    }
    this.#display.show(this);
  }

  dispose(): void {
    this.#unsubscribe();
    this.#display?.dispose();
  }
}
