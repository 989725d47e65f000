import type { Answer, ReleaseReason } from '../../../../shared/api/reasons.ts';
import type { Velocities } from '../../../../shared/api/views.ts';
import { isFiniteVector, type Numbers, newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Velocity } from '../../../../shared/math/velocity.ts';
import { noVelocity } from '../../../../shared/math/velocity.ts';
import { claimWithoutGrip } from '../../../../shared/mechanics/grab/claims.ts';
import { clampVelocity, isThrown } from '../../../../shared/mechanics/grab/throws.ts';
import { playerNumber } from '../../../../shared/scene/scene.ts';
import { shareOf, withShare } from '../../../../shared/scene/shares.ts';
import { ANYONE, type Claim, hasLimitedGrip, isHeld, type Mount, reservation } from '../../../../shared/scene/state.ts';
import type { Client } from '../../core.ts';
import type { Intent } from '../../prediction.ts';
import { findPlayer, type LocalSource, type ShownObject } from '../../state.ts';
import { Flight } from './flight.ts';
import { withGripsIn } from './grab.ts';

export function release(
  client: Client,
  source: LocalSource,
  reason: ReleaseReason,
  given?: Velocities,
): Promise<Answer<string>> {
  const { scene, me, prediction, renderPoses } = client;
  // What has vanished from the hand may be in a transfer, and must not come back to it.
  const lost = source.lost && !scene.objects.has(source.lost.index) ? source.lost : undefined;
  const object = source.held ?? scene.get(source.wanted?.object) ?? lost;
  const share = shareOf(source.held?.claim, me.number);
  const grip =
    share?.grips.find((held) => held.source === source.index)?.number ?? source.wanted?.number ?? (lost && 0);
  const intent: Intent = {
    type: 'release',
    source,
    target: object?.id ?? null,
    object,
    outlastsDrop: true,
    // Any other refusal means that the grip has already ended.
    reportAs: (refusal) => (refusal === 'Unavailable' ? 'release' : null),
  };
  const { wanted } = source;
  source.wanted = source.lost = null;
  if (!object || grip === undefined) return prediction.refuse(intent, 'InvalidTarget');
  source.opened = true;

  const throws = reason === 'Released' && source.valid;
  const asked = reason === 'Released' ? askedThrow(client, source, object, given) : noVelocity();
  const velocity = throws ? { linear: newVec3(asked.linear), angular: newVec3(asked.angular) } : noVelocity();
  const claim = share ? claimWithoutGrip(scene, me, object, share, source.index) : null;
  const isLast = !!share && !isHeld({ claim }) && !object.claim?.others;
  const seat = (isLast && throws && scene.world.findSocket?.(scene, me, object, velocity.linear)) || null;
  clampVelocity(velocity, source.limits);
  const flight =
    isLast && !seat && !hasLimitedGrip(object)
      ? new Flight(client, object, isThrown(object.kind) ? velocity : noVelocity())
      : null;
  if (flight) object.forecast = flight;

  const answer = prediction.submit<string>(
    {
      ...intent,
      overlay: (shown) => overlayRelease(client, shown, source, grip, claim, seat),
      answered(refusal): void {
        if (flight && !refusal) flight.startMs = client.roomMs;
        if (refusal === 'Unavailable') {
          source.wanted ??= wanted;
          source.opened = false;
        }
        if (refusal && refusal !== 'Disconnected' && object.forecast === flight) object.forecast = null;
      },
    },
    { type: 'release', source: source.index, object: object.index, grip, reason, ...asked },
  );
  // The flight, or the other hand's new grip, starts from exactly what is drawn.
  if (object !== lost) renderPoses.redraw(object, !seat);
  return answer;
}

export function offer(client: Client, source: LocalSource, to: string | null | undefined): Promise<Answer<string>> {
  const { scene, me, prediction } = client;
  const object = source.held ?? scene.get(source.wanted?.object);
  const intent = { type: 'offer', source, target: object?.id ?? null, object } as const;
  const number = to === undefined ? ANYONE : to === null ? null : playerNumber(to);
  const known =
    to === undefined || number === null || (number !== me.number && findPlayer(client, number) !== undefined);
  if (!object || (!known && (client.checks || number === ANYONE))) return prediction.refuse(intent, 'InvalidTarget');
  const overlay = (shown: ShownObject): void => {
    const share = shareOf(shown.claim, me.number);
    if (share?.grips[0]) shown.claim = withShare(shown.claim, me.number, { ...share, offer: number });
  };
  return prediction.submit(
    { ...intent, overlay },
    { type: 'offer', source: source.index, object: object.index, to: number },
  );
}

function askedThrow(
  { input }: Client,
  source: LocalSource,
  object: ShownObject,
  given: Velocities | undefined,
): Velocity {
  const finite = (value: Numbers | undefined): Vec3 => newVec3(isFiniteVector(value, 3) ? value : undefined);
  if (given) return { linear: finite(given.linear), angular: finite(given.angular) };
  // The lever arm belongs to a throw. Otherwise the rules are told how the hand itself moved.
  const throws = isThrown(object.kind) && (object.claim?.grips.length ?? 0) <= 1;
  return input.measureThrow(source, throws ? object.position : source.position);
}

function overlayRelease(
  { scene, me }: Client,
  object: ShownObject,
  source: LocalSource,
  number: number,
  after: Claim | null,
  seat: Mount | null,
): void {
  const claim = shareOf(object.claim, me.number);
  if (!claim?.grips.some((grip) => grip.source === source.index && grip.number === number)) return;
  const grips = claim.grips.filter((grip) => grip.source !== source.index);
  const rebased = after && withGripsIn(after, claim);
  const kept = rebased?.grips.length === grips.length ? rebased : { ...claim, grips };
  const linked = claim.parent === null ? null : { ...claim, grips, offer: null };
  object.claim = withShare(object.claim, me.number, grips.length > 0 ? kept : linked);
  if (!seat || isHeld(object) || scene.isWithin(scene.get(seat.object), object)) return;
  object.mount = seat;
  if (seat.player !== null) object.claim = reservation(object, me.number);
}
