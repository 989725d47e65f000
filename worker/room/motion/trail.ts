import { History, newSample, type Sample } from '../../../shared/math/history.ts';
import { inFrame, newPose, poseToRoom, ROOM_FRAME } from '../../../shared/math/pose.ts';
import type { Vec3 } from '../../../shared/math/vectors.ts';
import { PAUSE_MS } from '../../../shared/wire/downstream.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../state/live-player.ts';

/** Clients draw a player late for this long after a gap in their poses. */
const GAP_MEMORY_MS = 3000;

/** Where one player's eyes were, by the ticks that told the clients. A client draws between the same samples. */
export class Trail {
  readonly #player: LivePlayer;
  readonly #history = new History();
  /** Only those that have been asked about. A sample's value is its player's time stamp. */
  readonly #hands = new Map<LiveSource, History>();
  /** What the samples are measured from. */
  frame: LiveObject | null;
  #recordedMs = -Infinity;
  #jumpedMs = -Infinity;
  #gap = { lengthMs: TICK_MS, untilMs: 0 };
  /** How the poses have changed since the last tick. */
  #change: 'moved' | 'jumped' | null = null;

  constructor(player: LivePlayer, tickMs: number) {
    this.#player = player;
    this.frame = player.frame;
    this.#history.add(tickMs - TICK_MS, inFrame(newPose(), player.frame, player.head), 0, false);
  }

  changed(jumped: boolean): void {
    this.#change = jumped ? 'jumped' : (this.#change ?? 'moved');
  }

  record(tickMs: number): void {
    const { frame, head } = this.#player;
    if (frame !== this.frame) {
      for (const history of [this.#history, ...this.#hands.values()]) {
        history.transform((pose) => {
          poseToRoom(pose, this.frame ?? ROOM_FRAME, pose);
          inFrame(pose, frame, pose);
        });
      }
      this.frame = frame;
    }
    const lengthMs = tickMs - this.#recordedMs;
    if (this.#hands.size > 0) this.#recordHands(tickMs, lengthMs > PAUSE_MS);
    if (!this.#change) return;
    if (lengthMs > PAUSE_MS) this.#history.restUntil(tickMs - TICK_MS);
    else if (lengthMs > this.gapMs(tickMs) - 1) this.#gap = { lengthMs, untilMs: tickMs + GAP_MEMORY_MS };
    this.#history.add(tickMs, inFrame(newPose(), frame, head), 0, this.#change === 'jumped');
    this.#recordedMs = tickMs;
    if (this.#change === 'jumped') this.#jumpedMs = tickMs;
    this.#change = null;
  }

  /** The longest recent gap between two samples, which clients have to wait out. */
  gapMs(nowMs: number): number {
    return nowMs < this.#gap.untilMs ? this.#gap.lengthMs : TICK_MS;
  }

  /** Whether the tick that ends at this time has a jump in it, which passes through nothing. */
  jumpedAround(timeMs: number): boolean {
    return this.#jumpedMs > timeMs - TICK_MS - 1 && this.#jumpedMs <= timeMs + 1;
  }

  /** In its `frame`. */
  eyesAt(timeMs: number): Vec3 {
    return this.#history.read(newSample(), { timeMs }).position;
  }

  /** The same for a hand. */
  handAt(hand: LiveSource, timeMs: number): Vec3 {
    return this.#historyOf(hand).read(newSample(), { timeMs }).position;
  }

  /** Where the last tick left a hand. */
  lastOf(hand: LiveSource): Sample {
    return this.#historyOf(hand).newest() as Sample;
  }

  /** Whether the poses have jumped since the last tick. */
  get isJumping(): boolean {
    return this.#change === 'jumped';
  }

  #historyOf(hand: LiveSource): History {
    const history = this.#hands.get(hand) ?? new History();
    if (history.isEmpty) history.add(Math.max(0, this.#recordedMs), inFrame(newPose(), this.frame, hand), 0, false);
    this.#hands.set(hand, history);
    return history;
  }

  #recordHands(tickMs: number, hasPaused: boolean): void {
    for (const [hand, history] of this.#hands) {
      if (!hand.present) this.#hands.delete(hand);
      if (!this.#change) continue;
      if (hasPaused) history.restUntil(tickMs - TICK_MS);
      history.add(tickMs, inFrame(newPose(), this.frame, hand), this.#player.stamps.nowMs, this.isJumping);
    }
  }
}
