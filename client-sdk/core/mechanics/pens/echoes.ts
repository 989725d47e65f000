import type { LiveStroke } from '../../../../shared/api/strokes.ts';
import type { ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { type Cell, pointOf } from '../../../../shared/mechanics/pens/grid.ts';
import type { Draft, StrokeReplica } from '../../../../shared/mechanics/pens/replica.ts';
import { slotOf } from '../../../../shared/mechanics/pens/replica.ts';
import { describe, pointIn, strokeId, tipOf } from '../../../../shared/mechanics/pens/stroke.ts';
import type { RecordOf } from '../../../../shared/wire/downstream.ts';
import type { Client } from '../../core.ts';
import { HAND_LEAD_MS } from '../../render/render-poses.ts';
import { findPlayer } from '../../state.ts';
import { pointOn } from './contact.ts';

/** Points are shown after this long, even if the pen has not been drawn there. */
const MAX_HOLD_MS = 600;
/** More than a client holds back. */
const MAX_TRACED = 200;

/** Another player's stroke, as far as this client has drawn their pen. */
interface Echo {
  draft: Draft;
  number: number | undefined;
  readonly view: { -readonly [Key in keyof LiveStroke]: LiveStroke[Key] } & { readonly points: ReadonlyVec3[] };
  /** How many of the draft's points are shown, and from when more are. Times are on the player's own time line. */
  shown: number;
  readonly due: { readonly count: number; readonly stampMs: number; readonly latestMs: number }[];
  /** Where the pen has been drawn since the last of those. The author's points take their place as they come. */
  traced: { readonly point: ReadonlyVec3; readonly stampMs: number }[];
}

/** Grows the others' strokes from their pens, which are drawn a little in the past. */
export class Echoes {
  readonly #client: Client;
  readonly #replica: StrokeReplica;
  /** By their `start`. */
  readonly #echoes = new Map<object, Echo>();

  constructor(client: Client, replica: StrokeReplica) {
    this.#client = client;
    this.#replica = replica;
  }

  *views(): Iterable<LiveStroke> {
    for (const { view } of this.#echoes.values()) yield view;
  }

  hear(draft: Draft, { afterMs, number }: RecordOf<'drawn'>): void {
    const { world, nowMs } = this.#client;
    const { start } = draft;
    const player = findPlayer(this.#client, start.player);
    const view = { id: null, ...describe(world, start), points: [] };
    const echo: Echo = this.#echoes.get(start) ?? { draft, number, view, shown: 0, due: [], traced: [] };
    Object.assign(echo, { draft, number });
    echo.view.id = number === undefined ? null : strokeId(number);
    echo.due.push({
      count: draft.cells.length,
      stampMs: (player?.stampMs ?? 0) + afterMs,
      latestMs: nowMs + MAX_HOLD_MS,
    });
    this.#echoes.set(start, echo);
    // A page that draws no frames must not gather them.
    for (const [key, { number, due }] of this.#echoes)
      if (number !== undefined && (due.at(-1)?.latestMs ?? 0) < nowMs) this.#echoes.delete(key);
  }

  update(): void {
    for (const [key, echo] of this.#echoes) if (!this.#stands(echo) || !this.#grow(echo)) this.#echoes.delete(key);
  }

  #stands({ draft, number }: Echo): boolean {
    const { scene } = this.#client;
    const { start, hand } = draft;
    if (number !== undefined) return this.#replica.strokes.has(number);
    const isOnSomething = start.object === null || scene.objects.has(start.object);
    return isOnSomething && this.#replica.drafts.get(slotOf(start.player, hand))?.start === start;
  }

  /** False once all of a finished stroke is shown. */
  #grow(echo: Echo): boolean {
    const { scene, nowMs } = this.#client;
    const { draft, due, view } = echo;
    const { start, cells } = draft;
    const player = findPlayer(this.#client, start.player);
    const stampMs = (player?.playout.timeMs ?? Infinity) + HAND_LEAD_MS;
    const { points } = view;
    points.length = echo.shown;
    for (let next = due[0]; next && (next.stampMs <= stampMs || next.latestMs <= nowMs); next = due[0]) {
      const untilMs = Math.min(next.stampMs, stampMs);
      while (points.length < next.count) points.push(pointOf(cells[points.length] as Cell, start.scale));
      echo.traced = echo.traced.filter((sample) => sample.stampMs > untilMs);
      due.shift();
    }
    echo.shown = points.length;
    if (echo.number !== undefined && due.length === 0) return false;
    const [pen, frame] = [scene.get(start.pen), scene.get(start.object)];
    if (!pen?.kind.pen || !player || echo.shown === 0) return true;
    const tip = start.onCanvas && frame ? pointOn(frame, pen, player.view.head.position, true) : tipOf(pen);
    if (tip && echo.traced.push({ point: pointIn(frame, tip), stampMs }) > MAX_TRACED) echo.traced.shift();
    for (const { point } of echo.traced) points.push(point);
    return true;
  }
}
