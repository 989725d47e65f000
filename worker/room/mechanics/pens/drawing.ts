import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Refusal } from '../../../../shared/api/reasons.ts';
import type { Ink } from '../../../../shared/api/strokes.ts';
import { pointToRoom } from '../../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { type Cell, cellsAfter, MAX_STROKE_POINTS, pointOf, stepsTo } from '../../../../shared/mechanics/pens/grid.ts';
import { type Draft, finished, slotOf } from '../../../../shared/mechanics/pens/replica.ts';
import { KEY_BITS } from '../../../../shared/mechanics/pens/schema.ts';
import { MAX_WALK, pointIn, tipOf } from '../../../../shared/mechanics/pens/stroke.ts';
import { shareOf } from '../../../../shared/scene/shares.ts';
import { isWalledOff, NOBODY } from '../../../../shared/scene/sight.ts';
import type { RecordOf } from '../../../../shared/wire/downstream.ts';
import { matchesTags } from '../../../../shared/world/tags.ts';
import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import type { RequestContext, RequestHandler } from '../../state/mechanic.ts';
import { UndoMap } from '../../state/undo.ts';
import type { Book, Charge, Entry } from './book.ts';
import { isOnTrail, type Mark, markOf, withMark } from './trail.ts';

export type DrawingParts = Parts<'world' | 'scene' | 'players' | 'lag' | 'rules' | 'changes' | 'undo' | 'nowMs'>;

/** After a break that was not its doing, a client may send this many strokes again, for this long. */
const RESENDS = { strokes: 32, withinMs: 15_000 };
/** A crash puts the eyes back by up to a few steps. */
const RESEND_SLACK = 1;
/** Of a request that is checked against the trail. */
const MAX_POINTS_AT_ONCE = 256;
const MAX_OFF_CANVAS = 0.02;

interface Open extends Draft {
  readonly address: string | null;
  readonly trail: readonly Mark[];
}

type End = Omit<RecordOf<'drawn'>, 'type' | 'number'>;

interface Plan {
  readonly draft: Open;
  readonly steps: readonly Cell[];
}

/** The plan for a stroke that is sent again, and of which nothing is missing. */
const NOTHING_NEW = { draft: null, steps: [] } as const;

const nearest = newVec3();

/** Strokes that are under way. They are in memory only, since their authors keep them until they are stored. */
export class Drawing {
  readonly drafts: Map<number, Open>;
  readonly #room: DrawingParts;
  readonly #book: Book;
  readonly #resends = new WeakMap<LivePlayer, { readonly left: number; readonly untilMs: number }>();

  constructor(room: DrawingParts, book: Book) {
    this.#room = room;
    this.#book = book;
    this.drafts = new UndoMap(room.undo);
  }

  readonly handler: RequestHandler<'draw', Plan | typeof NOTHING_NEW> = {
    check: (context) => {
      const { start } = context.request;
      if (!start) return this.#checkMore(context);
      return start.isResent ? this.#checkResent(context) : this.#checkStart(context);
    },
    allowed: ({ player, request }, { draft }): boolean => {
      if (!request.start || !draft) return true;
      const { scene, world, rules } = this.#room;
      const { pen, object, onCanvas } = draft.start;
      const event = {
        object: (scene.get(pen) as LiveObject).view,
        player: player.view,
        source: world.sources[draft.hand] as string,
      };
      // Nothing shows any more that the player had the pen.
      if (request.start.isResent && !rules.ask('canGrab', event)) return false;
      return rules.ask('canDraw', { ...event, canvas: (onCanvas && scene.get(object)?.view) || null });
    },
    apply: ({ player, request }, { draft, steps }): undefined => {
      if (!draft) return;
      const { hand, start, ends, agoMs } = request;
      const slot = slotOf(player.number, hand);
      const resends = this.#resends.get(player);
      if (start?.isResent && resends) this.#resends.set(player, { ...resends, left: resends.left - 1 });
      if (start) this.#finishOpen(slot);
      const afterMs = player.stream.sinceSentMs(player) - agoMs;
      const record = { player: player.number, hand, steps, afterMs, start: start && draft.start };
      if (ends) return void this.#finish(draft, record);
      this.drafts.set(slot, draft);
      if (steps.length > 0) this.#room.changes.event({ type: 'drawn', ...record });
    },
  };

