import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { STEP_HEIGHT } from '../../../../shared/world/limits.ts';
import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import { finish, isStale } from './baking.ts';
import { Chart, type ChartParts } from './chart.ts';
import { type Goal, groundAt } from './goals.ts';
import { flatDistance, type Route } from './route.ts';
import { type Failure, MAX_VISITS, search } from './search.ts';
import type { BuiltTile } from './tile-cache.ts';

export type NavigationParts = ChartParts & Parts<'rules' | 'journal'>;

/** The work that searches and their tiles may take in one tick. */
const WORK_PER_TICK = 2000;
/** Each search that has begun holds memory, so only this many are under way at once. */
const MAX_BEGUN = 3;
/** Walks notice a change to the scenery within this many ticks. */
export const SURVEY_TICKS = 8;
/** How often `findPath` measures the height of the ground. */
const SAMPLE = 0.25;

export const TOO_LARGE: string = `SearchTooLarge: no way was found among the nearest ${MAX_VISITS} parts of the navmesh. Choose a nearer target`;

/** A search that is shared out over ticks. */
export interface Job {
  /** Null until it is done. */
  result: Route | Failure | null;
}

/** Finds ways for walkers. It does and holds nothing until it is first asked. */
export class Navigation {
  readonly #room: NavigationParts;
  readonly #charts = new Map<LiveObject | null, Chart>();
  readonly #waiting = new Map<Job, ReturnType<typeof search>>();
  readonly #begun = new Map<Job, ReturnType<typeof search>>();
  #paid: WeakSet<BuiltTile> | null = null;
  #ticks = 0;

  constructor(room: NavigationParts) {
    this.#room = room;
  }

  /** The room, or a moving deck, as it was a few ticks ago at most. */
  chartOf(deck: LiveObject | null): Chart {
    if (!this.#charts.has(deck)) this.#charts.set(deck, this.#newChart(deck));
    return this.#charts.get(deck) as Chart;
  }

  /** Has the next chart show the room as it is now. */
  lookAgain(): void {
    if (this.#charts.size > 0) this.#charts.clear();
  }

  request(deck: LiveObject | null, from: Goal, to: Goal, view?: Goal): Job {
    const job = { result: null };
    this.#waiting.set(
      job,
      search((key) => this.chartOf(deck).tile(key), from, to, view),
    );
    return job;
  }

  cancel(job: Job): void {
    this.#waiting.delete(job);
    this.#begun.delete(job);
  }

  /** Call once in each tick in which anything walks. Searches take turns, so a long one holds up no short one. */
  work(): void {
    if (++this.#ticks % SURVEY_TICKS === 0) this.lookAgain();
    for (let left = WORK_PER_TICK; left > 0; ) {
      const isLongsTurn = this.#begun.size > 0 && left > WORK_PER_TICK / 2;
      const takesNew = this.#waiting.size > 0 && this.#begun.size < MAX_BEGUN && !isLongsTurn;
      const [next] = takesNew ? this.#waiting : this.#begun;
      if (!next) return;
      const [job, searching] = next;
      this.cancel(job);
      for (const until = Math.max(0, left - WORK_PER_TICK / 2); left > until && !job.result; ) {
        const step = searching.next();
        if (step.done) job.result = step.value;
        else left -= step.value;
      }
      if (!job.result) this.#begun.set(job, searching);
    }
  }

  #newChart(deck: LiveObject | null): Chart {
    const { rules, world, journal } = this.#room;
    const { navmesh } = rules;
    if (!this.#paid && navmesh && isStale(navmesh, world))
      journal.log('warn', 'staleNavmesh', {
        message: 'rules.navmesh is not of this level, so run "handhold level" again',
      });
    this.#paid ??= new WeakSet();
    return new Chart(this.#room, deck, this.#paid, navmesh);
  }

  /** It builds whatever tiles are missing before it answers, so null always means that there is no way. */
  findPath(from: Goal, to: Goal): Vec3[] | null {
    const chart = this.#newChart(null);
    const found = finish(search((key) => chart.tile(key), from, to));
    if ('points' in found) {
      // An object may be on a table, so a way from one begins beside it.
      const start = from.slack < Infinity ? from.point : (found.points[0] as ReadonlyVec3);
      return this.#onTheGround([groundAt(this.#room.scene, start, STEP_HEIGHT) ?? start, ...found.points]);
    }
    if (found.isTooLarge) throw new RangeError(TOO_LARGE);
    return null;
  }

  /** Gives the corners their true heights, and adds a point wherever the ground leaves the line between two. */
  #onTheGround(corners: readonly ReadonlyVec3[]): Vec3[] {
    const path = [newVec3(corners[0])];
    for (const corner of corners.slice(1)) {
      const from = path.at(-1) as Vec3;
      const count = Math.ceil(flatDistance(from, corner) / SAMPLE - 0.01);
      const samples = [from];
      for (let i = 1; i <= count; i++) {
        const point = vec3.lerp(newVec3(), from, corner, i / count) as Vec3;
        point[1] = i < count ? samples[i - 1]![1] : Math.max(corner[1], samples[i - 1]![1]);
        samples.push(groundAt(this.#room.scene, point, 2 * STEP_HEIGHT) ?? point);
      }
      if (count > 0) path.push(...bendsIn(samples));
    }
    return path;
  }
}

/** The fewest of a line's points, after its first, that leave none of the others half a step above or below it. */
function bendsIn(samples: readonly Vec3[]): Vec3[] {
  const [first, last] = [samples[0]!, samples.at(-1)!];
  let [worst, most] = [0, STEP_HEIGHT / 2];
  for (const [i, [, y]] of samples.entries()) {
    const error = Math.abs(y - first[1] - ((last[1] - first[1]) * i) / (samples.length - 1));
    if (error > most) [worst, most] = [i, error];
  }
  return worst === 0 ? [last] : [...bendsIn(samples.slice(0, worst + 1)), ...bendsIn(samples.slice(worst))];
}
