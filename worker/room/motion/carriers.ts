import { pointToRoom } from '../../../shared/math/pose.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import { byDeck, deckBelow, MAX_DEPTH } from '../../../shared/scene/decks.ts';
import { hasParent } from '../../../shared/scene/mounts.ts';
import { isParked } from '../../../shared/scene/shares.ts';
import { isHeld, isPulled } from '../../../shared/scene/state.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';
import { assemblyOf, hasJoints } from './assemblies.ts';

// A thing is carried by a hand, a mount, a tray, a deck or a joint.

/** Whatever has a pose. A player's is that of the head. */
export type Thing = LiveObject | LivePlayer;
type Parts = Pick<RoomState, 'scene' | 'players'>;

const core = newVec3();

export function isPlayer(thing: Thing): thing is LivePlayer {
  return 'head' in thing;
}

/** Whether nothing but the physics moves it. */
export function isFree(object: LiveObject): boolean {
  return object.kind.falls && !object.destroyed && !isHeld(object) && !hasParent(object.mount);
}

/** Whether the physics moves it, alone or after a hand. */
export function isDynamic(object: LiveObject): boolean {
  return isFree(object) || (isHeld(object) && isPulled(object) && !isParked(object.claim));
}

/** The player who holds or wears an object, or what it is on or part of. A handle is held, but not carried off. */
export function bearerOf({ scene, players }: Parts, object: LiveObject): LivePlayer | null {
  const root = scene.rootOf(scene.get(scene.rootOf(object).ride?.carrier) ?? object);
  return players.get((isHeld(root) && !root.kind.guide ? root.claim?.player : root.mount?.player) ?? 0) ?? null;
}

/** The object that a thing moves with, though no mount says so. Its pose is stored in that object's frame. */
export function frameOf(room: Parts, thing: Thing): LiveObject | null {
  if (isPlayer(thing)) return thing.frame;
  const { scene } = room;
  if (thing.kind.guide || scene.parentOf(thing)) return null;
  return hasJoints(thing) && isDynamic(thing) ? frameOfAssembly(room, thing) : ownFrameOf(room, thing);
}

/** Every member gets the same, or a restart could part them. */
function frameOfAssembly(room: Parts, member: LiveObject): LiveObject | null {
  const { scene } = room;
  const { members, supports } = assemblyOf(scene, member, isDynamic);
  if (supports.has(null)) return null;
  const inOrder = (objects: Iterable<LiveObject>): LiveObject[] => [...objects].sort((a, b) => a.index - b.index);
  // What lies on a loose body could lead back to this assembly.
  const isSteady = (frame: LiveObject | null): frame is LiveObject => !!frame && !isDynamic(scene.rootOf(frame));
  const [support] = inOrder([...supports].filter(isSteady));
  return (
    support ??
    inOrder(members)
      .map((each) => ownFrameOf(room, each))
      .find(isSteady) ??
    null
  );
}

function ownFrameOf(room: Parts, thing: LiveObject): LiveObject | null {
  const { scene } = room;
  if (!isFree(thing)) return bearerOf(room, thing)?.frame ?? null;
  if (thing.ride) return scene.get(thing.ride.carrier);
  // Cargo rides only while its deck moves, and what is thrown over a deck does not ride at all.
  pointToRoom(core, thing, thing.collider.core, thing.scale);
  const deck = scene.indexOf(byDeck).near(core, MAX_DEPTH).length > 0 ? deckBelow(scene, core) : null;
  return deck && !scene.isWithin(deck, thing) ? deck : null;
}

/** The deck that an object moves with, by whatever chain of hands and mounts. */
export function deckOf(room: Parts, object: LiveObject): LiveObject | null {
  const parent = room.scene.parentOf(object);
  const carrier = parent ?? frameOf(room, object);
  return !carrier || carrier.kind.carries ? carrier : deckOf(room, carrier);
}

/** An object, and all that is mounted on it. */
export function withParts(object: LiveObject): LiveObject[] {
  return [object, ...[...object.children].flatMap(withParts)];
}
