import { newPlacement } from '../../../../shared/math/pose.ts';
import { isParked, sharesOf } from '../../../../shared/scene/shares.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import type { Touch } from '../../../physics/touches.ts';
import { assemblyOf, hasJoints } from '../../motion/assemblies.ts';
import { isDynamic } from '../../motion/carriers.ts';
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
  const hasBlockers = world.kinds.some(({ blocks }) => blocks);
  const isOn = hasBlockers || !!world.playerBody;
  const recent = new RecentTouches();
  const throws = new Throws(room, recent);
  const strokes = new Strokes(room, recent);
  const hands = world.playerBody?.hands ? new Hands(room, world.playerBody.hands) : null;
  const defenders = new Map<LivePlayer, LiveObject[]>();
  let swings: ObjectLeg[] = [];

  const isAtRest = (leg: Leg): boolean => (leg.object ? isParked(leg.root.claim) : !!hands?.resting.has(leg.root));

  return {
    roomApi: { castShot: shotCaster(room) },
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
      const known = new Map<LiveObject, LivePlayer[]>();
      for (const [object, { from, swept }] of moves.objects) {
        const root = scene.rootOf(object);
        const held = isHeld(root) && !root.kind.guide;
        if (!swept || object.kind.solid || !(held || (awake.has(root) && !root.ride))) continue;
        const bearers = known.get(root) ?? bearersOf(room, root, known);
        const by = held ? root.sentBy : (bearers[0] ?? root.sentBy);
        const sweep = { collider: object.collider, from, to: newPlacement(object), timeMs: room.tickMs };
        const speedScale = speedScaleOf(moves.objects.get(root)) ?? 1;
        (held || bearers.length > 0 ? swings : flights).push({ ...sweep, object, root, by, bearers, speedScale });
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

/** Who holds or wears an object, or anything that joints tie it to. `known` gets the answer for its whole assembly. */
function bearersOf({ scene, players }: HitParts, root: LiveObject, known: Map<LiveObject, LivePlayer[]>): LivePlayer[] {
  const { members, supports } = hasJoints(root)
    ? assemblyOf(scene, root, isDynamic)
    : { members: [root], supports: [] };
  const bearers = [...members, ...supports].flatMap((end) => {
    if (!end) return [];
    const whole = scene.rootOf(end);
    const holders = isHeld(whole) && !whole.kind.guide ? sharesOf(whole.claim) : [];
    return [whole.mount, ...holders].flatMap((each) => players.get(each?.player ?? 0) ?? []);
  });
  for (const member of members) known.set(member, bearers);
  return bearers;
}
