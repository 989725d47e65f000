import { batsOf } from '../../../../shared/mechanics/strikes/search.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import type { RoomEvents } from '../../api-events.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { ownPlayer } from '../../state.ts';
import { Balls } from './balls.ts';
import { nearTime } from './near-time.ts';
import { Swings } from './swings.ts';
import '../../../index.ts';

export { strikesDefinition as definition } from '../../../../shared/mechanics/strikes/definition.ts';
export { strikesSchema as schema } from '../../../../shared/mechanics/strikes/schema.ts';

const MAX_WAITING = 64;
const STALE_MS = 1000;
/** The room is told this player's lag again when it has changed by this much, but no more often than this. */
const LAG_REPORT = { changeMs: 15, intervalMs: 500 };

export function create(client: Client): ClientMechanic {
  const { world, scene, me, events, playout, prediction, sender } = client;
  const balls = new Balls(client);
  const swings = new Swings(client, balls);
  /** Other players' strikes, until the frame that shows them. */
  let waiting: { readonly object: number; readonly timeMs: number; readonly event: RoomEvents['struck'] }[] = [];
  let hasReported = false;
  /** Two updates at one reading of the clock show the same stretch of a path. */
  const emitted = new WeakSet<object>();

  function emitBounces(): void {
    for (const [ball, { stretch }] of balls.drawn) {
      for (const bounce of stretch?.path.bounces ?? []) {
        const { ageMs, other, position, speed } = bounce;
        if (!stretch || ageMs < stretch.fromMs || ageMs >= stretch.toMs || emitted.has(bounce)) continue;
        emitted.add(bounce);
        events.emit('bounced', { object: ball.id, other: other.id, position, speed });
      }
    }
  }

  function emitStrikes(): void {
    waiting = waiting.filter(({ object, timeMs, event }) => {
      if (playout.timeMs - timeMs > STALE_MS) return false;
      if ((scene.get(object)?.drawnAs ?? playout).timeMs < timeMs) return true;
      events.emit('struck', event);
      return false;
    });
  }

  function reportLag(): void {
    if (batsOf(me).length === 0) hasReported = false;
    // A request counts as a sign of life, so a player who has put the headset down must not go on making them.
    else if (client.online && (sender.isMoving || !hasReported)) {
      const lagMs = Math.round(Math.min(balls.lagMs, world.limits.maxRewindMs));
      const isOff = Math.abs(lagMs - ownPlayer(client).strikeLagMs) >= LAG_REPORT.changeMs;
      const isDue =
        prediction.sinceLastMs('strikeLag') >= LAG_REPORT.intervalMs && !prediction.awaits(null, 'strikeLag');
      if (!isOff || !isDue) return;
      hasReported = true;
      const intent = { type: 'strikeLag', source: null, target: null, reportAs: () => null } as const;
      void prediction.submit(intent, { type: 'strikeLag', lagMs });
    }
  }

  return {
    records: {
      struck({ object, bat, player, source, position, speed, timeMs }): void {
        if (player === me.number) return;
        const ids = { object: objectId(world, object), bat: objectId(world, bat), player: playerId(player) };
        const event = { ...ids, source: world.sources[source] as string, position, speed };
        if (waiting.push({ object, timeMs: nearTime(client, timeMs), event }) > MAX_WAITING) waiting.shift();
      },
    },
    poseDriver: balls,
    onShown: (object) => balls.onShown(object),
    update(): void {
      emitBounces();
      if (waiting.length > 0) emitStrikes();
      swings.update();
      reportLag();
    },
    onDisconnect: () => balls.drawn.clear(),
  };
}
