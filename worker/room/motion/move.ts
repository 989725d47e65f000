import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOf, wrapAngle } from '../../../shared/math/heading.ts';
import { carryPose, copyPose, newPlacement, newPose, type Placement, type Pose } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import { newQuat, newVec3, type ReadonlyVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { halt } from '../../../shared/math/velocity.ts';
import { mountPose } from '../../../shared/scene/mounts.ts';
import { isWalledOff } from '../../../shared/scene/sight.ts';
import { isHeld, type Mount } from '../../../shared/scene/state.ts';
import { keepObject, keepPlayer } from '../state/keeping.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { Step } from '../state/mechanic.ts';
import type { RoomState } from '../state/room-state.ts';
import { UndoMap } from '../state/undo.ts';
import { hasJoints } from './assemblies.ts';
import { deckOf, isPlayer, type Thing } from './carriers.ts';
import { isClockwork } from './clockwork.ts';
import { loadAfter } from './contents.ts';
import { shovedEyes } from './eyes.ts';
import type { PoseHistory } from './history.ts';
import type { Moves } from './moves.ts';
import type { Physics, PoseSaver } from './ports.ts';
import type { Provisional } from './provisional.ts';

/** A sweep meets what lies on its way. A teleport passes through nothing. */
export type Mode = 'sweep' | 'teleport';

/** What a teleport leaves behind: nothing, what lies in or on the object, or that and what is jointed to it. */
export type Leaves = 'nothing' | 'contents' | 'everything';

type Parts = Pick<RoomState, 'scene' | 'world' | 'players' | 'changes' | 'nowMs' | 'mechanicsWith' | 'undo'> & {
  readonly moves: Moves;
  readonly history: PoseHistory;
  readonly provisional: Provisional;
  readonly simulation: Physics;
  readonly saver: PoseSaver;
};

/** It is three ticks of the fastest swing. */
const MAX_SWEEP = 1.5;
/** Carried eyes stop this far short of a wall. */
const WALL_GAP = 0.05;
/** A rider whom a wall has stopped may be sending nothing, and is told this often where the eyes are. */
const CORRECTION_MS = 250;

const mounted = newPose();

/** For a move that nobody has called a teleport, but that may be too long to have been travelled in one tick. */
export function modeBetween(from: Pose, to: Pose): Mode {
  return vec3.distance(from.position, to.position) > MAX_SWEEP ? 'teleport' : 'sweep';
}

/** The only writer of a pose. It hands each move on to all that is carried, and tells whatever keeps track of poses. */
export class Motion {
  readonly #room: Parts;
  /** Players who have moved, and whose load has yet to follow. */
  readonly #steps: Map<LivePlayer, Step>;
  #settling = false;
  #skipping = false;

  constructor(room: Parts) {
    this.#room = room;
    this.#steps = new UndoMap(room.undo);
  }

  /** For a player it moves the head. Their hands are then the caller's to place, before it calls `bringAlong`. */
  move(thing: Thing, to: Pose & { readonly scale?: number }, mode: Mode, leaves: Leaves = 'nothing'): void {
    if (isPlayer(thing)) return this.#movePlayer(thing, to, mode, false);
    const room = this.#room;
    const takesContents = mode === 'teleport' && leaves === 'nothing' && (isHeld(thing) || hasDeck(thing));
    const takesLoad = takesContents || (mode === 'teleport' && leaves !== 'everything' && hasJoints(thing));
    const placeLoad = takesLoad ? loadAfter(room, thing, takesContents) : null;
    // What a player carries jumps with every snap turn, which must cost no rows.
    if (mode === 'teleport') room.simulation.disturbAround(thing, !isHeld(thing) && !thing.mount?.player);
    this.#moveObject(thing, to, mode, thing);
    const { guide } = thing.kind;
    if (guide ? !guide.travelAt : !room.scene.parentOf(thing)) this.#markDisplaced(thing);
    if (mode === 'sweep') return;
    // A restart must find its whole load at the same end of the jump.
    if (hasDeck(thing) || hasJoints(thing)) room.saver.boarded(thing);
    this.#finishJump(thing, placeLoad?.() ?? []);
  }

  /** Puts clockwork where its travel has got to while no tick ran. Clients have drawn that, so to them it is no jump. */
  skip(clockwork: LiveObject, withContents: boolean): void {
    const placeLoad = loadAfter(this.#room, clockwork, withContents);
    this.#skipping = true;
    this.#moveObject(clockwork, this.mountedPose(clockwork), 'teleport', clockwork);
    this.#finishJump(clockwork, placeLoad());
    this.#skipping = false;
  }

  #finishJump(carrier: LiveObject, contents: Iterable<[LiveObject, Pose]>): void {
    const room = this.#room;
    for (const [content, pose] of contents) {
      keepObject(room, content);
      halt(content);
      if (hasJoints(content)) room.simulation.disturbAround(content);
      this.keepUp(content, deckOf(room, carrier), pose.position);
      this.#moveObject(content, pose, 'teleport', content);
      room.simulation.wake(content);
      room.simulation.abandon(content);
      this.announce(content, true);
    }
    this.settle(true);
  }

  /** Where its mount and its travel put an object. The next call overwrites the result. */
  mountedPose(object: LiveObject): Pose {
    const { scene, players } = this.#room;
    const mount = object.mount as Mount;
    mountPose(mounted, scene, mount, players.get(mount.player ?? 0));
    object.kind.guide?.move(mounted, object.travel, object.scale);
    return mounted;
  }

  /** Gives its pose to an object that is entering the scene, and so comes from nowhere and carries nothing. */
  enter(object: LiveObject, at: Pose): void {
    copyPose(object, at);
    this.#room.scene.moved(object);
    this.#room.history.teleported(object);
  }

  /** Teleports an object, stops it, and tells everyone. */
  put(object: LiveObject, to: Pose & { readonly scale?: number }, leaves: Leaves = 'nothing'): void {
    keepObject(this.#room, object);
    halt(object);
    this.move(object, to, 'teleport', leaves);
    this.announce(object, true);
  }

  /** Gives a body that has been let out or set down on a deck the speed that the deck has there. */
  keepUp(body: LiveObject, deck: LiveObject | null, at: ReadonlyVec3 = body.position): void {
    if (deck && body.kind.falls) vec3.copy(body.linear, this.#room.history.velocityAt(deck, at));
  }

  /** Tells everyone the object's exact pose, which also ends its stream of motion. */
  announce(object: LiveObject, jump = false): void {
    keepObject(this.#room, object);
    // Rounded as it is stored, so that a room wakes with the very same numbers.
    for (const [i, value] of object.position.entries()) object.position[i] = Math.round(value * 1e5) / 1e5 + 0;
    for (const [i, value] of object.rotation.entries()) object.rotation[i] = Math.round(value * 1e7) / 1e7 + 0;
    this.#room.changes.rest(object, jump);
    this.#markDisplaced(object);
  }

  /** Brings all that follows a player up to date. `jumped` is their client's word that the hands have jumped. */
  bringAlong(player: LivePlayer, jumped = false): void {
    const room = this.#room;
    const step = this.#steps.get(player) ?? newStep(player);
    this.#steps.delete(player);
    room.undo.keep(step);
    step.jumped = jumped || step.teleported;
    // A rider's poses are sent in the deck's frame, where a skip changes nothing.
    if (!this.#skipping)
      room.undo.onSuccess(() => {
        player.stream.changed(step.jumped);
        room.history.trailOf(player).changed(step.jumped);
      });
    for (const worn of player.children) this.move(worn, this.mountedPose(worn), step.teleported ? 'teleport' : 'sweep');
    for (const mechanic of room.mechanicsWith('onPoses')) mechanic.onPoses?.(player, step);
  }

  /** Does that for players who have been carried. It waits for the decks to stop, since what they hold may move decks too. */
  settle(onlyTeleported = false): void {
    if (this.#settling || this.#steps.size === 0) return;
    this.#settling = true;
    for (const [player, { passive, teleported }] of [...this.#steps]) {
      if (player.gone) this.#steps.delete(player);
      else if (passive && (teleported || !onlyTeleported)) this.bringAlong(player);
    }
    this.#settling = false;
  }

  /** Takes a player, hands and all, along with a deck that has come from this pose. */
  carry(player: LivePlayer, deck: LiveObject, from: Pose, mode: Mode): void {
    const { scene, nowMs } = this.#room;
    keepPlayer(this.#room, player);
    const { head, sources, floor } = player;
    const to = newPose(head);
    carryPose(to, from, deck);
    const step = vec3.subtract(newVec3(), to.position, head.position);
    const length = vec3.length(step);
    const ahead = vec3.scaleAndAdd(newVec3(), to.position, step, WALL_GAP / length) as Vec3;
    // The deck then goes on alone. Hands stay with the eyes, or they would reach through the wall.
    const stopped = mode === 'sweep' && length > 0 && isWalledOff(scene, head.position, ahead, deck, null);
    const hands = [...sources, ...sources.map(({ raw }) => raw)];
    for (const hand of hands) carryPose(hand, from, deck);
    if (stopped) {
      for (const { position } of [to, ...hands]) vec3.subtract(position, position, step);
      player.correctAtMs ??= nowMs + CORRECTION_MS;
    } else {
      vec3.add(floor, floor, step);
    }
    const turn = quat.multiply(newQuat(), deck.rotation, quat.conjugate(newQuat(), from.rotation));
    for (const { wireRotation } of [head, ...sources]) quat.multiply(wireRotation, turn, wireRotation);
    player.heading = wrapAngle(player.heading + headingOf(deck.rotation) - headingOf(from.rotation));
    this.#movePlayer(player, to, mode, true);
  }

  /** `mover` is the ancestor whose move this follows from. */
  #moveObject(object: LiveObject, to: Pose & { readonly scale?: number }, mode: Mode, mover: LiveObject): void {
    const room = this.#room;
    const { scene, moves, history } = room;
    keepObject(room, object);
    const before = object.kind.solid || object.kind.takesRiders ? newPlacement(object) : null;
    if (mode === 'teleport' || !moves.objects.has(object)) history.willMove(object, mode);
    if (mode === 'sweep') moves.sweeping(object);
    copyPose(object, to);
    object.scale = to.scale ?? object.scale;
    scene.moved(object);
    if (mode === 'teleport') {
      moves.teleported(object);
      if (!this.#skipping || !isClockwork(scene, object)) history.teleported(object);
      room.provisional.release(object);
      room.simulation.refresh(object);
      for (const mechanic of room.mechanicsWith('onTeleport')) mechanic.onTeleport?.(object);
    }
    if (before) this.#meetPlayers(object, before, mode, mover);
    for (const child of object.children) this.#moveObject(child, this.mountedPose(child), mode, mover);
  }

  /** An object carries those who ride on it, and a solid one shoves the eyes in its way. */
  #meetPlayers(solid: LiveObject, before: Placement, mode: Mode, mover: LiveObject): void {
    const { scene, world, players } = this.#room;
    for (const player of players.values()) {
      const { head, frame } = player;
      if (frame === solid) this.carry(player, solid, before, mode);
      // Whoever moves with the mover is not run over by it.
      if (mode === 'teleport' || !world.limits.wallChecks || !solid.kind.solid || scene.isWithin(frame, mover))
        continue;
      const position = shovedEyes(scene, head.position, solid, before);
      if (position) this.#movePlayer(player, { position, rotation: head.rotation }, mode, true);
    }
  }

  #movePlayer(player: LivePlayer, head: Pose, mode: Mode, passive: boolean): void {
    const { moves, saver } = this.#room;
    const step = this.#steps.get(player) ?? newStep(player);
    keepPlayer(this.#room, player);
    this.#room.undo.keep(step);
    this.#steps.set(player, step);
    step.passive ||= passive;
    step.teleported ||= mode === 'teleport';
    this.#room.undo.keepEntry(moves.players, player);
    if (mode === 'teleport') moves.players.delete(player);
    else if (passive && !moves.players.has(player)) moves.players.set(player, newVec3(player.head.position));
    copyPose(player.head, head);
    if (passive) saver.eyesChanged();
  }

  #markDisplaced(object: LiveObject): void {
    object.displaced = true;
    this.#room.saver.poseChanged(object);
  }
}

function newStep({ head }: LivePlayer): Step {
  return { from: newVec3(head.position), passive: false, teleported: false, jumped: false };
}

function hasDeck({ kind, children }: LiveObject): boolean {
  return kind.carries || kind.takesRiders || [...children].some(hasDeck);
}
