import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider } from '../../../../shared/math/collider.ts';
import { headingOf, wrapAngle } from '../../../../shared/math/heading.ts';
import {
  carryPose,
  copyPose,
  type MutablePose,
  newPose,
  type Pose,
  pointToRoom,
  poseToRoom,
} from '../../../../shared/math/pose.ts';
import * as quat from '../../../../shared/math/quat.ts';
import {
  clampLength,
  newQuat,
  newVec3,
  ORIGIN,
  type ReadonlyVec3,
  rotationFromTurn,
  UP,
  type Vec3,
} from '../../../../shared/math/vectors.ts';
import { canCarry, deckUnder, MAX_DEPTH } from '../../../../shared/scene/decks.ts';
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
/** Ground further under a deck than this is fallen to, and not stepped on to. */
const STEP_DOWN = 0.45;
/** The time over which a deck's velocity is measured. */
const VELOCITY_MS = 50;
/** A light link that whips or spins would fling its climber much faster than this. */
const MAX_SWING_SPEED = 6;

const ground = newBlock();
const pivot = newPose();
const unused = newVec3();

/** Finds the deck that this player stands on, and carries their poses along with it, or their seat or hold, as it is drawn. */
export function create(client: Client): ClientMechanic {
  const { scene, me, input, sender, events } = client;
  let deck: ShownObject | null = null;
  /** The height of the deck's surface under the player. */
  let floorY = 0;
  let hadCarrier = false;
  /** How fast the player is being carried. */
  const velocity = newVec3();
  /** What they kept of that on leaving, until they come down. */
  let kept: Vec3 | null = null;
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

  /** A player who leaves a deck in mid-air keeps its speed, and gives that up to the next one that they land on. */
  function follow(next: ShownObject | null): void {
    const isOverGround = ground.distance < MAX_DEPTH && (!deck || ground.point[1] > floorY - STEP_DOWN);
    if (deck && !next && (hadCarrier || !isOverGround)) {
      kept = newVec3(velocity);
      events.emit('pushed', { velocity: kept });
    } else if (kept && (next || isOverGround)) {
      if (next) events.emit('pushed', { velocity: [-kept[0], 0, -kept[2]] });
      kept = null;
    }
    if (!next) vec3.zero(velocity);
    hadCarrier = !!client.carrier;
    stand(next);
  }

  /** The player's feet, hips or hand go with the object and they turn with it, but they stay upright. */
  function carryTo(to: Pose, frameMs = 0): void {
    const { frame, head } = me;
    const { carrier } = client;
    if (!frame || !deck) return;
    const by = newVec3([head.position[0], floorY, head.position[2]]);
    if (carrier) pointToRoom(by, frame, carrier.point, deck.scale);
    const arm = vec3.subtract(newVec3(), head.position, by);
    vec3.copy(pivot.position, by);
    carryPose(pivot, frame, to);
    vec3.subtract(by, pivot.position, by);
    if (frameMs > 0)
      vec3.lerp(velocity, velocity, vec3.scale(unused, by, 1000 / frameMs), 1 - Math.exp(-frameMs / VELOCITY_MS));
    if (carrier?.turns === false) clampLength(velocity, MAX_SWING_SPEED);
    if (vec3.exactEquals(frame.position, to.position) && quat.exactEquals(frame.rotation, to.rotation)) return;
    const turn = carrier?.turns === false ? 0 : wrapAngle(headingOf(to.rotation) - headingOf(frame.rotation));
    vec3.add(by, by, vec3.subtract(arm, vec3.transformQuat(unused, arm, rotationFromTurn(newQuat(), UP, turn)), arm));
    sender.carried(frame, to);
    copyPose(frame, to);
    shift(by, turn);
  }

  function shift(by: ReadonlyVec3, turn = 0): void {
    if (!deck || (turn === 0 && vec3.exactEquals(by, ORIGIN))) return;
    floorY += by[1];
    input.carry(vec3.add(newVec3(), me.head.position, by) as Vec3, rotationFromTurn(newQuat(), UP, turn));
    me.floor[1] += by[1];
    events.emit('carried', { object: deck.id, by: newVec3(by), turn });
  }

  /** Where the room has an object, which is ahead of where it is drawn. */
  function newestPose(object: ShownObject): MutablePose {
    const { history, rest, kind, confirmed } = object;
    const parent = scene.get(confirmed.mount?.object);
    const sample = history?.newest();
    const pose = newPose(confirmed.mount?.offset ?? sample ?? rest);
    if (parent) poseToRoom(pose, newestPose(parent), pose, parent.scale);
    const travel = kind.guide?.travelAt?.(client.roomClock.baseMs + client.roomMs) ?? sample?.value ?? rest.travel;
    kind.guide?.move(pose, travel, object.scale);
    return pose;
  }

  client.riding = {
    shift,
    beforeDraw(draw, frameMs): void {
      if (client.carrier || input.headTracked) follow(client.carrier?.object ?? findDeck());
      if (deck && scene.get(deck.index) !== deck) stand(null);
      if (deck) carryTo(draw(deck), frameMs);
      client.carrier?.step(frameMs);
      for (const [object, { forecast, from, pose }] of throws) {
        if (object.forecast !== forecast) throws.delete(object);
        carryPose(forecast.pose, pose, draw(from));
        copyPose(pose, from);
      }
    },
    frameAt: ([x, y, z]) => deckUnder(scene, me.number, [x, y + 1, z], null),
    beforePlaced(eyes): void {
      const next = client.carrier?.object ?? scene.get(findPlayer(client, me.number)?.confirmed.standingOn);
      kept = null;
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
