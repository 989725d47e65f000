import * as vec3 from 'gl-matrix/esm/vec3.js';
import { cancelledAs, type Refusal, type ReleaseReason } from '../../../../shared/api/reasons.ts';
import type { RuleEvents } from '../../../../shared/api/rules.ts';
import { type Pose, pointToRoom, type Ray, ROOM_FRAME } from '../../../../shared/math/pose.ts';
import { newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { type Attempt, checkGrab, checkInteract, type Reached } from '../../../../shared/mechanics/grab/check.ts';
import { claimWithGrip } from '../../../../shared/mechanics/grab/claims.ts';
import { REACH_TOLERANCE } from '../../../../shared/mechanics/grab/reach.ts';
import { shareOf, sharesOf } from '../../../../shared/scene/shares.ts';
import { ANYONE, type Claim, hasLimitedGrip, isHeld, isOfferedTo } from '../../../../shared/scene/state.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import type { RequestContext, RequestHandler, ServerMechanic } from '../../state/mechanic.ts';
import type { Handles } from '../handles/handles.ts';
import { grazes } from './grazing.ts';
import type { Grips } from './grips.ts';
import { originOf } from './origins.ts';
import type { AbsentGrip, GrabParts, Transit } from './parts.ts';
import { isShielded } from './shielding.ts';

interface Act {
  readonly source: LiveSource;
  readonly object: LiveObject;
}

interface LettingGo {
  readonly source: LiveSource;
  readonly object: LiveObject | undefined;
  readonly absent: AbsentGrip | null;
  readonly reason: ReleaseReason;
}

export function grabRequests(
  room: GrabParts,
  grips: Pick<Grips, 'letGo' | 'origins'>,
  handles: Handles,
  transit: Transit,
): ServerMechanic['requests'] {
  const grab: RequestHandler<'grab', Act & Reached> = {
    check(context): Refusal | (Act & Reached) {
      const attempt = attemptOf(room, context);
      if (typeof attempt === 'string') return attempt;
      // Hands are kept free for what a failed transfer puts back, and a grip that waits for its player only looks idle.
      if (room.leaving.has(context.player.number)) return 'Unavailable';
      const waits = (share: Claim): boolean => room.ledger.owner(share).awaited.length > 0;
      if (
        sharesOf(attempt.object?.claim ?? null).some((share) => share.player !== context.player.number && waits(share))
      )
        return 'Claimed';
      const reached = checkGrab(room.scene, attempt);
      return typeof reached === 'string' ? reached : { ...reached, ...(attempt as Attempt & Act) };
    },
    allowed({ player, request }, act): boolean {
      // The rules hear first of what it did before the catch.
      room.provisional.confirm(act.object, room.lag.timeSeen(player, act.object, request));
      room.rules.flush();
      return room.rules.ask('canGrab', handEvent(room, player, act));
    },
    isAtomic: true,
    apply(context, plan): undefined {
      const { player, number } = context;
      const { source, object } = plan;
      accept(room, context, source);
      room.undo.keepEntry(grips.origins, object);
      if (!isHeld(object)) grips.origins.set(object, originOf(room, object));
      if (!object.kind.handle) room.mounts.detach(object);
      // A physics grip would pull it back through whatever it has flown on into.
      if (room.provisional.isHeld(object) && object.kind.pullForce > 0 && !hasLimitedGrip(object))
        room.motion.put(object, plan.at);
      room.provisional.undo(object);
      const shares = sharesOf(object.claim);
      const isFull = shares.length >= object.kind.maxHolders && !shareOf(object.claim, player.number);
      const giver = isFull && shares.find((share) => isOfferedTo(share, player.number));
      const share = claimWithGrip(room.scene, player, source, number, object, plan);
      if (object.kind.maxHolders === 1) return void room.ledger.set(object, share, 'Passed');
      if (giver) room.ledger.setShare(object, giver.player, null, 'Passed');
      room.ledger.setShare(object, player.number, share);
    },
  };

  const interact: RequestHandler<'interact', Act> = {
    check(context): Refusal | Act {
      const attempt = attemptOf(room, context);
      return typeof attempt === 'string' ? attempt : (checkInteract(room.scene, attempt) ?? (attempt as Attempt & Act));
    },
    allowed: ({ player }, act) => room.rules.ask('canInteract', interactEvent(room, player, act)),
    isAtomic: true,
    apply(context, act): undefined {
      const { player } = context;
      accept(room, context, act.source);
      room.changes.event({ type: 'interacted', object: act.object.index, player: player.number });
      room.rules.notify('onInteract', interactEvent(room, player, act));
      if (act.object.kind.handle?.type === 'button') handles.buttons.tap(act.object, player);
    },
  };

  const release: RequestHandler<'release', LettingGo> = {
    // A page cannot tell what was destroyed in its hand from what is in a transfer, and lets go of both.
    quiet: (object) => !room.scene.get(object),
    check({ player, request, packet }): Refusal | LettingGo {
      const source = player.sources[request.source];
      if (!source) return 'InvalidTarget';
      const absent = source.held ? null : transit.gripOf(player, source.index);
      const object = source.held ?? absent?.object;
      const grip = shareOf(source.held?.claim, player.number)?.grips.find((each) => each.source === source.index);
      // A transfer may have put it back while this request was on its way.
      const quoted = grip?.number === 0 || (grip?.number === request.grip && object?.index === request.object);
      if (!absent && !quoted) return 'InvalidTarget';
      if (request.reason !== 'Released') return { source, object, absent, reason: cancelledAs(request.reason) };
      return { source, object, absent, reason: source.valid && packet !== 'invalid' ? 'Released' : 'TrackingLost' };
    },
    allowed: ({ player }, { source, object, reason }) =>
      reason !== 'Released' || !object || room.rules.ask('canRelease', handEvent(room, player, { source, object })),
    apply({ player, request, packet }, { source, reason, absent }): undefined {
      if (absent) return void absent.end();
      // A stale packet's throw was measured somewhere that the player no longer is.
      const throws = reason === 'Released' && packet === 'taken';
      grips.letGo(
        player,
        source,
        reason,
        throws ? { linear: newVec3(request.linear), angular: newVec3(request.angular) } : undefined,
      );
    },
  };

  const offer: RequestHandler<'offer', Act> = {
    check({ player, request }): Refusal | Act {
      const source = player.sources[request.source];
      const object = source?.held;
      const { to } = request;
      const known = to === null || to === ANYONE || (to !== player.number && room.players.has(to));
      return source && object?.index === request.object && known ? { source, object } : 'InvalidTarget';
    },
    apply({ player: { number }, request }, { object }): undefined {
      room.ledger.setShare(object, number, { ...(shareOf(object.claim, number) as Claim), offer: request.to });
    },
  };

  return { grab, interact, release, offer };
}

function attemptOf(
  room: GrabParts,
  { player, number, request, packet }: RequestContext<'grab'> | RequestContext<'interact'>,
): Attempt<LiveObject> | Refusal {
  const source = player.sources[request.source];
  const object = room.scene.get(request.object);
  if (!source) return object ? 'InvalidPose' : 'InvalidTarget';
  return {
    player,
    source,
    object,
    number,
    sinceLastMs: player.stamps.nowMs - source.lastRequestMs,
    hasPose: packet === 'taken',
    aim: request.aim && aimIn(player.frame ?? ROOM_FRAME, request.aim),
    seen: object ? room.lag.placesSeen(player, object, request) : [],
    tolerance: REACH_TOLERANCE,
    grazes,
    isShielded: (reached) => !!object && isShielded(room, player.head.position, source.position, object, reached),
  };
}

function aimIn(frame: Pose, { origin, direction }: Ray): Ray | null {
  if (vec3.length(direction) < 0.5) return null;
  const unit = vec3.normalize(newVec3(), direction) as Vec3;
  return {
    origin: pointToRoom(newVec3(), frame, origin),
    direction: vec3.transformQuat(unit, unit, frame.rotation) as Vec3,
  };
}

function accept(
  room: GrabParts,
  { player, number }: RequestContext<'grab'> | RequestContext<'interact'>,
  source: LiveSource,
): void {
  source.lastNumber = number;
  room.undo.keep(source);
  source.lastRequestMs = player.stamps.nowMs;
}

export function handEvent(room: GrabParts, player: LivePlayer, { source, object }: Act): RuleEvents['onGrab'] {
  return { object: object.view, player: player.view, source: room.world.sources[source.index] as string };
}

function interactEvent(room: GrabParts, player: LivePlayer, act: Act): RuleEvents['onInteract'] {
  return { ...handEvent(room, player, act), held: act.source.held === act.object };
}
