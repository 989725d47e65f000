import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Answer } from '../../../../shared/api/reasons.ts';
import { newPlacement, rayToLocal } from '../../../../shared/math/pose.ts';
import { type Attempt, checkGrab, checkInteract, isFreeFor } from '../../../../shared/mechanics/grab/check.ts';
import { claimWithGrip } from '../../../../shared/mechanics/grab/claims.ts';
import { newContact, pointsAt, touches } from '../../../../shared/mechanics/grab/reach.ts';
import { aimAt } from '../../../../shared/mechanics/grab/search.ts';
import { solveGrips } from '../../../../shared/mechanics/grab/solve.ts';
import { shareOf, withShare } from '../../../../shared/scene/shares.ts';
import type { Claim } from '../../../../shared/scene/state.ts';
import { wireTime } from '../../../../shared/wire/downstream.ts';
import type { RequestOf } from '../../../../shared/wire/upstream.ts';
import type { Client } from '../../core.ts';
import type { Intent } from '../../prediction.ts';
import { type LocalSource, type ShownObject, seenTime } from '../../state.ts';
import { Flight } from './flight.ts';
import { findFocus } from './focus.ts';

export function grab(client: Client, source: LocalSource, id: string | undefined): Promise<Answer<string>> {
  const { scene, me, prediction, renderPoses } = client;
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
  source.opened = false;
  if (object && claim && claim.grips.length === 1) {
    // Until the room reports it, the body is as far behind as it has to come.
    const target = newPlacement();
    solveGrips(target, object, claim, me.sources);
    object.lag = vec3.distance(target.position, object.position);
  }
  const answer = prediction.submit<string>(
    {
      ...intent,
      overlay: claim ? (shown) => overlayGrab(shown, claim, source.index) : undefined,
      answered(refusal): void {
        if (refusal && source.wanted?.number === number) source.wanted = null;
      },
    },
    { type: 'grab', ...sighting },
  );
  if (object && claim) renderPoses.redraw(object, object.kind.grab?.mode === 'direct' || claim.grips.length > 1);
  return answer;
}

export function interact(client: Client, source: LocalSource, id: string | undefined): Promise<Answer<string>> {
  const { attempt, intent, sighting } = begin(client, 'interact', source, id);
  const refusal = checkInteract(client.scene, attempt);
  if (refusal && client.checks) return client.prediction.refuse(intent, refusal);
  return client.prediction.submit(intent, { type: 'interact', ...sighting });
}

function overlayGrab(object: ShownObject, claim: Claim, source: number): void {
  const { claim: current, kind } = object;
  // Once it is known that someone else has won, there is no point in showing it in this hand.
  if (!isFreeFor(object, claim.player)) return;
  const share = withGripsIn(claim, shareOf(current, claim.player), source);
  object.claim = withShare(kind.maxHolders > 1 ? current : null, claim.player, share);
  if (!kind.handle) object.mount = null;
}

/** Leaves out the other hand's grip, if that has been refused or ended since `claim` was worked out. */
export function withGripsIn(claim: Claim, current: Claim | undefined, alsoSource?: number): Claim {
  const grips = claim.grips.filter(
    ({ source }) => source === alsoSource || current?.grips.some((grip) => grip.source === source),
  );
  return grips.length === claim.grips.length ? claim : { ...claim, grips };
}

function begin(
  client: Client,
  type: 'grab' | 'interact',
  source: LocalSource,
  id: string | undefined,
): { attempt: Attempt<ShownObject>; intent: Intent; sighting: Omit<RequestOf<'grab'>, 'type'> } {
  const { scene, me, prediction } = client;
  const object = id === undefined ? (source.held ?? inFocus(client, source)) : (scene.byId.get(id) ?? null);
  const aim = object && object !== source.held ? aimAt(scene, me, source, source.aim, object, id === undefined) : null;
  const flight = object?.forecast instanceof Flight ? object.forecast : null;
  return {
    attempt: {
      player: me,
      source,
      object,
      number: prediction.nextNumber(source),
      sinceLastMs: prediction.sinceLastMs(source),
      hasPose: true,
      aim,
      seen: object ? [newPlacement(object)] : [],
      tolerance: 0,
    },
    intent: { type, source, target: id ?? object?.id ?? null, object, cooldown: source },
    sighting: {
      source: source.index,
      object: object?.index ?? null,
      aim: aim && me.frame ? rayToLocal(me.frame, aim) : aim,
      seenMs: flight ? wireTime(flight.timeMs) : seenTime(client, object),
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
    (touches(scene, source, focus, focus, 0, contact) || pointsAt(scene, me, source, aim, focus, focus, 0, contact));
  return stands ? focus : (findFocus(client, source) ?? focus);
}
