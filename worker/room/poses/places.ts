import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOf, headingToRotation } from '../../../shared/math/heading.ts';
import { newPose, poseToRoom } from '../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../../shared/math/vectors.ts';
import { MAX_DEPTH } from '../../../shared/scene/decks.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import { firstSolid, isShutIn, NOBODY, newBlock } from '../../../shared/scene/sight.ts';
import { EYE_HEIGHT } from '../../../shared/world/limits.ts';
import { eyesAbove, type Spot } from '../../../shared/world/places.ts';
import type { Parts } from '../core.ts';
import type { StoredPlace } from '../host/storage-format.ts';
import type { LivePlayer } from '../state/live-player.ts';

const BODY_WIDTH = 0.5;
const STOREY_HEIGHT = 2.5;
/** A surface that is nearer to the eyes than this may be a table that the player leans over. */
const LEANING_DEPTH = 1;
const AROUND = [0, 1, 2, 3].map((i) => vec3.rotateY(newVec3(), [BODY_WIDTH, 0, 0], newVec3(), (i * Math.PI) / 2));

const ground = newBlock();

/** The next spawn point in turn or, if the world asks, the next free one. With none free, they are shared in turn. */
export function nextSpawn({ world, counts, players }: Parts<'world' | 'counts' | 'players'>): Spot {
  const { spawns, skipOccupiedSpawns } = world;
  const inTurn = (skipped: number): Spot => spawns[(counts.nextSpawn + skipped) % spawns.length] as Spot;
  const standing = skipOccupiedSpawns ? [...players.values()] : [];
  const free = spawns.findIndex((_, skipped) => !standing.some((player) => standsOn(player, inTurn(skipped))));
  counts.nextSpawn += Math.max(0, free);
  return spawns[counts.nextSpawn++ % spawns.length] as Spot;
}

function standsOn({ head: { position: eyes } }: LivePlayer, { position: [x, y, z] }: Spot): boolean {
  return Math.hypot(eyes[0] - x, eyes[2] - z) < BODY_WIDTH && eyes[1] > y && eyes[1] < y + STOREY_HEIGHT;
}

/**
 * Puts a player back where they were stored, or on their deck, wherever that now is. One whom a new world has shut in
 * goes to a spawn point. Call once the objects are in place.
 */
export function restorePlace(
  room: Parts<'world' | 'scene' | 'counts' | 'players' | 'riding'>,
  player: LivePlayer,
  { eyes, heading = 0, on, openIn }: StoredPlace,
): void {
  const { scene, world, riding } = room;
  const pose = { position: newVec3(eyes), rotation: headingToRotation([0, 0, 0, 1], heading) };
  const deck = on && scene.byId.get(on.id);
  if (deck) poseToRoom(pose, deck, newPose(on));
  const wasOpen = openIn !== undefined && openIn !== world.hash;
  const spawn = wasOpen && isShutIn(scene, pose.position) ? nextSpawn(room) : null;
  player.floor[1] = spawn ? spawn.position[1] : player.floor[1] + pose.position[1] - player.head.position[1];
  player.heading = headingOf(spawn?.rotation ?? pose.rotation);
  for (const { position, rotation, wireRotation } of [player.head, ...player.sources]) {
    vec3.copy(position, spawn ? eyesAbove(spawn.position) : pose.position);
    for (const each of [rotation, wireRotation]) headingToRotation(each, player.heading);
  }
  if (deck && !spawn) riding.claim(player, deck, null);
  else riding.find(player);
}

/** The height of the floor that a player stands on. Clients do not say, and may have walked up or down since `last`. */
export function floorUnder(scene: Scene, eyes: ReadonlyVec3, last: number): number {
  const depthAt = (top: ReadonlyVec3): number => {
    const bottom = vec3.scaleAndAdd(newVec3(), top, UP, -MAX_DEPTH) as Vec3;
    const isFound = !firstSolid(scene, eyes, top, NOBODY, null) && firstSolid(scene, top, bottom, NOBODY, null, ground);
    return isFound ? ground.distance : Number.NaN;
  };
  const under = depthAt(eyes);
  if (under >= LEANING_DEPTH) return eyes[1] - under;
  const depths = [under, ...AROUND.map((side) => depthAt(vec3.add(newVec3(), eyes, side) as Vec3))].filter(
    (d) => d > 0,
  );
  const [likeliest] = depths.sort((a, b) => Math.abs(a - EYE_HEIGHT) - Math.abs(b - EYE_HEIGHT));
  const height = eyes[1] - last;
  return eyes[1] - (likeliest ?? (height > 0 && height <= MAX_DEPTH ? height : EYE_HEIGHT));
}
