import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOf } from '../../../../shared/math/heading.ts';
import { clampLength, newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Walk } from '../../../../shared/mechanics/npcs/schema.ts';
import { EYE_HEIGHT, TICK_MS } from '../../../../shared/world/limits.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import type { Parts } from '../../core.ts';
import { bearerOf, isPlayer } from '../../motion/carriers.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { toChart, toRoom } from '../navigation/chart.ts';
import { type Navigation, SURVEY_TICKS } from '../navigation/index.ts';
import { flatDistance } from '../navigation/route.ts';
import { Figure, moveCrowd, SPACING } from './crowd.ts';
import { DRIFT, Errand, type ErrandParts } from './errand.ts';
import type { NpcClient } from './npc-client.ts';
import { Strider } from './stride.ts';
import { deckUnder, isDriven, isSameTarget, type Target, targetOf } from './targets.ts';
import { type Ending, type Streak, Walker } from './walker.ts';

export type WalkParts = ErrandParts &
  Parts<'rules' | 'saver' | 'undo' | 'tickMs' | 'hasCompany' | 'setPlayerField' | 'stayAwake'>;

/** A place that is this near to the last is the same place, and one that is this near only redirects the walk. */
const SAME_PLACE = 0.05;
const NEAR_PLACE = 1;
/** In an empty room, walks that follow one upon another stop after this long, and go on when somebody comes. */
const ALONE_MS = 60_000;
/**
 * After each walk of a streak, the pause grows by `pauseMs`. A streak waits for a change after `most` walks, which leaves a
 * wanderer many tries, or after `least` if they have taken `mostMs`.
 */
const STREAK = { pauseMs: 10, most: 32, least: 3, mostMs: 20_000 };
/** A walk that has come no farther than this has got nowhere. */
const NOWHERE = 0.01;
/** How many of the tiles round a failed walk are watched for a change. */
const MAX_WATCHED = 64;
/**
 * An NPC that has given way waits, and then tries to go back until `ticks` have passed, ranking after every walker. It asks
 * others to move only for a while after the last walk, so that this comes to an end.
 */
const POST = { ticks: 240, wait: 20, insists: 300, rank: 1e8, speed: 1, near: 0.03 };
/** How quickly a push dies away, per second, as it does for a player. */
const DRAG = 6;
const MAX_SLIDE = 20;

/** The walks of one room's NPCs. Rules change only a player's `walk`, and each tick brings the rest into line with that. */
export class Walks {
  readonly #room: WalkParts;
  readonly #navigation: Navigation;
  readonly #clientOf: (player: LivePlayer) => NpcClient;
  readonly #strider: Strider;
  readonly #figures = new WeakMap<LivePlayer, Figure>();
  /** Those that may have something to do. */
  readonly #active = new Set<Walker>();
  #ticks = 0;
  #walkedTick = -Infinity;

  constructor(room: WalkParts, navigation: Navigation, clientOf: (player: LivePlayer) => NpcClient) {
    this.#room = room;
    this.#navigation = navigation;
    this.#clientOf = clientOf;
    this.#strider = new Strider(room);
  }

