import type { ServerPlayer } from '../../../../shared/api/server.ts';
import type { ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { partsOf } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { castShot, checkShot } from '../../../../shared/mechanics/hitboxes/shots.ts';
import { playerNumber } from '../../../../shared/scene/scene.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { expected } from '../../../../shared/world/fields.ts';
import { probe } from '../../connections/round-trip.ts';
import type { Room } from '../../core.ts';
import { Lag } from '../../motion/lag.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { Hits } from './hits.ts';

/** Players' bodies, and the shots, throws and swings that hit them. */
export function createHitboxes(room: Room): ServerMechanic & { tick(): void } {
  const { scene, players, world } = room;
  const parts = partsOf(world.playerBody);
  const lag = new Lag(room);
  const hits = world.playerBody ? new Hits(room, lag, parts) : null;
  /** Probes are billed messages, so a world without bodies sends none until it casts a shot. */
  let timesLinks = hits !== null;

  const roomApi: ServerMechanic['roomApi'] = {
    castShot(player, origin, direction, options) {
      const number = playerNumber(typeof player === 'string' ? player : player?.id);
      if (!number) expected('castShot player', 'a player or the id of one', player);
      const shot = checkShot(origin, direction, options);
      const shooter = players.get(number);
      timesLinks = true;
      if (!shooter) return null;
      const targets = [...(hits ? players.values() : [])]
        .filter((other) => other !== shooter && other.awayUntilMs === null)
        .map((other): [ServerPlayer, ReadonlyVec3] => [other.view, lag.claimedEyes(shooter, other)]);
      return castShot(
        { scene, shooter: number, parts, targets, displaced: lag.claimedObjects(shooter) },
        { ...shot, ...lag.claimedRay(shooter, shot) },
      );
    },
  };

  return {
    roomApi,
    onLoad(): void {
      if (hits) for (const player of players.values()) lag.trailOf(player);
    },
    onConnect(player): void {
      player.roundTripsMs = [];
      if (hits) lag.trailOf(player).changed(true);
    },
    onSighting(player, sighting): void {
      lag.claim(player, sighting);
      if (timesLinks) probe(room, player);
    },
    onPoses(player, jumped): void {
      if (hits) lag.trailOf(player).changed(jumped);
    },
    beforeMove: (object) => hits?.willMove(object),
    onJump: (object) => hits?.jumped(object),
    onUndo: (object, by) => hits?.takenBy(object, by),
    onClaimChange(object, before): void {
      if (object.claim && isHeld(object) && (!isHeld({ claim: before }) || before?.player !== object.claim.player))
        hits?.takenBy(object, room.ledger.owner(object.claim));
    },
    needsTicks: () => hits?.busy ?? false,
    tick(): void {
      if (!timesLinks) return;
      for (const player of players.values()) {
        probe(room, player);
        if (hits) lag.trailOf(player).record(room.tickMs);
      }
      hits?.tick();
    },
  };
}
