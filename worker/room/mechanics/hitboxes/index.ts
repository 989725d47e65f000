import { newPlacement } from '../../../../shared/math/pose.ts';
import { partsOf } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { isParked } from '../../../../shared/scene/shares.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import type { Touch } from '../../../physics/touches.ts';
import { speedScaleOf, type TickMoves } from '../../motion/moves.ts';
import { RecentTouches } from '../../motion/recent-touches.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { blockersOf } from './blocks.ts';
import { Hands } from './hands.ts';
import type { HitParts, Leg, ObjectLeg } from './legs.ts';
import { shotCaster } from './shots.ts';
import { Strokes } from './strokes.ts';
import { Throws } from './throws.ts';

export interface Hitboxes extends ServerMechanic {
  push(): void;
  awaitTargets(moves: TickMoves, touches: readonly Touch<LiveObject>[]): void;
  judge(): void;
}

/** Players' heads, torsos, hands and blockers, and the shots, throws, swings and hands that meet them. */
export function createHitboxes(room: HitParts): Hitboxes {
  const { scene, players, world, awake } = room;
  const parts = partsOf(world.playerBody);
  const hasBlockers = world.kinds.some(({ blocks }) => blocks);
  const isOn = hasBlockers || parts.length > 0;
  const recent = new RecentTouches();
  const throws = new Throws(room, parts, recent);
  const strokes = new Strokes(room, parts, recent);
  const hands = world.playerBody?.hands ? new Hands(room, world.playerBody.hands) : null;
  const defenders = new Map<LivePlayer, LiveObject[]>();
  let swings: ObjectLeg[] = [];

  const isAtRest = (leg: Leg): boolean => (leg.object ? isParked(leg.root.claim) : !!hands?.resting.has(leg.root));

  return {
    roomApi: { castShot: shotCaster(room, parts) },
    needsTicks: () => throws.busy || strokes.busy,
    ...(hands && {
      onPoses(player, { passive, teleported }): void {
        if (passive || teleported) return;
        hands.onPoses(player);
        if (player.connection && players.size > 1) for (const leg of hands.standing(player)) strokes.glimpse(leg);
      },
    }),
    push: () => hands?.push(),
    awaitTargets(moves, touches): void {
      if (!isOn) return;
      defenders.clear();
      for (const player of hasBlockers ? players.values() : []) {
        const blockers = blockersOf(player);
        if (blockers.length > 0) defenders.set(player, blockers);
      }
      const flights: ObjectLeg[] = [];
      swings = [];
      for (const [object, { from, swept }] of moves.objects) {
        const root = scene.rootOf(object);
        const swung = isHeld(root) && !root.kind.guide;
        if (!swept || object.kind.solid || !(swung || (awake.has(root) && !root.ride))) continue;
        const sweep = { collider: object.collider, from, to: newPlacement(object), timeMs: room.tickMs };
        const speedScale = speedScaleOf(moves.objects.get(root)) ?? 1;
        (swung ? swings : flights).push({ ...sweep, object, root, by: root.sentBy, speedScale });
      }
      throws.awaitTargets(flights, touches, defenders);
    },
    judge(): void {
      if (!isOn) return;
      throws.judge(defenders);
      strokes.judge(hands ? [...swings, ...hands.legs] : swings, defenders, isAtRest);
    },
  };
}