  get needsTicks(): boolean {
    for (const walker of this.#active) {
      const { player, walk, rest, post, slide } = walker;
      const isDue = walk && (!rest || (rest === 'company' && this.#room.hasCompany));
      if (!player.gone && (isDue || walk !== player.walk || post || slide)) return true;
    }
    return false;
  }

  /** For an NPC whose walk has been loaded. */
  resume(player: LivePlayer): void {
    this.#active.add(this.#walkerOf(player));
  }

  begin(player: LivePlayer, asked: Walk): void {
    const { undo, tickMs } = this.#room;
    const walker = this.#walkerOf(player);
    const { walk: last } = player;
    const { ending } = walker;
    const isLike = (other: Walk): boolean =>
      other.within === asked.within && other.ranged === asked.ranged && other.heading === asked.heading;
    if (
      last &&
      isSameTarget(last, asked, 1e-6) &&
      isLike(last) &&
      last.speed === asked.speed &&
      (undo.isRecording || (last.told === undefined && walker.rest !== 'change'))
    )
      return;
    const follows = undo.isRecording && !last && !!ending && tickMs - ending.tickMs < 1.5 * TICK_MS;
    // Rules that ask again at once, from `onArrive` or `onTick`, would be answered on every tick for ever.
    const repeats = follows && isSameTarget(ending.walk, asked, SAME_PLACE) && isLike(ending.walk);
    const stillRepeats = undo.isRecording && last && isSameTarget(last, asked, SAME_PLACE) && isLike(last);
    const told = repeats ? ending.reached : stillRepeats ? last.told : undefined;
    const walk = { ...asked, told, hands: this.#clientOf(player).hands };
    // After a restart the walk before would lead to this one again, so it need cost no row of its own.
    this.#set(player, walk, follows || (!!last && isSameTarget(last, asked, NEAR_PLACE) && last.speed === asked.speed));
    this.#active.add(walker);
    undo.keep(walker);
    if (!follows && !(undo.isRecording && tickMs - walker.askedMs < 1.5 * TICK_MS)) walker.streak = null;
    walker.askedMs = tickMs;
    if (!undo.isRecording || !(follows || last)) walker.aloneMs = this.#room.nowMs;
  }

  stop(player: LivePlayer): void {
    this.#room.setPlayerField(player, 'walk', null);
  }

  push(player: LivePlayer, [x, , z]: ReadonlyVec3): void {
    const walker = this.#walkerOf(player);
    const slide = vec3.add(newVec3(), walker.slide ?? newVec3(), [x, 0, z]) as Vec3;
    clampLength(slide, MAX_SLIDE);
    this.#room.undo.keep(walker);
    walker.slide = slide;
    this.#active.add(walker);
  }

  /** Wakes the walks that have been waiting for a change, if there has been one. */
  lookAgain(): void {
    this.#navigation.lookAgain();
    for (const walker of this.#active) {
      if (walker.rest !== 'change' || !this.#hasChanged(walker)) continue;
      walker.rest = walker.streak = null;
      walker.futile = 0;
    }
  }

  tick(): void {
    if (this.#active.size === 0) return;
    const { scene, players } = this.#room;
    if (++this.#ticks % SURVEY_TICKS === 0) this.lookAgain();
    const walking = new Map<Walker, Target>();
    for (const walker of this.#active) {
      const target = this.#prepare(walker);
      if (target) walking.set(walker, target);
    }
    if (!this.needsTicks) return;
    if (walking.size > 0) this.#walkedTick = this.#ticks;
    this.#navigation.work();

    const figures: Figure[] = [];
    const standing: ReadonlyVec3[] = [];
    for (const player of players.values()) {
      const figure = this.#figureOf(player);
      const { position } = player.head;
      figures.push(figure);
      figure.pace = 0;
      figure.rank = Infinity;
      figure.insists = false;
      if (!(figure instanceof Walker)) vec3.set(figure.feet, position[0], position[1] - EYE_HEIGHT, position[2]);
      else figure.stand(scene, this.#strider, false);
      const isFixed = !(figure instanceof Walker) || player.carrier || player.view.using;
      const post = figure instanceof Walker ? figure.post : null;
      figure.yields = isFixed ? 'never' : walking.has(figure as Walker) || post ? 'always' : 'if asked';
      if (!walking.has(figure as Walker)) standing.push(post ? toRoom(post.deck, post.point) : figure.feet);
    }
    for (const walker of this.#active) {
      const target = walking.get(walker);
      if (target) this.#steer(walker, target, standing);
      else if (walker.post) goBack(walker, this.#ticks - this.#walkedTick < POST.insists);
      if (walker.slide) slideOn(walker);
    }
    moveCrowd(figures, this.#go);
    for (const figure of figures) if (figure instanceof Walker) this.#place(figure, walking.has(figure));
  }

  readonly #go = (figure: Figure, feet: Vec3, wayX: number, wayZ: number, isAstray: boolean): void => {
    this.#strider.approach(figure.player, feet, Math.abs(wayX) + Math.abs(wayZ));
    this.#strider.go(feet, wayX, wayZ, isAstray || !!(figure as Walker).slide);
  };

  #figureOf(player: LivePlayer): Figure {
    let figure = this.#figures.get(player);
    if (!figure) {
      figure = player.npcKey === null ? new Figure(player) : new Walker(player, this.#clientOf(player));
      this.#figures.set(player, figure);
    }
    return figure;
  }

  #walkerOf(player: LivePlayer): Walker {
    return this.#figureOf(player) as Walker;
  }

  /** A change that `canWait` is stored with whatever is stored next. */
  #set(player: LivePlayer, walk: Walk | null, canWait: boolean): void {
    const room = this.#room;
    if (!canWait) return room.setPlayerField(player, 'walk', walk);
    room.undo.keep(player);
    player.walk = walk;
    room.saver.playerSoon(player);
  }

  /** Brings a walker into line with its walk. Returns the target, if it is to walk in this tick. */
  #prepare(walker: Walker): Target | null {
    const room = this.#room;
    const { player } = walker;
    const walk = player.gone ? null : player.walk;
    if (this.#room.hasCompany) walker.aloneMs = room.nowMs;
    if (walk !== walker.walk) this.#takeUp(walker, walk);
    if (walker.rest === 'company' && this.#room.hasCompany) walker.rest = null;
    if (player.gone || !(walk || walker.post || walker.slide)) this.#active.delete(walker);
    if (!walk || walker.rest || room.tickMs < (walker.streak?.pausedUntilMs ?? -Infinity)) return null;
    const target = targetOf(room, walk);
    const isInHand = !!target?.thing && !isPlayer(target.thing) && bearerOf(room, target.thing) === player;
    if (!target || isInHand || player.carrier) {
      this.#end(walker, isInHand, target);
      return null;
    }
    walker.stand(room.scene, this.#strider, !walker.errand);
    walker.errand ??= new Errand(room, this.#navigation, walker, walk);
    walker.post = null;
    if (walker.turnsTo === null) walker.errand.review(target);
    return target;
  }

  #takeUp(walker: Walker, walk: Walk | null): void {
    const { errand, walk: last, ending } = walker;
    const wasResting = !last || walker.rest === 'change';
    walker.walk = walk;
    walker.turnsTo = null;
    walker.rest = null;
    if (walk && walk.told !== undefined && ending && wasResting) walker.rest = 'change';
    else if (walk && this.#room.nowMs - walker.aloneMs > ALONE_MS && walker.aloneMs > 0) walker.rest = 'company';
    walker.aloneMs ||= this.#room.nowMs;
    if (errand && walk && last && !walker.rest && isSameTarget(last, walk, NEAR_PLACE)) return errand.redirect(walk);
    errand?.cancel();
    walker.errand = null;
    // The rule that began this walk may have just opened the way.
    if (walk) this.#navigation.lookAgain();
  }

  #steer(walker: Walker, target: Target, standing: readonly ReadonlyVec3[]): void {
    if (walker.turnsTo !== null) return;
    const [errand, walk] = [walker.errand as Errand, walker.walk as Walk];
    const reached = errand.steer(target, standing);
    if (walk.told !== undefined && errand.progress > DRIFT / 2) {
      walker.walk = { ...walk, told: undefined };
      this.#set(walker.player, walker.walk, true);
    }
    if (reached === null) return;
    if (!reached || (walk.heading === undefined && !target.thing)) return this.#end(walker, reached, target);
    const [x, , z] = vec3.subtract(newVec3(), target.position, walker.feet) as Vec3;
    const towards = Math.hypot(x, z) > 0.2 ? Math.atan2(-x, -z) : walker.player.heading;
    walker.turnsTo =
      walk.heading === undefined ? towards : walk.heading + (target.on ? headingOf(target.on.rotation) : 0);
  }

  #place(walker: Walker, isWalking: boolean): void {
    const { player, turnsTo, hasMoved, gaveWay, facingX, facingZ, slide } = walker;
    if (!hasMoved && turnsTo === null) return;
    if (gaveWay && !isWalking) {
      const [x, , z] = player.head.position;
      walker.post ??= { point: toChart(player.frame, [x, player.floor[1], z]), deck: player.frame, ticks: POST.ticks };
      // Only a walker puts off its return, or two that are going back could keep each other from it for ever.
      if (walker.near.some(({ rank }) => rank < POST.rank / 2)) walker.post.ticks = POST.ticks;
      this.#active.add(walker);
    }
    // It steps back or aside without turning round.
    const heading = turnsTo ?? (gaveWay || slide || !isWalking ? player.heading : Math.atan2(-facingX, -facingZ));
    const isFacing = walker.place(this.#strider, heading);
    if (turnsTo !== null && isFacing) this.#end(walker, true, targetOf(this.#room, walker.walk as Walk));
  }

  #end(walker: Walker, reached: boolean, target: Target | null): void {
    const room = this.#room;
    const { player, errand } = walker;
    const walk = walker.walk as Walk;
    const deck = target && deckUnder(room, target) === player.frame ? player.frame : null;
    const watched =
      reached || errand?.deck ? [] : [...(errand?.tiles ?? [])].filter(([, { isChanging }]) => !isChanging);
    walker.ending = {
      ...{ walk, reached, deck, tickMs: room.tickMs, epoch: player.epoch, wasStuck: !!errand?.isStuck },
      aim: target && toChart(deck, target.position),
      tiles: watched.slice(0, MAX_WATCHED).map(([key, { name }]) => [key, { name }]),
    };
    errand?.cancel();
    walker.errand = walker.turnsTo = null;
    const isFutile = !errand || errand.progress <= NOWHERE;
    walker.futile = isFutile ? walker.futile + 1 : 0;
    const streak = isFutile ? this.#lengthen(walker.streak, walker.ending) : null;
    walker.streak = streak;
    if (walk.told === reached || (streak && isSpent(streak, room.tickMs))) {
      walker.rest = 'change';
      return;
    }
    walker.walk = null;
    this.#set(player, null, true);
    // What `onArrive` sets off is often carried on by `onTick`, which may also be trying in vain, with pauses of its own.
    if (room.rules.has('onTick') && (walker.futile <= STREAK.most || streak?.count !== 1)) room.stayAwake();
    room.rules.notify('onArrive', { npc: player.view as never, reached });
  }

  #lengthen(streak: Streak | null, ending: Ending): Streak {
    const { tickMs } = ending;
    const count = (streak?.count ?? 0) + 1;
    const others = (streak?.endings ?? []).filter(
      ({ walk }) => !isSameTarget(walk, ending.walk, SAME_PLACE) && targetOf(this.#room, walk),
    );
    return {
      count,
      sinceMs: streak?.sinceMs ?? tickMs,
      endings: [...others.slice(-STREAK.most), ending],
      pausedUntilMs: count > STREAK.most ? tickMs : tickMs + count * STREAK.pauseMs,
    };
  }

  /** Whether the walk that waits, or any of the streak that led to it, could now end otherwise. */
  #hasChanged({ ending: last, streak, player, walk }: Walker): boolean {
    const room = this.#room;
    const { epoch, tickMs } = last as Ending;
    if (epoch !== player.epoch) return true;
    // What a motor moves counts only while a player is active, or the room would never sleep.
    const isPlayed = [...room.players.values()].some(({ connection, activeMs }) => connection && activeMs > tickMs);
    const chart = this.#navigation.chartOf(null);
    const endings = streak && walk?.told === undefined ? streak.endings : [{ ...(last as Ending), walk: walk as Walk }];
    return endings.some(({ walk, aim, deck, tiles, wasStuck }) => {
      const target = targetOf(room, walk);
      if (!target || !aim) return !!target !== !!aim;
      const hasMoved = vec3.distance(aim, toChart(deck, target.position)) > DRIFT;
      if ((wasStuck && isPlayed) || (hasMoved && (isPlayed || !isDriven(room, target)))) return true;
      return tiles.some(([key, tile]) => !chart.isCurrent(key, tile) && (isPlayed || !chart.isChanging(key)));
    });
  }
}

function isSpent({ count, sinceMs }: Streak, tickMs: number): boolean {
  return count > STREAK.most || (count > STREAK.least && tickMs - sinceMs > STREAK.mostMs);
}

function goBack(walker: Walker, mayInsist: boolean): void {
  const { post, feet } = walker;
  if (!post) return;
  const point = toRoom(post.deck, post.point);
  const gap = flatDistance(feet, point);
  if (gap < POST.near || --post.ticks <= 0 || post.deck?.destroyed) walker.post = null;
  if (!walker.post || post.ticks > POST.ticks - POST.wait) return;
  [walker.wishX, walker.wishZ] = [(point[0] - feet[0]) / gap, (point[2] - feet[2]) / gap];
  [walker.pace, walker.range, walker.rank] = [Math.min(gap, POST.speed * TICK_S), gap, POST.rank - gap];
  walker.insists = mayInsist && gap > SPACING / 2 && post.ticks < POST.ticks - 2 * POST.wait;
}

/** A push takes the place of the walker's own wish until it has died away. */
function slideOn(walker: Walker): void {
  const slide = walker.slide as ReadonlyVec3;
  const speed = vec3.length(slide);
  walker.slide =
    speed > 0.3 && !walker.player.carrier ? (vec3.scale(newVec3(), slide, Math.exp(-DRAG * TICK_S)) as Vec3) : null;
  walker.post = null;
  if (!walker.slide) return;
  [walker.wishX, walker.wishZ] = [slide[0] / speed, slide[2] / speed];
  [walker.pace, walker.range, walker.rank] = [speed * TICK_S, 0, -1];
}
