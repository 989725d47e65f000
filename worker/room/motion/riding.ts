import { quat, vec3 } from 'gl-matrix';
import { nearestOnCollider } from '../../../shared/math/collider.ts';
import { headingOf, wrapAngle } from '../../../shared/math/heading.ts';
import { carryPose, copyPose, type MutablePose, newPose, type Pose, pointToLocal } from '../../../shared/math/pose.ts';
import { newQuat, newVec3, type ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import { canCarry, deckUnder } from '../../../shared/scene/decks.ts';
import { isWalledOff } from '../../../shared/scene/sight.ts';
import { HEAD, hasSlot, type Packet } from '../../../shared/wire/packets.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { Room } from '../core.ts';
import { posesChanged } from '../poses/packets.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { ServerMechanic } from '../state/mechanic.ts';

/** The room believes that a player is on a deck while the eyes are this near to it, or to a part of it. */
const MAX_GAP = 2.6;
/** Carried eyes stop this far short of a wall. */
const WALL_GAP = 0.05;
/** A rider whom a wall has stopped may be sending nothing, and is told this often where the eyes are. */
const CORRECTION_MS = 250;

const unused = newVec3();

/** Carries players along with what they stand on. Their clients say which deck that is, and measure their poses from it. */
export class Decks implements ServerMechanic {
  readonly #room: Room;
  readonly #enabled: boolean;
  /** Where each rider's deck was when they were last carried. */
  readonly #deckPoses = new Map<LivePlayer, MutablePose>();
  /** Riders who have been carried since the last tick, with whether that was a jump. */
  readonly #carried = new Map<LivePlayer, boolean>();
  readonly #changedMs = new WeakMap<LivePlayer, number>();

  constructor(room: Room) {
    this.#room = room;
    this.#enabled = room.world.kinds.some(({ carries }) => carries);
  }

  onLoad(): void {
    const { players, scene } = this.#room;
    for (const player of players.values()) {
      if (player.connection) this.#stand(player, scene.get(player.standingOn));
      else this.#findDeck(player);
    }
  }

  onConnect(player: LivePlayer): void {
    if (!player.frame) this.#findDeck(player);
  }

  onTeleport(player: LivePlayer): void {
    this.#findDeck(player);
  }

  onPoses(player: LivePlayer): void {
    const { frame, head, number, npcKey } = player;
    if (npcKey !== null) this.#findDeck(player);
    else if (frame && !(canCarry(this.#room.scene, frame, number) && isNear(frame, head.position)))
      this.#stand(player, null);
  }

  onPacket(player: LivePlayer, packet: Packet): void {
    if (!this.#enabled || player.npcKey !== null) return;
    const { scene } = this.#room;
    const deck = scene.get(packet.frame);
    if (!deck || !canCarry(scene, deck, player.number)) return this.#stand(player, null);
    if (deck !== player.frame && hasSlot(packet.tracked, HEAD)) this.#board(player, deck, packet.poses[HEAD] as Pose);
    this.#stand(player, isNear(deck, player.head.position) ? deck : null);
  }

  afterMove(object: LiveObject, jump: boolean): void {
    if (!object.kind.carries) return;
    for (const [player, pose] of this.#deckPoses) {
      if (player.frame !== object) continue;
      this.#carry(player, object, pose, jump);
      copyPose(pose, object);
      this.#carried.set(player, jump || this.#carried.get(player) === true);
    }
  }

  onLeave(player: LivePlayer): void {
    this.#deckPoses.delete(player);
    this.#carried.delete(player);
  }

  onDestroy(object: LiveObject): void {
    for (const player of this.#deckPoses.keys()) if (player.frame === object) this.#stand(player, null);
  }

  needsTicks(): boolean {
    return this.#carried.size > 0;
  }

  /** Call once the decks have moved. What riders hold follows only now, since it may move decks in its turn. */
  tick(): void {
    const room = this.#room;
    const carried = [...this.#carried];
    this.#carried.clear();
    for (const [player, jumped] of carried) {
      if (jumped) for (const mechanic of room.mechanics) mechanic.onTeleport?.(player);
      posesChanged(room, player, jumped);
      room.saver.eyesChanged();
    }
  }

  /** For a player whose client has not said. */
  #findDeck(player: LivePlayer): void {
    if (this.#enabled)
      this.#stand(player, deckUnder(this.#room.scene, player.number, player.head.position, player.frame));
  }

  #stand(player: LivePlayer, deck: LiveObject | null): void {
    this.#room.setPlayerField(player, 'standingOn', deck?.index ?? null);
    if (deck === player.frame) return;
    player.frame = deck;
    player.stream.changed(false);
    this.#changedMs.set(player, this.#room.nowMs);
    if (deck) this.#deckPoses.set(player, newPose(deck));
    else this.#deckPoses.delete(player);
  }

  /** The player stepped on to the deck where they saw it, and it has moved on since. `head` is in its frame. */
  #board(player: LivePlayer, deck: LiveObject, head: Pose): void {
    const { rewind, nowMs, world } = this.#room;
    const eyes = player.head.position;
    const gapAt = (pose: Pose): number => vec3.distance(pointToLocal(unused, pose, eyes), head.position);
    // Time on another deck has been travelled once already.
    const earliestMs = Math.max(nowMs - world.limits.maxRewindMs, this.#changedMs.get(player) ?? -Infinity);
    let seen: Pose = deck;
    for (let timeMs = nowMs; timeMs >= earliestMs; timeMs -= TICK_MS / 2) {
      const pose = rewind.placementAt(deck, timeMs);
      if (gapAt(pose) < gapAt(seen)) seen = pose;
    }
    const carried = newPose(player.head);
    carryPose(carried, seen, deck);
    if (seen !== deck && isNear(deck, carried.position)) this.#carry(player, deck, seen, false);
  }

  #carry(player: LivePlayer, deck: LiveObject, from: Pose, jump: boolean): void {
    const { head, sources, floor } = player;
    const before = newVec3(head.position);
    const turn = quat.multiply(newQuat(), deck.rotation, quat.conjugate(newQuat(), from.rotation));
    for (const pose of [head, ...sources]) {
      carryPose(pose, from, deck);
      quat.multiply(pose.wireRotation, turn, pose.wireRotation);
    }
    player.heading = wrapAngle(player.heading + headingOf(deck.rotation) - headingOf(from.rotation));
    for (const { raw } of sources) carryPose(raw, from, deck);
    const step = vec3.subtract(newVec3(), head.position, before);
    const length = vec3.length(step);
    const ahead = vec3.scaleAndAdd(newVec3(), head.position, step, WALL_GAP / length) as ReadonlyVec3;
    if (!jump && length > 0 && isWalledOff(this.#room.scene, before, ahead, deck, null)) {
      // The deck goes on alone. Hands stay with the eyes, or they would reach through the wall.
      for (const { position } of [head, ...sources, ...sources.map(({ raw }) => raw)])
        vec3.subtract(position, position, step);
      player.correctAtMs ??= this.#room.nowMs + CORRECTION_MS;
    } else {
      vec3.add(floor, floor, step);
    }
  }
}

function isNear(object: LiveObject, eyes: ReadonlyVec3): boolean {
  if (nearestOnCollider(object.collider, object, eyes, MAX_GAP, unused) < Infinity) return true;
  return [...object.children].some((part) => part.kind.solid && isNear(part, eyes));
}
