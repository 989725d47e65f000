import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clamp, type ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import type { Walk } from '../../../../shared/mechanics/npcs/schema.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import { type Tiles, toChart, toRoom } from '../navigation/chart.ts';
import { placeGoal } from '../navigation/goals.ts';
import { keysWithin } from '../navigation/grid.ts';
import { type Job, type Navigation, SURVEY_TICKS, TOO_LARGE } from '../navigation/index.ts';
import { isMoving } from '../navigation/obstacles.ts';
import { flatDistance, isStraight, type Route } from '../navigation/route.ts';
import type { Failure } from '../navigation/search.ts';
import { type Figure, SPACING } from './crowd.ts';
import { deckUnder, goalOf, isLively, type Target, type TargetParts, viewOf } from './targets.ts';

export type ErrandParts = TargetParts & Parts<'journal'>;

/** A walk that gets no nearer for this many ticks is given up. Waiting for other walkers, or for a deck, counts for less. */
const PATIENCE = 300;
const WAITING = 1 / 6;
/** How many times a walk may take a longer way with a fresh start, since a gate on a motor could do that for ever. */
const MAX_DETOURS = 16;
const RETRY_TICKS = 10;
/** After this many ticks of standing still, a walker asks those who stand in its way to move. */
const INSIST_TICKS = 12;
/** After this many, the others have the right of way for as long again. That frees one whom it has cornered. */
const STALEMATE_TICKS = 75;
/** A target that has moved this far needs a new route. One that is far off may move by a share of the way. */
export const DRIFT = 0.3;
const DRIFT_SHARE = 0.15;
/** How far round itself a walker notices that the scenery has changed. */
const NOTICE = 6;
const AT_CORNER = 0.02;
const START_REACH = 1;

/** One walk in progress: its route, how far along that it is, and when to look for another. */
export class Errand {
  #walk: Walk;
  #isRedirected = false;
  /** The tiles that shut it in, or that it was stuck in. */
  tiles: Tiles = new Map();
  /** The moving deck in whose frame all its points are. */
  deck: LiveObject | null = null;
  isStuck = false;
  /** How far it has come. */
  progress = 0;
  readonly #room: ErrandParts;
  readonly #navigation: Navigation;
  readonly #figure: Figure;
  #route: Route | null = null;
  /** The length of the route from each of its points. */
  #lengths: number[] = [];
  #next = 0;
  #job: Job | null = null;
  /** Where the target was for the last search. */
  #aim: ReadonlyVec3 | null = null;
  #epoch: number;
  #ticks = 0;
  #retryTick = 0;
  #hasAnswer = false;
  #isInRange = false;
  #left = Infinity;
  #least = Infinity;
  #detours = 0;
  #waited = 0;
  #stalled = 0;

  constructor(room: ErrandParts, navigation: Navigation, figure: Figure, walk: Walk) {
    this.#room = room;
    this.#navigation = navigation;
    this.#figure = figure;
    this.#epoch = figure.player.epoch;
    this.#walk = walk;
  }

  /** For a walk to the same thing, or to a place close by, which keeps the route until there is a better one. */
  redirect(walk: Walk): void {
    this.#walk = walk;
    this.#isRedirected = true;
  }

