import type { World } from '../../../shared/api/definition.ts';
import type { Room } from '../../core/api.ts';
import type { XRConnection } from '../../webxr/index.ts';
import type { Desktop } from '../desktop/controls.ts';
import { LockMarkers } from './markers.ts';
import { NoticeBoard, type NoticeHud, type Stage } from './notice-board.ts';
import { Notices } from './notices.ts';
import { Prompts } from './prompts.ts';
import { hudWords, KEY, type Phrase, type Say, type Wording } from './words.ts';

/** What the HUD says, and how. */
export interface HudOptions<W extends World = World> extends Wording<W> {
  /** Called on each frame with the usual prompt, and returns the one to show. Name keys as `hudWords` does. */
  readonly prompt?: (usual: string) => string;
  /** Whether locks are marked. Default true. */
  readonly markers?: boolean;
}

/** The prompt and the notices, on the page or in a headset. */
export interface Hud extends NoticeHud {
  /** What the player is playing with. */
  readonly input: 'mouse' | 'touch' | 'controllers' | 'hands';
  /** The prompt that is shown, with its keys in square brackets. */
  readonly prompt: string;
}

export class RoomHud extends NoticeBoard implements Hud {
  input: Hud['input'] = 'mouse';
  readonly #room: Room;
  readonly #options: HudOptions;
  readonly #say: Say;
  readonly #prompts: Prompts;
  readonly #news: Notices;
  readonly #markers: LockMarkers | null;

  constructor(room: Room, stage: Stage, options: HudOptions, say: Say) {
    super(room, stage, say);
    this.#room = room;
    this.#options = options;
    this.#say = say;
    this.#prompts = new Prompts(room, say);
    this.#news = new Notices(room, say, this.notify);
    this.#markers = options.markers === false ? null : new LockMarkers(room);
    if (this.#markers) stage.root.add(this.#markers.group);
  }

  update(timeMs: number, desktop: Desktop | null, xr: XRConnection | null, isPassthrough: boolean): void {
    const { using, status } = this.#room;
    if (desktop) this.input = desktop.isTouched ? 'touch' : 'mouse';
    else this.input = (xr?.poses.left?.joints ?? xr?.poses.right?.joints) ? 'hands' : 'controllers';
    this.prompt = status === 'connected' ? this.#findPrompt(timeMs, desktop, isPassthrough) : '';
    this.progress = using.phase === 'holding' ? using.progress : null;
    this.#news.update(desktop === null);
    this.#markers?.update(timeMs);
    this.draw(timeMs, desktop === null);
  }

  override dispose(): void {
    super.dispose();
    for (const part of [this.#news, this.#markers]) part?.dispose();
  }

  #findPrompt(timeMs: number, desktop: Desktop | null, isPassthrough: boolean): string {
    const hasButtons = this.input === 'controllers';
    const usual = desktop
      ? this.#prompts.onDesktop(desktop)
      : this.#prompts.inHeadset(hasButtons, hasButtons && !isPassthrough, timeMs);
    return (this.#options.prompt?.(usual) ?? usual).replace(KEY, (whole, key) => {
      const phrase = `${this.input} ${key}`;
      return phrase in hudWords ? `[${this.#say(phrase as Phrase)}]` : whole;
    });
  }
}
