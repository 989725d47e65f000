import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider } from '../../../../shared/math/collider.ts';
import { headingOf, wrapAngle } from '../../../../shared/math/heading.ts';
import { carryPose, copyPose, type MutablePose, newPose, type Pose, poseToRoom } from '../../../../shared/math/pose.ts';
import * as quat from '../../../../shared/math/quat.ts';
import { newQuat, newVec3, rotationFromTurn, UP, type Vec3 } from '../../../../shared/math/vectors.ts';
import { canCarry, deckUnder, MAX_DEPTH } from '../../../../shared/scene/decks.ts';
import { applyTravel } from '../../../../shared/scene/mounts.ts';
import { newBlock } from '../../../../shared/scene/sight.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { EYE_HEIGHT } from '../../../../shared/world/limits.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { type Forecast, findPlayer, type ShownObject } from '../../state.ts';
import '../../../index.ts';

/** A rider may lean this far over the edge, unless there is other ground within `FLUSH` of the deck's height. */
const LEANING = 0.35;
const FLUSH = 0.1;

const ground = newBlock();
const feet = newPose();
const unused = newVec3();

/** Finds the deck that this player stands on, and carries their poses along with it as it is drawn. */
export function create(client: Client): ClientMechanic {
  const { scene, me, input, sender, events } = client;
  let deck: ShownObject | null = null;
  /** The height of the deck's surface under the player. */
  let floorY = 0;
  /** Throws from a deck are forecast in its frame, because they run slow and it does not. */
  const throws = new Map<ShownObject, { forecast: Forecast; from: ShownObject; pose: MutablePose }>();

  function stand(next: ShownObject | null, pose: Pose | null = next): void {
    if (next === deck) return;
    deck = next;
    input.setFrame(next && pose && { ...newPose(pose), index: next.index });
    // A player who is alone and still sends nothing.
    if (!sender.stuck) sender.need();
  }

  function findDeck(): ShownObject | null {
    const eyes = me.head.position;
    const under = deckUnder(scene, me.number, eyes, deck, ground);
    if (under) floorY = ground.point[1];
    if (under || !deck || !canCarry(scene, deck, me.number)) return under;
    if (ground.distance < MAX_DEPTH && Math.abs(ground.point[1] - floorY) < FLUSH) return null;
    return nearestOnCollider(deck.collider, deck, [eyes[0], floorY, eyes[2]], LEANING, unused) < Infinity ? deck : null;
  }

  /** The player's feet go with the deck and they turn with it, but they stay upright. */
  function carryTo(to: Pose): void {
    const { frame, head } = me;
    if (!frame || !deck) return;
    if (vec3.exactEquals(frame.position, to.position) && quat.exactEquals(frame.rotation, to.rotation)) return;
    const by = newVec3([head.position[0], floorY, head.position[2]]);
    vec3.copy(feet.position, by);
    carryPose(feet, frame, to);
    vec3.subtract(by, feet.position, by);
    const turn = wrapAngle(headingOf(to.rotation) - headingOf(frame.rotation));
    floorY += by[1];
    sender.carried(frame, to);
    copyPose(frame, to);
    input.carry(vec3.add(newVec3(), head.position, by) as Vec3, rotationFromTurn(newQuat(), UP, turn));
    me.floor[1] += by[1];
    events.emit('carried', { object: deck.id, by, turn });
  }

  /** Where the room has an object, which is ahead of where it is drawn. */
  function newestPose(object: ShownObject): MutablePose {
    const { history, rest, kind, confirmed } = object;
    const parent = scene.get(confirmed.mount?.object);
    const sample = history?.newest();
    const pose = newPose(confirmed.mount?.offset ?? sample ?? rest);
    if (parent) poseToRoom(pose, newestPose(parent), pose, parent.scale);
    const travel = kind.guide?.travelAt?.(client.roomClock.baseMs + client.roomMs) ?? sample?.value ?? rest.travel;
    if (kind.guide) applyTravel(pose, kind.guide, travel, object.scale);
    return pose;
  }

  client.riding = {
    beforeDraw(draw): void {
      if (input.headTracked) stand(findDeck());
      if (deck && scene.get(deck.index) !== deck) stand(null);
      if (deck) carryTo(draw(deck));
      for (const [object, { forecast, from, pose }] of throws) {
        if (object.forecast !== forecast) throws.delete(object);
        carryPose(forecast.pose, pose, draw(from));
        copyPose(pose, from);
      }
    },
    frameAt: ([x, y, z]) => deckUnder(scene, me.number, [x, y + 1, z], null),
    beforePlaced(eyes): void {
      const next = scene.get(findPlayer(client, me.number)?.confirmed.standingOn);
      const pose = next && newestPose(next);
      if (pose && next === deck) return carryTo(pose);
      stand(next, pose);
      floorY = eyes[1] - EYE_HEIGHT;
    },
  };

  return {
    onShown(object, before): void {
      const { forecast, kind } = object;
      if (deck && me.frame && forecast && !kind.guide && isHeld(before) && !isHeld(object))
        throws.set(object, { forecast, from: deck, pose: newPose(me.frame) });
    },
  };
}
