import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider } from '../../../shared/math/collider.ts';
import { carryPose, newPose, type Pose, pointToLocal } from '../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import { byDeck, canCarry, deckUnder } from '../../../shared/scene/decks.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { Carrier, LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';
import type { PoseHistory } from './history.ts';
import type { Lag } from './lag.ts';
import type { Motion } from './move.ts';
import type { PoseSaver } from './ports.ts';
import type { Support } from './support.ts';

type Parts = Pick<RoomState, 'scene' | 'changes' | 'nowMs' | 'undo'> & {
  readonly motion: Motion;
  readonly history: PoseHistory;
  readonly lag: Lag;
  readonly saver: PoseSaver;
  readonly support: Support;
};

/** The room believes that a player is on a deck while the eyes are this near to it, or to a part of it. */
const MAX_GAP = 2.6;

const unused = newVec3();

/** Decides which deck each player stands on. A client says which, and measures its poses from there. */
export class Riding {
  readonly #room: Parts;
  readonly #changedMs = new WeakMap<LivePlayer, number>();

  constructor(room: Parts) {
    this.#room = room;
  }

  /** Takes a client's word for its deck, if the player can be on it. `head` is in the deck's frame. */
  claim(player: LivePlayer, deck: LiveObject | null, head: Pose | null): void {
    if (player.carrier) return this.stand(player, player.carrier.object);
    if (!deck || !canCarry(this.#room.scene, deck, player.number)) return this.#stepOff(player);
    if (deck !== player.frame && head) this.#board(player, deck, head);
    if (isNear(deck, player.head.position)) this.stand(player, deck);
    else this.#stepOff(player);
  }

  /** Puts a player on a seat or a hold, which then decides their frame, or takes them off it. */
  fix(player: LivePlayer, carrier: Carrier | null): void {
    this.#room.undo.keep(player);
    player.carrier = carrier;
    this.find(player);
    this.#room.support.lookAgain(player);
  }

  /** For a player whose client has not said. */
  find(player: LivePlayer): void {
    const { scene } = this.#room;
    const { carrier, number, head, frame } = player;
    const hasDecks = scene.indexOf(byDeck).size > 0;
    this.stand(player, carrier?.object ?? (hasDecks ? deckUnder(scene, number, head.position, frame) : null));
  }

  /** Takes a player off a deck that they have left behind, or picked up. */
  check(player: LivePlayer): void {
    this.claim(player, player.frame, null);
  }

  stand(player: LivePlayer, deck: LiveObject | null): void {
    if (deck === player.frame) return;
    const { changes, saver, nowMs } = this.#room;
    this.#room.undo.keep(player);
    player.frame = deck;
    player.standingOn = deck?.kind.carries && !player.carrier ? deck.index : null;
    changes.player(player, 'standingOn');
    player.stream.changed(false);
    this.#changedMs.set(player, nowMs);
    if (deck) saver.boarded(deck);
  }

  /** The player keeps the deck's speed. */
  #stepOff(player: LivePlayer): void {
    const { history, support } = this.#room;
    if (player.frame) support.launch(player, history.velocityAt(player.frame, player.head.position));
    this.stand(player, null);
  }

  /** The player stepped on to the deck where they saw it, and it has moved on since. */
  #board(player: LivePlayer, deck: LiveObject, head: Pose): void {
    const { history, lag, motion, nowMs } = this.#room;
    const eyes = player.head.position;
    const gapAt = (pose: Pose): number => vec3.distance(pointToLocal(unused, pose, eyes), head.position);
    // Time on another deck has been travelled once already.
    const earliestMs = Math.max(nowMs - lag.mostMs(player), this.#changedMs.get(player) ?? -Infinity);
    let seen: Pose = deck;
    for (let timeMs = nowMs; timeMs >= earliestMs; timeMs -= TICK_MS / 2) {
      const pose = history.poseAt(deck, timeMs);
      if (gapAt(pose) < gapAt(seen) && !history.teleportedSince(deck, timeMs)) seen = pose;
    }
    const carried = newPose(player.head);
    carryPose(carried, seen, deck);
    if (seen !== deck && isNear(deck, carried.position)) motion.carry(player, deck, seen, 'sweep');
  }
}

function isNear(object: LiveObject, eyes: ReadonlyVec3): boolean {
  if (nearestOnCollider(object.collider, object, eyes, MAX_GAP, unused) < Infinity) return true;
  return [...object.children].some((part) => part.kind.solid && isNear(part, eyes));
}
