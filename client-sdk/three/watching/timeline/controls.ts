import type { PlayerId } from '../../../../shared/api/names.ts';
import type { Replay } from '../../../replay/api.ts';

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const SKIP_MS = 10_000;

export interface Follower {
  following: PlayerId | null;
}

export interface Button {
  readonly name: string;
  /** A `KeyboardEvent.code`. */
  readonly key: string;
  text(): string;
  press(): void;
}

function clockText(timeMs: number): string {
  const seconds = Math.floor(timeMs / 1000);
  const minutes = Math.floor(seconds / 60);
  const padded = (value: number): string => String(value % 60).padStart(2, '0');
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${padded(minutes)}`}:${padded(seconds)}`;
}

/** What a timeline shows and does, on a page or in a headset. */
export class Controls {
  readonly replay: Replay;
  readonly buttons: readonly Button[];
  /** Where it has been asked to go, until it is there. */
  #wantedMs: number | null = null;

  constructor(replay: Replay, view: Follower) {
    const followed = (): string | undefined => {
      const player = view.following && replay.players.get(view.following);
      return player ? player.name || player.id : undefined;
    };
    const followNext = (): void => {
      const ids = [...replay.players.keys()];
      view.following = ids[ids.indexOf(view.following as PlayerId) + 1] ?? null;
    };
    const speedUp = (): void => {
      replay.speed = SPEEDS.find((speed) => speed > replay.speed) ?? (SPEEDS[0] as number);
    };
    this.replay = replay;
    this.buttons = [
      {
        name: 'Play or pause',
        key: 'KeyK',
        text: () => (this.#isStill ? 'Play' : 'Pause'),
        press: () => this.#toggle(),
      },
      { name: 'Back 10 seconds', key: 'KeyJ', text: () => '−10 s', press: () => this.seek(this.timeMs - SKIP_MS) },
      { name: 'Forward 10 seconds', key: 'KeyL', text: () => '+10 s', press: () => this.seek(this.timeMs + SKIP_MS) },
      { name: 'Speed', key: 'Period', text: () => `${replay.speed}×`, press: speedUp },
      { name: 'Follow the next player', key: 'KeyF', text: () => followed() ?? 'Free camera', press: followNext },
    ];
  }

  get timeMs(): number {
    return this.#wantedMs ?? this.replay.timeMs;
  }

  get clock(): string {
    return `${clockText(this.timeMs)} / ${clockText(this.replay.durationMs)}`;
  }

  get note(): string {
    const { error, status, live, gaps, timeMs, durationMs } = this.replay;
    if (error && timeMs >= durationMs) return error.message;
    if (status === 'reconnecting') return 'Loading…';
    if (gaps.some(({ fromMs, toMs }) => timeMs >= fromMs && timeMs < toMs)) return 'Not recorded';
    return live ? 'Live' : '';
  }

  /** A time as a share of the whole. */
  shareOf(timeMs: number): number {
    return timeMs / Math.max(1, this.replay.durationMs);
  }

  /** A drag asks on every move, so only the latest request waits for the one that is being fetched. */
  seek(timeMs: number): void {
    const isBusy = this.#wantedMs !== null;
    this.#wantedMs = Math.min(Math.max(timeMs, 0), this.replay.durationMs);
    if (!isBusy) void this.#catchUp();
  }

  get #isStill(): boolean {
    return this.replay.paused || this.#isOver;
  }

  get #isOver(): boolean {
    return !this.replay.live && this.timeMs >= this.replay.durationMs;
  }

  #toggle(): void {
    this.replay.paused = !this.#isStill;
    if (this.#isOver) this.seek(0);
  }

  async #catchUp(): Promise<void> {
    for (let doneMs: number | null = null; doneMs !== this.#wantedMs; ) {
      doneMs = this.#wantedMs as number;
      // The bar goes back to where the replay still is.
      await this.replay.seek(doneMs).catch((error: unknown) => console.warn(`showRoom: ${error}`));
    }
    this.#wantedMs = null;
  }
}