  /** The space that open strokes may yet need. */
  get promised(): Charge[] {
    return [...this.drafts.values()].map(({ start, address }) => ({ ...start, address, count: MAX_STROKE_POINTS }));
  }

  followPoses(player: LivePlayer): void {
    if (this.drafts.size === 0) return;
    for (const { index } of player.sources) {
      const draft = this.drafts.get(slotOf(player.number, index));
      if (draft) this.drafts.set(slotOf(player.number, index), { ...draft, trail: this.#trailOf(player, draft) });
    }
  }

  allowResends(player: LivePlayer): void {
    this.#room.undo.keepEntry(this.#resends, player);
    this.#resends.set(player, { left: RESENDS.strokes, untilMs: this.#room.nowMs + RESENDS.withinMs });
  }

  /** Stores what has arrived of these strokes. Their authors may send the rest. */
  cutShort(isCut: (draft: Draft) => boolean): void {
    for (const [slot, draft] of [...this.drafts]) {
      if (!isCut(draft)) continue;
      const player = this.#room.players.get(draft.start.player);
      if (player) this.allowResends(player);
      this.#finishOpen(slot);
    }
  }

  /** Ends these strokes and erases them. The rules never hear of them. */
  discard(drafts: readonly Draft[]): void {
    const open = [...this.drafts.values()].filter(({ start }) => drafts.some((each) => each.start === start));
    this.#book.erase(open.map((draft) => this.#store(draft, endOf(draft))));
  }

  /** A client sends all of a stroke again, since only the room knows how much of it was ever stored. */
  #checkResent(context: RequestContext<'draw'>): Refusal | Plan | typeof NOTHING_NEW {
    const { player, request } = context;
    const stored = this.#book.storedOf(player.number, request.key);
    if (stored === 0) return this.#checkStart(context);
    // The rest is a stroke of its own, which begins where the stored one ends. Its key is the same each time.
    const key = request.key ^ (1 << (KEY_BITS - 1));
    if (stored >= request.steps.length || this.#book.storedOf(player.number, key) > 0) return NOTHING_NEW;
    const steps = stepsTo(cellsAfter(request.steps).slice(stored - 1));
    return this.#checkStart({ ...context, request: { ...request, key, steps } });
  }

  #checkStart({ player, request }: RequestContext<'draw'>): Refusal | Plan {
    const { scene } = this.#room;
    const { hand, key, steps, ends } = request;
    const { pen: index, object, onCanvas, scale, isResent } = request.start as NonNullable<typeof request.start>;
    const [pen, frame, source] = [scene.get(index), scene.get(object), player.sources[hand]];
    if (!pen?.kind.pen || !source || steps.length === 0 || (object !== null && !frame)) return 'InvalidTarget';
    if (isResent ? !(ends && this.#mayResend(player, source, pen)) : source.held !== pen) return 'NotOwner';
    if (isResent && this.#resends.get(player)?.left === 0) return 'TooManyStrokes';
    const carries = !frame || frame.kind.carries || frame.kind.takesRiders;
    if (!(onCanvas ? frame?.kind.canvas : pen.kind.pen.air && carries)) return 'InvalidTarget';
    if (Math.abs(Math.log2(scale / (frame?.scale ?? 1))) > 1 || scale < 0.01 || scale > 1000) return 'InvalidTarget';
    const start = { pen: index, player: player.number, key, object, onCanvas, scale, ink: pen.view.ink as Ink };
    const address = (player.account === null && player.connection?.admission?.address) || null;
    const draft = { start, hand, address, cells: [], trail: [] };
    const plan = this.#grow(player, draft, steps, isResent);
    const count = ends ? steps.length : MAX_STROKE_POINTS;
    return plan ? (this.#book.refusal({ ...start, address, count }, this.promised) ?? plan) : 'NotReachable';
  }

  #checkMore({ player, request: { hand, key, from, steps } }: RequestContext<'draw'>): Refusal | Plan {
    const draft = this.drafts.get(slotOf(player.number, hand));
    if (draft?.start.key !== key) return 'NotOwner';
    // A client whose points were refused can still end its stroke.
    const follows = steps.length === 0 || (from === draft.cells.length && from + steps.length <= MAX_STROKE_POINTS);
    return (follows && this.#grow(player, draft, steps, false)) || 'NotReachable';
  }

  /** Null if the pen cannot have been at all of the new points. */
  #grow(player: LivePlayer, draft: Open, steps: readonly Cell[], isResent: boolean): Plan | null {
    const { scene } = this.#room;
    const { pen, object, onCanvas, scale } = draft.start;
    const frame = scene.get(object);
    const size = frame?.scale ?? 1;
    // After the first request, `followPoses` has already marked the poses that came with this one.
    const trail = draft.trail.length > 0 ? draft.trail : this.#trailOf(player, draft);
    const eyes = pointIn(frame, player.head.position);
    const range = resendRange(player.sources[draft.hand] as LiveSource, scene.get(pen) as LiveObject) / size;
    const isPossible = (point: ReadonlyVec3): boolean =>
      (isResent ? vec3.distance(eyes, point) <= range : isOnTrail(trail, point, size)) &&
      (!onCanvas || !frame || frame.collider.geometry.nearest(point, 1 / size, nearest) <= MAX_OFF_CANVAS / size);
    if (!isResent && steps.length > MAX_POINTS_AT_ONCE) return null;
    const cells = cellsAfter(steps, draft.cells.at(-1));
    const points = cells.map((cell) => pointOf(cell, scale));
    if (!points.every(isPossible) || (isResent && !this.#isInSight(player, draft, points))) return null;
    return { draft: { ...draft, trail, cells: [...draft.cells, ...cells] }, steps };
  }

  #isInSight({ head }: LivePlayer, { start }: Open, points: readonly ReadonlyVec3[]): boolean {
    const { scene } = this.#room;
    const frame = scene.get(start.object);
    // A canvas that can be picked up may have been turned over since.
    const except = frame?.kind.grab ? frame : null;
    const isSeen = (point: ReadonlyVec3): boolean => {
      const inRoom = frame ? pointToRoom(newVec3(), frame, point, frame.scale) : point;
      return !isWalledOff(scene, head.position, inRoom, NOBODY, except);
    };
    // Nothing stops a real hand, so a line in the air may dip into a table.
    return start.onCanvas ? points.every(isSeen) : points.some(isSeen);
  }

  #trailOf(player: LivePlayer, { start, trail }: Open): readonly Mark[] {
    const { scene } = this.#room;
    const pen = scene.get(start.pen);
    if (!pen) return trail;
    return withMark(trail, markOf(this.#room, player, pen, scene.get(start.object)));
  }

  #mayResend(player: LivePlayer, source: LiveSource, pen: LiveObject): boolean {
    const { untilMs = 0 } = this.#resends.get(player) ?? {};
    const isFree = pen.grabbable && (!pen.claim || !!shareOf(pen.claim, player.number));
    const mayHold = source.enabled && matchesTags(pen.kind, source.allowedTags);
    const isNear = vec3.distance(pen.position, player.head.position) <= resendRange(source, pen);
    return this.#room.nowMs < untilMs && isFree && mayHold && isNear;
  }

  #finishOpen(slot: number): void {
    const draft = this.drafts.get(slot);
    if (draft) this.#finish(draft, endOf(draft));
  }

  #finish(draft: Open, record: End): void {
    const { rules, players } = this.#room;
    const { view } = this.#store(draft, record);
    rules.notify('onStroke', { stroke: view, player: (players.get(record.player) as LivePlayer).view });
  }

  #store(draft: Open, record: End): Entry {
    const entry = this.#book.add((next) => finished(draft, next), draft.address);
    this.drafts.delete(slotOf(record.player, record.hand));
    this.#room.changes.event({ type: 'drawn', ...record, number: entry.number });
    return entry;
  }
}

function endOf({ start, hand }: Draft): End {
  return { player: start.player, hand, steps: [], afterMs: 0 };
}

/** How far from the eyes a stroke can be that the room did not see drawn. */
function resendRange(source: LiveSource, pen: LiveObject): number {
  return source.limits.maxOriginDistance + vec3.distance(pen.position, tipOf(pen)) + MAX_WALK + RESEND_SLACK;
}
