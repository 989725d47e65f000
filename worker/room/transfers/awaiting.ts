import { newPlacement, type Pose, poseToRoom } from '../../../shared/math/pose.ts';
import { hasParent } from '../../../shared/scene/mounts.ts';
import { shareOf, sharesOf } from '../../../shared/scene/shares.ts';
import { type Claim, NONE } from '../../../shared/scene/state.ts';
import type { Awaited, StoredGrip } from '../../../shared/scene/transfer-fields.ts';
import { matchesTags } from '../../../shared/world/tags.ts';
import type { Room } from '../core.ts';
import { resolveMount } from '../loading/loading-objects.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../state/live-player.ts';
import type { Step } from '../state/mechanic.ts';
import { hadBy } from './packing.ts';
import { loadShare, shareFrom } from './stored-grips.ts';
import { uidOf } from './uids.ts';

/** A hand that is not tracked this long after the first poses is like any other that has lost its tracking. */
const HANDS_DUE_MS = 5000;

/** `late` is for a player whose seat ran out first, and whose things have fallen. `load` tells nobody. */
type Occasion = 'arrival' | 'late' | 'load';

/** Keeps what a player has brought in their hands and holsters until their poses come. Such grips are idle, so nothing ticks. */
export class Awaiting {
  readonly #room: Room;
  readonly #firstPosesMs = new WeakMap<LivePlayer, number>();

  constructor(room: Room) {
    this.#room = room;
  }

  give(player: LivePlayer, things: readonly Awaited[]): void {
    if (things.length === 0) return;
    this.#firstPosesMs.delete(player);
    this.#room.setPlayerField(player, 'awaited', [...player.awaited, ...things]);
    this.takeUp(player, 'arrival');
    // Their poses are here already.
    if (player.connection) this.#room.motion.bringAlong(player);
  }

  /** For an account that is here already, on another page. What it holds stays held, in a spare hand if need be. */
  makeWay(player: LivePlayer, brought: readonly Awaited[]): Awaited[] {
    const room = this.#room;
    const { ledger, world } = room;
    const needed = new Set(brought.flatMap(({ grips }) => grips.map(({ source }) => source)));
    const spare = world.sources.filter((name, index) => !needed.has(name) && !player.sources[index]?.held);
    return [...new Set(player.sources.flatMap(({ held }) => held ?? []))].flatMap((object) => {
      const had = hadBy(room, player, object, []);
      const share = shareOf(object.claim, player.number);
      if (!had?.grips[0] || !share) return [];
      const isLoose = !object.kind.handle && (object.kind.falls || object.kind.portable);
      const kept = had.grips.filter(({ source }) => !needed.has(source));
      if (kept.length === had.grips.length) {
        // The new page never asked for these grips, and would end any that has a number.
        if (isLoose)
          ledger.setShare(object, player.number, {
            ...share,
            grips: share.grips.map((grip) => ({ ...grip, number: 0 })),
          });
        return isLoose ? had : [];
      }
      ledger.leave(object, player.number);
      const moved =
        kept.length > 0
          ? kept
          : spare.splice(0, +isLoose).map((source) => ({ ...(had.grips[0] as StoredGrip), source }));
      return isLoose && moved.length > 0 ? { ...had, grips: moved } : [];
    });
  }

  /** Gives the player each awaited thing that is to be had, and forgets the rest. */
  takeUp(player: LivePlayer, occasion: Occasion): void {
    if (player.awaited.length === 0) return;
    const room = this.#room;
    const byUid = new Map([...room.scene.objects.values()].map((object) => [uidOf(room, object), object]));
    const kept = player.awaited.filter(({ uid, grips, worn, cargo = [] }) => {
      const object = byUid.get(uid);
      if (!object) return false;
      const hasFallen = occasion === 'late' && !object.claim;
      if (!(worn ? this.#wear(player, object, worn) : this.#hold(player, object, grips, occasion))) return false;
      for (const each of hasFallen ? cargo : []) this.#reload(object, byUid.get(each.uid), each.offset);
      return true;
    });
    if (kept.length < player.awaited.length) room.setPlayerField(player, 'awaited', kept);
  }

  /** Call before any other mechanic hears of the poses. */
  onPoses(player: LivePlayer, step: Step): void {
    if (player.awaited.length === 0 || !player.connection || step.passive || step.teleported) return;
    // These are from the account's other page, which the one that is on its way will replace.
    if (player.journey?.due) return;
    const room = this.#room;
    // The hands were only guessed at, so their way to where they really are meets nothing.
    step.jumped = true;
    const firstMs = this.#firstPosesMs.get(player) ?? room.nowMs;
    this.#firstPosesMs.set(player, firstMs);
    if (player.sources.some(({ held, valid }) => held && !valid) && room.nowMs - firstMs < HANDS_DUE_MS) return;
    room.setPlayerField(player, 'awaited', NONE);
    player.activeMs = room.nowMs;
    room.stayAwake();
  }

  /** What the rules take from a waiting player is no longer theirs. */
  onClaimChange(object: LiveObject, before: Claim | null): void {
    const room = this.#room;
    for (const share of sharesOf(before)) {
      const player = room.ledger.owner(share);
      if (player.awaited.length === 0 || player.gone) continue;
      const now = shareOf(object.claim, player.number);
      if (now && now.grips.length >= share.grips.length) continue;
      const others = player.awaited.filter(({ uid }) => uid !== uidOf(room, object));
      if (others.length < player.awaited.length) room.setPlayerField(player, 'awaited', others);
    }
  }

  #reload(carrier: LiveObject, cargo: LiveObject | undefined, offset: Pose): void {
    if (!cargo || cargo.claim || cargo.mount) return;
    const at = newPlacement(cargo);
    poseToRoom(at, carrier, offset);
    this.#room.motion.put(cargo, at, 'everything');
    this.#room.simulation.loosen(cargo);
    this.#room.saver.object(cargo);
  }

  #wear(player: LivePlayer, object: LiveObject, worn: NonNullable<Awaited['worn']>): boolean {
    const room = this.#room;
    if (object.claim || hasParent(object.mount)) return object.mount?.player === player.number;
    const mount = resolveMount(room, { object: null, player: player.number, ...worn }) ?? null;
    const accepts = room.world.holsters[mount?.socket ?? -1]?.accepts ?? null;
    if (object.kind.guide || !matchesTags(object.kind, accepts) || !room.mounts.isOpen(object, mount)) return false;
    room.mounts.attach(object, mount);
    return true;
  }

  #hold(player: LivePlayer, object: LiveObject, stored: readonly StoredGrip[], occasion: Occasion): boolean {
    const room = this.#room;
    const { ledger } = room;
    const { kind, claim } = object;
    const own = shareOf(claim, player.number);
    if (own?.grips[0]) return true;
    const share = kind.handle && !own ? null : shareFrom(room, player, object, stored);
    const first = share?.grips[0];
    if (!first) return false;
    if (occasion === 'load') {
      loadShare(room, object, share);
      return true;
    }
    if (occasion === 'late' && !claim && !kind.handle) {
      const inHand = newPlacement(object);
      poseToRoom(inHand, player.sources[first.source] as LiveSource, first.offset);
      room.motion.put(object, inHand);
    }
    ledger.setShare(object, player.number, share);
    ledger.setShare(object, player.number, { ...share, idle: true });
    // In the row, since a restart finds it held again and must find it at the hand.
    room.saver.object(object);
    return true;
  }
}