  cancel(): void {
    if (this.#job) this.#navigation.cancel(this.#job);
    this.#job = null;
  }

  /** Asks for a route, if it has none or has reason to doubt the one that it has. */
  review(target: Target): void {
    const room = this.#room;
    const { player, feet } = this.#figure;
    const { frame, epoch } = player;
    const deck = isMoving(room, frame) && deckUnder(room, target) === frame ? frame : null;
    if (deck !== this.deck || epoch !== this.#epoch) {
      this.cancel();
      [this.deck, this.#epoch, this.#route, this.#retryTick] = [deck, epoch, null, 0];
    }
    this.#ticks++;
    const { ranged, within } = this.#walk;
    this.#isInRange =
      !!ranged && flatDistance(feet, target.position) <= within && viewOf(room, null, target, within).sees(feet);
    if (this.#isInRange) return;
    if (this.#job || (this.#route ? !this.#isInDoubt(target) : this.#ticks < this.#retryTick)) return;
    this.#aim = toChart(deck, target.position);
    this.#job = this.#navigation.request(
      deck,
      placeGoal(room.scene, deck, feet, START_REACH),
      goalOf(room, deck, target),
      ranged && within > 2 * AT_CORNER ? viewOf(room, deck, target, within - 2 * AT_CORNER) : undefined,
    );
  }

  /** Tells the figure where to go in this tick. Returns `reached` once the walk is over, and null until then. */
  steer(target: Target, standing: readonly ReadonlyVec3[]): boolean | null {
    if (this.#isInRange) return true;
    const figure = this.#figure;
    const result = this.#job?.result;
    const isRiding = isMoving(this.#room, figure.player.frame);
    if (result) {
      this.#job = null;
      this.#hasAnswer = true;
      if ('points' in result) this.#adopt(result, target);
      else if (this.#isHopeless(result, target, isRiding)) return false;
    }
    if (this.#route && this.#follow(this.#route, target, standing)) return true;
    const isQueuing = figure.near.some(
      (other) => other.yields === 'always' && flatDistance(other.feet, figure.feet) < 1.5 * SPACING,
    );
    if (this.#hasAnswer) this.#waited += isQueuing || (isRiding && !this.deck) ? WAITING : 1;
    // A search that is under way may be about to find the way.
    if (this.#waited < PATIENCE || (this.#job && !this.#route)) return null;
    this.isStuck = true;
    return false;
  }

  #isInDoubt(target: Target): boolean {
    const { points, tiles } = this.#route as Route;
    const drift = this.#driftOf(target);
    if (drift > (this.#left <= AT_CORNER && !target.thing ? AT_CORNER : Math.max(DRIFT, DRIFT_SHARE * this.#left)))
      return true;
    if ((this.#ticks + this.#figure.player.number) % SURVEY_TICKS !== 0) return false;
    const feet = toChart(this.deck, this.#figure.feet);
    const chart = this.#navigation.chartOf(this.deck);
    for (const key of keysWithin(feet[0] - NOTICE, feet[2] - NOTICE, feet[0] + NOTICE, feet[2] + NOTICE)) {
      const tile = tiles.get(key);
      if (tile && !chart.isCurrent(key, tile)) return true;
    }
    // A crowd, a door or a deck may have taken it off its route.
    const isDue = this.#stalled > 0 || this.#ticks % (4 * SURVEY_TICKS) < SURVEY_TICKS;
    return isDue && !isStraight(tiles, feet, points[this.#next] as ReadonlyVec3);
  }

  #driftOf({ position }: Target): number {
    return vec3.distance(this.#aim as ReadonlyVec3, this.deck ? toChart(this.deck, position) : position);
  }

  #adopt(route: Route, target: Target): void {
    const { points } = route;
    this.#route = route;
    this.tiles = route.tiles;
    this.#next = 1;
    this.#lengths = points.map(() => 0);
    for (let at = points.length - 2; at >= 0; at--)
      this.#lengths[at] = this.#lengths[at + 1]! + flatDistance(points[at]!, points[at + 1]!);
    const left = this.#leftFrom(toChart(this.deck, this.#figure.feet));
    const longer = left - this.#left;
    const isExcused = isLively(this.#room, target) || this.#isRedirected;
    this.#isRedirected = false;
    if (longer > 0 && (isExcused || (longer >= 1 && this.#detours++ < MAX_DETOURS))) this.#least += longer;
    this.#left = left;
  }

  /** While anything that matters is moving, a way may yet open. */
  #isHopeless({ tiles, isTooLarge }: Failure, target: Target, isRiding: boolean): boolean {
    const room = this.#room;
    this.#route = null;
    this.tiles = tiles;
    this.#retryTick = this.#ticks + RETRY_TICKS;
    if (isTooLarge)
      room.journal.log('warn', 'searchTooLarge', { player: this.#figure.player.view.id, message: TOO_LARGE });
    const isChanging = isRiding || isLively(room, target) || [...tiles.values()].some((tile) => tile.isChanging);
    return isTooLarge || !(isChanging || this.#driftOf(target) > DRIFT);
  }

  #leftFrom(feet: ReadonlyVec3): number {
    return flatDistance(feet, (this.#route as Route).points[this.#next]!) + this.#lengths[this.#next]!;
  }

  /** Returns whether it has arrived. */
  #follow({ points, tiles, isToView }: Route, target: Target, standing: readonly ReadonlyVec3[]): boolean {
    const figure = this.#figure;
    const { speed, ranged } = this.#walk;
    const within = isToView ? 0 : this.#walk.within;
    const feet = toChart(this.deck, figure.feet);
    const pace = speed * TICK_S;
    const last = points.length - 1;
    while (this.#next < last) {
      const gap = flatDistance(feet, points[this.#next]!);
      const looksAhead = gap < 1 || this.#stalled > 0 || this.#ticks % SURVEY_TICKS === 0;
      if (gap > Math.min(pace, 0.1) && !(looksAhead && isStraight(tiles, feet, points[this.#next + 1]!))) break;
      this.#next++;
    }
    const left = this.#leftFrom(feet);
    this.#note(left, pace);
    const gap = flatDistance(figure.feet, target.position);
    if (!ranged && gap <= within && left <= within + DRIFT) return true;
    const isAtEnd = left <= AT_CORNER || (left < 0.25 && this.#stalled > INSIST_TICKS);
    if (isAtEnd && this.#driftOf(target) <= (target.thing ? DRIFT : AT_CORNER)) return true;
    if (this.#stalled >= INSIST_TICKS - 1)
      if (isCrowded(toRoom(this.deck, points[last]!), left, within, standing)) return true;

    const corner = toRoom(this.deck, points[this.#next]!);
    const toCorner = flatDistance(figure.feet, corner);
    if (toCorner < 1e-6) return false;
    figure.wishX = (corner[0] - figure.feet[0]) / toCorner;
    figure.wishZ = (corner[2] - figure.feet[2]) / toCorner;
    figure.pace = Math.min(pace, toCorner);
    figure.range = ranged && left < within ? left : left - within;
    const turn = Math.floor(this.#stalled / STALEMATE_TICKS);
    figure.rank = turn % 2 === 0 ? left : 1e6 - left;
    figure.side = turn % 2 === 0 ? 1 : -1;
    figure.insists = this.#stalled >= INSIST_TICKS;
    return false;
  }

  #note(left: number, pace: number): void {
    const gain = this.#left - left;
    this.#stalled =
      gain > 0.3 * Math.min(pace, this.#left) ? clamp(this.#stalled - 2, 0, 2 * STALEMATE_TICKS) : this.#stalled + 1;
    this.#left = left;
    if (left > this.#least - pace) return;
    if (this.#least < Infinity) this.progress += this.#least - left;
    this.#least = left;
    this.#waited = 0;
  }
}

/** Whether others stand on the goal, and fill the ground from there to a walker that has this far left to go. */
function isCrowded(end: ReadonlyVec3, left: number, within: number, standing: readonly ReadonlyVec3[]): boolean {
  const gaps = standing.map((feet) => vec3.distance(feet, end));
  const nearer = gaps.filter((gap) => gap < left).length;
  return gaps.some((gap) => gap < within + SPACING - 0.05) && left < within + 0.4 + 0.45 * Math.sqrt(nearer);
}
