import { vec3 } from 'gl-matrix';
import type { Answer } from '../../../shared/api/reasons.ts';
import { type Attempt, checkGrab, checkInteract } from '../../../shared/grab/check.ts';
import { claimWithGrip } from '../../../shared/grab/claims.ts';
import { newContact, pointsAt, touches } from '../../../shared/grab/reach.ts';
import { solveGrips } from '../../../shared/grab/solve.ts';
import { nearestOnCollider } from '../../../shared/math/collider.ts';
import { newPlacement, pointToRoom, type Ray } from '../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { ANYONE, type Claim } from '../../../shared/scene/state.ts';
import { FRAME_TIME_SPAN } from '../../../shared/wire/downstream.ts';
import type { RequestOf } from '../../../shared/wire/upstream.ts';
import type { Intent } from '../prediction.ts';
import type { Client, LocalSource, ShownObject } from '../state.ts';
import { findFocus } from './focus.ts';

export function grab(client: Client, source: LocalSource, id: string | undefined): Promise<Answer<string>> {
  const { scene, me, prediction, picture } = client;
  const { attempt, intent, sighting } = begin(client, 'grab', source, id);
  const { object, number } = attempt;
  const checked = checkGrab(scene, attempt);
  const reached = prediction.awaits(source, 'grab') && checked !== 'Cooldown' && object ? 'HandBusy' : checked;
  if (typeof reached === 'string' && client.checks) return prediction.refuse(intent, reached);

  const claim =
    object?.kind.grab?.predict && typeof reached !== 'string'
      ? claimWithGrip(scene, me, source, number, object, reached)
      : null;
  if (object && !source.held) source.wanted = { object: object.index, number };
  if (object && claim && claim.grips.length === 1) {
    // Until the room reports it, the body is as far behind as it has to come.
    const target = newPlacement();
    solveGrips(target, object, claim, me.sources);
    object.lag = vec3.distance(target.position, object.position);
  }
  const restoreCooldown = startCooldown(client, source);
  const answer = prediction.submit<string>(
    {
      ...intent,
      overlay: claim ? (shown) => overlayGrab(shown, claim, source.index) : undefined,
      answered(refusal): void {
        if (!refusal) return;
        restoreCooldown();
        if (source.wanted?.number === number) source.wanted = null;
      },
    },
    { type: 'grab', ...sighting },
  );
  if (object && claim) picture.redraw(object, object.kind.grab?.mode === 'direct' || claim.grips.length > 1);
  return answer;
}

export function interact(client: Client, source: LocalSource, id: string | undefined): Promise<Answer<string>> {
  const { attempt, intent, sighting } = begin(client, 'interact', source, id);
  const refusal = checkInteract(client.scene, attempt);
  if (refusal && client.checks) return client.prediction.refuse(intent, refusal);
  const restoreCooldown = startCooldown(client, source);
  return client.prediction.submit(
    { ...intent, answered: (refused) => refused && restoreCooldown() },
    { type: 'interact', ...sighting },
  );
}

function overlayGrab(object: ShownObject, claim: Claim, source: number): void {
  const current = object.claim;
  const own = current?.player === claim.player;
  // Once it is known that someone else has won, there is no point in showing it in this hand.
  if (current && !own && current.offer !== ANYONE && current.offer !== claim.player) return;
  object.claim = withGripsIn(claim, own ? current : null, source);
  if (!object.kind.handle) object.mount = null;
}

/** Leaves out the other hand's grip, if that has been refused or ended since `claim` was worked out. */
export function withGripsIn(claim: Claim, current: Claim | null, alsoSource?: number): Claim {
  const grips = claim.grips.filter(
    ({ source }) => source === alsoSource || current?.grips.some((grip) => grip.source === source),
  );
  return grips.length === claim.grips.length ? claim : { ...claim, grips };
}

/** Returns a function that takes it back, since only accepted requests count. */
function startCooldown({ nowMs }: Client, source: LocalSource): () => void {
  const before = source.lastRequestMs;
  source.lastRequestMs = Math.round(nowMs);
  return () => {
    if (source.lastRequestMs === Math.round(nowMs)) source.lastRequestMs = before;
  };
}

function begin(
  client: Client,
  type: 'grab' | 'interact',
  source: LocalSource,
  id: string | undefined,
): { attempt: Attempt<ShownObject>; intent: Intent; sighting: Omit<RequestOf<'grab'>, 'type'> } {
  const { scene, me, prediction, playout, roomMs } = client;
  const object = id === undefined ? (source.held ?? inFocus(client, source)) : (scene.byId.get(id) ?? null);
  const aim = object && object !== source.held ? aimAt(client, source, object, id === undefined) : null;
  const flight = object?.flight;
  return {
    attempt: {
      player: me,
      source,
      object,
      number: prediction.nextNumber(source),
      stampMs: Math.round(client.nowMs),
      hasPose: true,
      aim,
      seen: object ? [newPlacement(object)] : [],
      tolerance: 0,
    },
    intent: { type, source, target: id ?? object?.id ?? null, object },
    sighting: {
      source: source.index,
      object: object?.index ?? null,
      aim,
      seenMs:
        Math.round(flight ? flight.timeMs : Math.min(playout.timeMs, roomMs + 1000) + FRAME_TIME_SPAN) %
        FRAME_TIME_SPAN,
      sinceRelease: !!flight,
    },
  };
}

/** What is highlighted wins while it is still in reach. Otherwise the search is made afresh. */
function inFocus(client: Client, source: LocalSource): ShownObject | null {
  const { scene, me } = client;
  const { focus, aim } = source;
  const contact = newContact();
  const stands =
    focus &&
    (touches(scene, me, source, focus, focus, 0, contact) ||
      pointsAt(scene, me, source, aim, focus, focus, 0, contact));
  return stands ? focus : (findFocus(client, source) ?? focus);
}

/** Null if it is within touch. Otherwise the hand's own ray or, for a named object, one that is aimed at it. */
function aimAt({ scene, me }: Client, source: LocalSource, object: ShownObject, ownRayOnly: boolean): Ray | null {
  const contact = newContact();
  if (touches(scene, me, source, object, object, 0, contact)) return null;
  const own = { origin: newVec3(source.aim.origin), direction: newVec3(source.aim.direction) };
  if (ownRayOnly) return own;
  const towards = (point: ReadonlyVec3): Ray => ({
    origin: newVec3(source.position),
    direction: vec3.normalize(newVec3(), vec3.subtract(newVec3(), point, source.position)) as Vec3,
  });
  const middle = pointToRoom(newVec3(), object, object.collider.core, object.scale);
  const nearest = newVec3(middle);
  nearestOnCollider(object.collider, object, source.position, Infinity, nearest);
  // A handle is taken by its near edge, because one taken at its axis cannot be turned.
  const edge = vec3.lerp(nearest, nearest, middle, 0.02) as Vec3;
  const aimed = object.kind.handle ? [towards(edge), towards(middle)] : [towards(middle), towards(edge)];
  return (
    [own, ...aimed].find((ray) => pointsAt(scene, me, source, ray, object, object, 0, contact)) ?? (aimed[0] as Ray)
  );
}
