import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ServerPlayer } from '../../../../shared/api/server.ts';
import type { Collider } from '../../../../shared/math/collider.ts';
import type { Placement, Ray } from '../../../../shared/math/pose.ts';
import { newQuat, newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { partsOf } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { castShot, checkShot } from '../../../../shared/mechanics/hitboxes/shots.ts';
import { playerNumber } from '../../../../shared/scene/scene.ts';
import { expected } from '../../../../shared/world/fields.ts';
import { bearerOf } from '../../motion/carriers.ts';
import type { TickMoves } from '../../motion/moves.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { type HitParts, Hits } from './hits.ts';

/** Players' heads and torsos, and the shots, throws and swings that hit them. */
export function createHitboxes(
  room: HitParts,
): ServerMechanic & { awaitTargets(moves: TickMoves): void; judge(): void } {
  const { scene, players, world, history, lag } = room;
  const parts = partsOf(world.playerBody);
  const hits = world.playerBody ? new Hits(room, parts) : null;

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
      const bearer = scene.rootOf(object).kind.pullForce === 0 ? bearerOf(room, object) : null;
      if (bearer === viewer) continue;
      const timeMs = lag.viewTime(viewer, bearer);
      const at = history.carry(lag.drawnAt(object, timeMs), bearer?.frame ?? null, timeMs, objectsMs);
      seen.set(object, { ...at, collider: history.shapeAt(object, objectsMs) });
    }
    return seen;
  }

  const roomApi: ServerMechanic['roomApi'] = {
    castShot(player, origin, direction, options) {
      const number = playerNumber(typeof player === 'string' ? player : player?.id);
      if (!number) expected('castShot player', 'a player or the id of one', player);
      const shot = checkShot(origin, direction, options);
      const shooter = players.get(number);
      if (!shooter) return null;
      lag.probe(shooter);
      const targets = [...(hits ? players.values() : [])]
        .filter((other) => other !== shooter && other.awayUntilMs === null)
        .map((other): [ServerPlayer, ReadonlyVec3] => [other.view, eyesSeen(shooter, other)]);
      const view = { scene, shooter: number, parts, targets, displaced: objectsSeen(shooter) };
      const hit = castShot(view, { ...shot, ...raySeen(shooter, shot) });
      const target = players.get(playerNumber(hit?.player?.id)) ?? null;
      const thing = target ?? scene.byId.get(hit?.object?.id ?? '');
      // What has since been destroyed or respawned stops the shot, as the shooter saw, but is not hit a second time.
      return thing && !history.isOutdated(thing, lag.viewTime(shooter, target)) ? hit : null;
    },
  };

  return {
    roomApi,
    needsTicks: () => hits?.busy ?? false,
    awaitTargets: (moves) => hits?.awaitTargets(moves),
    judge: () => hits?.judge(),
  };
}
