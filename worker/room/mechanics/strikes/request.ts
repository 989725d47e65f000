import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Refusal } from '../../../../shared/api/reasons.ts';
import type { RuleEvents } from '../../../../shared/api/rules.ts';
import { clamp } from '../../../../shared/math/vectors.ts';
import { type BallState, canFly, copyState, newState } from '../../../../shared/mechanics/strikes/contact.ts';
import { canHit } from '../../../../shared/mechanics/strikes/definition.ts';
import { OWN_FLIGHT } from '../../../../shared/mechanics/strikes/schema.ts';
import { trackOf } from '../../../../shared/mechanics/strikes/search.ts';
import { checkStrike, type Outcome, SAME_CONTACT_MS } from '../../../../shared/mechanics/strikes/swing.ts';
import { hasParent } from '../../../../shared/scene/mounts.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { msBefore, wireTime } from '../../../../shared/wire/downstream.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { RequestContext, RequestHandler } from '../../state/mechanic.ts';
import type { Flights } from './flights.ts';
import type { StrikeParts } from './parts.ts';

/** A player's own strike is drawn ahead of the room, so with jitter the next can be a little in the room's future. */
const MAX_AHEAD_MS = 100;

interface Plan extends Outcome {
  readonly ball: LiveObject;
  readonly bat: LiveObject;
  /** The room time of the contact. */
  readonly timeMs: number;
}

type Context = RequestContext<'strike'>;

export function strikeHandler(
  room: StrikeParts,
  flights: Flights,
): Required<Omit<RequestHandler<'strike', Plan>, 'isAtomic' | 'quiet'>> {
  const lastStrikes = new WeakMap<LiveObject, { readonly bat: LiveObject; readonly startMs: number }>();

  /** The ball as the room had it at the moment that the request names. */
  function rewind({ player, request }: Context, ball: LiveObject, bat: LiveObject): [BallState, number] | Refusal {
    // The contact may have been early in a slow frame.
    const oldestMs = room.nowMs - Math.min(room.lag.mostMs(player) + request.agoMs, room.world.limits.maxRewindMs);
    const last = lastStrikes.get(ball);
    const beaten = last?.bat === bat ? 'Cooldown' : 'Claimed';
    if (request.flight === null) {
      const wholeMs = Math.round(request.ageMs);
      const seenMs = Math.round(room.nowMs) - msBefore(room.nowMs, wholeMs) + request.ageMs - wholeMs;
      // A ball that lies still is in the same place however late the strike is.
      const timeMs = clamp(seenMs, oldestMs, room.nowMs);
      if (last && timeMs < last.startMs + SAME_CONTACT_MS) return beaten;
      if (!room.provisional.canUndo(ball, timeMs)) return 'NotReachable';
      return [trackOf((atMs) => room.history.poseAt(ball, atMs)).read(newState(), timeMs), timeMs];
    }
    // A strike ends the flights before it.
    const recent = flights.recent(ball);
    const named = recent.findLast(({ number, by }) =>
      request.flight === OWN_FLIGHT ? by === player.number : number === request.flight,
    );
    if (!named) return last && last.startMs >= oldestMs ? beaten : 'NotReachable';
    if (named.bat === bat && request.ageMs < SAME_CONTACT_MS) return 'Cooldown';
    const timeMs = named.startMs + request.ageMs;
    const { startMs, endMs, path } = recent.findLast((flight) => flight.startMs <= timeMs) ?? named;
    const earliestMs = Math.max(startMs, oldestMs);
    const latestMs = Math.min(endMs + TICK_MS, room.nowMs + MAX_AHEAD_MS);
    if (timeMs < earliestMs || timeMs > latestMs || !room.provisional.canUndo(ball, timeMs)) return 'NotReachable';
    return [path.read(newState(), timeMs - startMs), timeMs];
  }

  function eventOf({ player, request }: Context, { ball, bat, position, speed, state }: Plan): RuleEvents['onStrike'] {
    const { linear, angular } = copyState(state);
    const source = room.world.sources[request.source] as string;
    return { object: ball.view, bat: bat.view, player: player.view, source, position, speed, linear, angular };
  }

  return {
    check(context): Refusal | Plan {
      const { player, request, packet } = context;
      const source = player.sources[request.source];
      const [bat, ball] = [source?.held, room.scene.get(request.object)];
      if (!source || !bat || !ball || !canHit(bat.kind, ball.kind)) return 'InvalidTarget';
      if (isHeld(ball)) return 'Claimed';
      if (hasParent(ball.mount) || !canFly(ball)) return 'InvalidTarget';
      if (packet !== 'taken') return 'InvalidPose';
      const seen = rewind(context, ball, bat);
      if (typeof seen === 'string') return seen;
      const outcome = checkStrike(room.scene, player, source, ball, seen[0], request);
      return typeof outcome === 'string' ? outcome : { ...outcome, ball, bat, timeMs: seen[1] };
    },
    allowed(context, plan): boolean {
      // The rules hear of the bounce before a strike first. It may have ended the point.
      room.provisional.confirm(plan.ball, plan.timeMs);
      room.rules.flush();
      return room.rules.ask('canStrike', eventOf(context, plan));
    },
    apply(context, plan): undefined {
      const { player, request } = context;
      const { ball, bat, state, timeMs, position, speed } = plan;
      flights.catchUp(ball, timeMs);
      room.motion.put(ball, { position: state.position, rotation: ball.rotation });
      room.provisional.undo(ball);
      ball.sentBy = player;
      vec3.copy(ball.linear, state.linear);
      vec3.copy(ball.angular, state.angular);
      room.simulation.loosen(ball);
      // The ball sets off when the news comes, and not from the past, so that whoever is next sees all of its flight.
      const startMs = player.npcKey === null ? Math.max(room.nowMs, timeMs) : timeMs;
      lastStrikes.set(ball, { bat, startMs });
      if (!plan.isCarried) flights.launch(ball, { by: player.number, bat }, startMs, 0, startMs - timeMs);
      const ids = { object: ball.index, bat: bat.index, player: player.number, source: request.source };
      room.changes.event({ type: 'struck', ...ids, position, speed, timeMs: wireTime(startMs) });
      room.rules.notify('onStrike', eventOf(context, plan));
    },
  };
}
