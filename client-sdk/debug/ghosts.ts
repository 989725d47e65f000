import * as vec3 from 'gl-matrix/esm/vec3.js';
import {
  copyPlacement,
  copyPose,
  newPlacement,
  type Placement,
  type Pose,
  poseToRoom,
} from '../../shared/math/pose.ts';
import { angleBetween, RADIANS_PER_DEGREE } from '../../shared/math/vectors.ts';
import { followGrips } from '../../shared/mechanics/grab/solve.ts';
import { mountPose } from '../../shared/scene/mounts.ts';
import { isPulled } from '../../shared/scene/state.ts';
import { HEAD, hasSlot } from '../../shared/wire/packets.ts';
import { box, type Shape } from '../../shared/world/shapes.ts';
import type { Client } from '../core/core.ts';
import { findPlayer, type ShownObject, type ShownPlayer } from '../core/state.ts';

/** Where the server last had something that is drawn elsewhere. */
export interface Ghost extends Pose {
  /** An object's id or a player's. */
  readonly id: string;
  /** `head` or a source's name. Null for an object. */
  readonly part: string | null;
  /** The same object for every ghost of a kind, so it can key a cache of meshes. */
  readonly shape: Shape;
  readonly scale: number;
}

const HEAD_SHAPE = box(0.22, 0.2, 0.22);
const SOURCE_SHAPE = box(0.07, 0.09, 0.12);
const MIN_DISTANCE = 0.005;
const MIN_ANGLE = 2 * RADIANS_PER_DEGREE;

const placed = newPlacement();

function newestPoses(player: ShownPlayer): Pose[] {
  return player.poses.map((drawn, slot) => player.histories[slot]?.newest() ?? drawn);
}

/** False for what this player carries: the room works that out from poses which it does not send back. */
function placeAsServer(out: Placement, client: Client, object: ShownObject): boolean {
  const { kind, rest, history } = object;
  const { claim, mount } = object.confirmed;
  const parent = client.scene.get(mount?.object);
  const gripped = claim?.grips.length && !kind.handle && !isPulled(object) ? claim : null;
  const carrier = gripped?.player ?? mount?.player ?? null;
  if (carrier !== null) {
    const player = findPlayer(client, carrier);
    if (!player || carrier === client.me.number) return false;
    copyPlacement(out, rest);
    if (gripped) followGrips(out, client.scene, object, gripped, newestPoses(player));
    else if (mount)
      mountPose(out, client.scene, mount, { head: newestPoses(player)[HEAD] as Pose, heading: player.newestHeading });
    return true;
  }
  if (parent && !placeAsServer(out, client, parent)) return false;
  if (mount && parent) poseToRoom(out, out, mount.offset, out.scale);
  else copyPose(out, mount?.offset ?? history?.newest() ?? rest);
  out.scale = rest.scale;
  kind.guide?.move(out, history?.newest()?.value ?? rest.travel, out.scale);
  return true;
}

function differs(a: Pose, b: Pose): boolean {
  return vec3.distance(a.position, b.position) > MIN_DISTANCE || angleBetween(a.rotation, b.rotation) > MIN_ANGLE;
}

export function findGhosts(client: Client): Ghost[] {
  const { scene, world, me } = client;
  const ghosts: Ghost[] = [];
  function add(id: string, part: string | null, shape: Shape, { position, rotation }: Pose, scale = 1): void {
    ghosts.push({ id, part, shape, ...newPlacement({ position, rotation, scale }) });
  }

  for (const object of scene.objects.values()) {
    const { confirmed } = object;
    const atRest = !object.history && !object.predicted && !object.forecast && !confirmed.claim && !confirmed.mount;
    if (atRest || !placeAsServer(placed, client, object) || !differs(placed, object)) continue;
    const shape = world.definition.kinds[object.kind.name]?.shape;
    if (shape) add(object.id, null, shape, placed, placed.scale);
  }
  for (const player of client.players) {
    if (player.away) continue;
    const { id } = player.view;
    if (player.number === me.number) {
      for (const source of me.sources) {
        const moved = source.tracked && (source.valid || source.held) && differs(source, source.raw);
        if (moved) add(id, world.sources[source.index] as string, SOURCE_SHAPE, source);
      }
      continue;
    }
    for (const [slot, drawn] of player.poses.entries()) {
      const newest = player.histories[slot]?.newest();
      if (!newest || !hasSlot(player.tracked, slot) || !differs(newest, drawn)) continue;
      if (slot === HEAD) add(id, 'head', HEAD_SHAPE, newest);
      else add(id, world.sources[slot] as string, SOURCE_SHAPE, newest);
    }
  }
  return ghosts;
}
