import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose } from '../../math/pose.ts';
import type { ReadonlyVec3 } from '../../math/vectors.ts';
import { mountPose } from '../../scene/mounts.ts';
import type { Measure, Scene } from '../../scene/scene.ts';
import { isWalledOff } from '../../scene/sight.ts';
import { isTaken, socketMount } from '../../scene/sockets.ts';
import type { Mount, SceneObject, ScenePlayer } from '../../scene/state.ts';
import type { Socket } from '../../world/compiled.ts';
import { matchesTags } from '../../world/tags.ts';

/** A throw that happens to start beside a holster is still a throw. */
const MAX_SEATING_SPEED = 2.5;

/** Kinds with sockets, by how far those reach. */
const bySockets: Measure = ({ sockets }) =>
  sockets.length === 0
    ? null
    : {
        size: Math.max(...sockets.map(({ position }) => Math.hypot(...position))),
        margin: Math.max(...sockets.map(({ radius }) => radius)),
      };

/** The free socket or holster that takes an object which this player lets go here. */
export function findSocket(scene: Scene, player: ScenePlayer, object: SceneObject, linear: ReadonlyVec3): Mount | null {
  const nearest = nearestSocket(scene, player, object, linear);
  return nearest && !isTaken(scene, nearest) ? nearest : null;
}

/** A full socket counts only if it sends things back. Otherwise a free neighbour gets the object. */
export function nearestSocket(
  scene: Scene,
  player: ScenePlayer,
  object: SceneObject,
  linear: ReadonlyVec3,
): Mount | null {
  if (object.kind.handle || vec3.length(linear) > MAX_SEATING_SPEED) return null;
  const seat = newPose();
  let nearest: Mount | null = null;
  let least = Infinity;

  function consider(sockets: readonly Socket[], parent: SceneObject | null): void {
    for (const [index, socket] of sockets.entries()) {
      if (!matchesTags(object.kind, socket.accepts)) continue;
      const mount = socketMount(parent ? parent.index : null, parent ? null : player.number, sockets, index);
      mountPose(seat, scene, mount, player);
      const distance = vec3.distance(seat.position, object.position);
      if (distance > socket.radius || distance >= least || (!socket.sendBack && isTaken(scene, mount))) continue;
      if (isWalledOff(scene, object.position, seat.position, object, parent)) continue;
      nearest = mount;
      least = distance;
    }
  }

  consider(scene.world.holsters, null);
  for (const parent of scene.indexOf(bySockets).near(object.position, 0)) {
    const isOthers = parent.claim !== null && parent.claim.player !== player.number;
    if (!isOthers && !scene.isWithin(parent, object)) consider(parent.kind.sockets, parent);
  }
  return nearest;
}
