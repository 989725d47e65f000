import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ServerPlayer, ServerRoom } from '../../../../shared/api/server.ts';
import type { Collider } from '../../../../shared/math/collider.ts';
import { newPlacement, type Placement, type Ray } from '../../../../shared/math/pose.ts';
import { newQuat, newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { defenderOf } from '../../../../shared/mechanics/hitboxes/blockers.ts';
import { partsOf } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { castShot, checkShot, type ShotTarget } from '../../../../shared/mechanics/hitboxes/shots.ts';
import { playerNumber } from '../../../../shared/scene/scene.ts';
import { isPulled } from '../../../../shared/scene/state.ts';
import { expected } from '../../../../shared/world/fields.ts';
import { bearerOf } from '../../motion/carriers.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { blockersOf, reportBlock } from './blocks.ts';
import type { HitParts } from './legs.ts';

/** `room.castShot`, against the room as the shooter saw it. */
export function shotCaster(room: HitParts): ServerRoom['castShot'] {
  const { scene, world, players, history, lag } = room;

  function eyesSeen(viewer: LivePlayer, target: LivePlayer): ReadonlyVec3 {
    return viewer.connection
      ? history.eyesAt(target, lag.viewTime(viewer, target), lag.viewTime(viewer))
      : target.head.position;
  }

  /** The room has a rider on the deck as it is now. This takes a ray of theirs back to where they saw the deck. */
  function raySeen(viewer: LivePlayer, { origin, direction }: Ray): Ray {
    const seen = { position: newVec3(origin), rotation: newQuat() };
    if (viewer.connection) history.carry(seen, viewer.frame, null, lag.viewTime(viewer));
    return { origin: seen.position, direction: vec3.transformQuat(newVec3(), direction, seen.rotation) as Vec3 };
  }

  /** Where, and in what shape, the viewer is drawing each object that has moved or changed lately. */
  function objectsSeen(viewer: LivePlayer): Map<LiveObject, Placement & { collider: Collider }> {
    const seen = new Map<LiveObject, Placement & { collider: Collider }>();
    const objectsMs = lag.viewTime(viewer);
    for (const object of viewer.connection ? history.recent : []) {
      // What is in a hand or a holster is drawn from that player's poses.
      const bearer = isPulled(scene.rootOf(object)) ? null : bearerOf(room, object);
      if (bearer === viewer) continue;
      const timeMs = lag.viewTime(viewer, bearer);
      const at = history.carry(lag.drawnAt(object, timeMs), bearer?.frame ?? null, timeMs, objectsMs);
      seen.set(object, { ...at, collider: history.shapeAt(object, objectsMs) });
    }
    return seen;
  }

  return (player, origin, direction, options) => {
    const number = playerNumber(typeof player === 'string' ? player : player?.id);
    if (!number) expected('castShot player', 'a player or the id of one', player);
    const checked = checkShot(origin, direction, options);
    const shooter = players.get(number);
    if (!shooter) return null;
    lag.probe(shooter);
    const targets = [...(world.playerBody ? players.values() : [])]
      .filter((other) => other !== shooter && other.awayUntilMs === null)
      .map(
        (other): ShotTarget<ServerPlayer> => [other.view, eyesSeen(shooter, other), partsOf(world.playerBody, other)],
      );
    const view = { scene, shooter: number, targets, displaced: objectsSeen(shooter) };
    const shot = { ...checked, ...raySeen(shooter, checked) };
    let hit = castShot(view, shot);
    const victim = players.get(playerNumber(hit?.player?.id));
    const blockers = victim ? blockersOf(victim) : [];
    if (victim && blockers.length > 0) {
      // The victim may have raised a shield that the shooter has yet to see. It counts where they hold it now.
      const shift = vec3.subtract(newVec3(), eyesSeen(shooter, victim), victim.head.position);
      for (const blocker of blockers) {
        const at = newPlacement(blocker);
        vec3.add(at.position, at.position, shift);
        view.displaced.set(blocker, { ...at, collider: blocker.collider });
      }
      hit = castShot(view, shot);
    }
    const target = players.get(playerNumber(hit?.player?.id)) ?? null;
    const object = scene.byId.get(hit?.object?.id ?? '');
    const thing = target ?? object;
    // What has since been destroyed or respawned stops the shot, as the shooter saw, but is not hit a second time.
    if (!hit || !thing || history.isOutdated(thing, lag.viewTime(shooter, target))) return null;
    const defender = object && players.get(defenderOf(scene, object) ?? 0);
    if (defender && defender !== shooter) {
      const block = { player: defender, blocker: object, position: newVec3(hit.position), speed: 0 };
      reportBlock(room, 'shot', { object: null, by: shooter }, block);
    }
    return hit;
  };
}
