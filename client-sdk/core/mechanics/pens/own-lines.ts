import type { Refusal } from '../../../../shared/api/reasons.ts';
import type { Ink } from '../../../../shared/api/strokes.ts';
import type { ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { stepsTo } from '../../../../shared/mechanics/pens/grid.ts';
import type { Draft } from '../../../../shared/mechanics/pens/replica.ts';
import { KEY_BITS, SCALE_STEPS } from '../../../../shared/mechanics/pens/schema.ts';
import { objectId } from '../../../../shared/scene/scene.ts';
import type { RequestOf } from '../../../../shared/wire/upstream.ts';
import type { Client } from '../../core.ts';
import type { ShownObject } from '../../state.ts';
import { Line } from './line.ts';

/** Sends this player's strokes, and keeps each until the room has stored or refused it. */
export class OwnLines {
  readonly lines = new Set<Line>();
  readonly #client: Client;
  #keyMs = 0;

  constructor(client: Client) {
    this.#client = client;
  }

  begin(hand: number, pen: ShownObject, frame: ShownObject | null, onCanvas: boolean, point: ReadonlyVec3): Line {
    const { world, me, nowMs } = this.#client;
    const scale = Math.round((frame?.scale ?? 1) * SCALE_STEPS) / SCALE_STEPS;
    const place = { object: frame?.index ?? null, onCanvas, scale };
    const start = { pen: pen.index, player: me.number, key: this.#newKey(), ...place, ink: pen.view.ink as Ink };
    const line = new Line(world, start, hand);
    line.add(point, nowMs);
    this.lines.add(line);
    this.send(line, false);
    return line;
  }

  /** Sends the points that are settled, or with `ends` all. */
  send(line: Line, ends: boolean): void {
    const { nowMs } = this.#client;
    const { hand, start, cells, state } = line;
    const [from, last] = [cells.length, cells.at(-1)];
    const steps = stepsTo(line.settle(nowMs, ends), last);
    if (state !== 'open' || !(ends || steps.length > 0)) return;
    if (ends) line.state = 'ended';
    const agoMs = Math.min(1000, Math.round(nowMs - line.settledMs));
    const first = from === 0 ? { ...start, isResent: false } : undefined;
    this.#submit(line, { type: 'draw', hand, key: start.key, from, steps, agoMs, ends, start: first });
  }

  /** The room has finished a stroke. If that was not asked for, it lacks the rest. */
  finished({ start }: Draft): void {
    for (const line of this.lines) if (line.state === 'open' && line.start.key === start.key) line.state = 'lost';
  }

  /** Sends again, whole, each stroke that the room may have missed some of. It leaves out what it has ever stored. */
  resend(): void {
    for (const line of this.lines) {
      if (line.state !== 'lost' || line.unanswered > 0 || !this.#client.online) continue;
      line.settle(0, true);
      const { start, hand, cells } = line;
      line.state = 'resent';
      const whole = { from: 0, steps: stepsTo(cells), agoMs: 0, ends: true, start: { ...start, isResent: true } };
      this.#submit(line, { type: 'draw', hand, key: start.key, ...whole });
    }
  }

  #submit(line: Line, request: RequestOf<'draw'>): void {
    const { prediction, world } = this.#client;
    let isNews = false;
    const answered = (refusal: Refusal | null): void => {
      line.unanswered--;
      if (line.state === 'over' || line.state === 'lost') return;
      const isMissed = refusal === 'Disconnected' || (refusal === 'NotOwner' && line.state !== 'resent');
      if (isMissed) line.state = 'lost';
      if (isMissed || !(refusal || request.ends)) return;
      line.state = 'over';
      this.lines.delete(line);
      isNews = true;
      // The room keeps what it has accepted of the stroke, and waits for its end.
      if (refusal && !request.start) this.#submit(line, { ...request, steps: [], ends: true });
    };
    line.unanswered++;
    const target = objectId(world, line.start.pen);
    void prediction.submit(
      { type: 'draw', source: null, target, answered, reportAs: () => (isNews ? 'draw' : null) },
      request,
    );
  }

  /** From the room's clock, so that a page that is loaded again does not repeat its keys. */
  #newKey(): number {
    const { roomMs, nowMs, roomHeardMs } = this.#client;
    this.#keyMs = Math.max(this.#keyMs + 1, Math.round(roomMs + nowMs - roomHeardMs));
    return this.#keyMs % 2 ** KEY_BITS;
  }
}
