import type { ReleaseReason } from '../../../shared/api/reasons.ts';
import { standingClaim } from '../../../shared/scene/field-table.ts';
import { type Claim, isHeld, reservation } from '../../../shared/scene/state.ts';
import { keepObject } from './keeping.ts';
import type { LiveObject } from './live-object.ts';
import type { LivePlayer, LiveSource } from './live-player.ts';
import type { RoomState } from './room-state.ts';

/** Who has which object. Nothing else writes a claim, a source's `held` or a player's `claims`. */
export class Ledger {
  readonly #room: RoomState;

  constructor(room: RoomState) {
    this.#room = room;
  }

  /** Starts, changes or, with null, ends a claim. Another player's claim is ended first. */
  set(object: LiveObject, claim: Claim | null, reason: ReleaseReason = 'Cancelled'): void {
    const next = claim ?? standingClaim(object);
    if (object.claim?.player !== next?.player) this.end(object, reason);
    if (next) this.#replace(object, next, reason);
  }

  /** Ends every grip on an object, and leaves any link. */
  release(object: LiveObject, reason: ReleaseReason): void {
    const { claim } = object;
    if (!claim || !isHeld(object)) return;
    this.set(object, claim.parent === null ? null : { ...claim, grips: [], offer: null }, reason);
  }

  /** Every claim ends here, and takes with it the claims that are linked to it. */
  end(object: LiveObject, reason: ReleaseReason): void {
    if (!object.claim) return;
    const linked = [...this.owner(object.claim).claims].filter((child) => child.claim?.parent === object.index);
    this.#replace(object, null, reason);
    for (const child of linked) this.end(child, 'Cancelled');
  }

  /** Reserves `child` for whoever claims `parent`. */
  link(child: LiveObject, parent: LiveObject): boolean {
    const player = parent.claim?.player;
    if (player === undefined || (child.claim && child.claim.player !== player)) return false;
    for (let above: LiveObject | null = parent; above; above = this.#room.scene.get(above.claim?.parent)) {
      if (above === child) return false;
    }
    this.set(child, { ...(child.claim ?? reservation(child, player)), parent: parent.index });
    return true;
  }

  unlink(child: LiveObject): void {
    const { claim } = child;
    if (!claim || claim.parent === null) return;
    const stands = claim.grips.length > 0 || child.mount?.player === claim.player;
    this.set(child, stands ? { ...claim, parent: null } : null);
  }

  owner(claim: Claim): LivePlayer {
    return this.#room.players.get(claim.player) as LivePlayer;
  }

  /** Changes a claim, telling nobody. */
  write(object: LiveObject, claim: Claim | null): void {
    const before = object.claim;
    const player = this.owner((claim ?? before) as Claim);
    keepObject(this.#room, object);
    for (const part of [player.claims, ...player.sources]) this.#room.undo.keep(part);
    for (const grip of before?.grips ?? []) (player.sources[grip.source] as LiveSource).held = null;
    for (const grip of claim?.grips ?? []) (player.sources[grip.source] as LiveSource).held = object;
    if (claim) player.claims.add(object);
    else player.claims.delete(object);
    object.claim = claim;
  }

  #replace(object: LiveObject, claim: Claim | null, reason: ReleaseReason): void {
    const before = object.claim;
    this.write(object, claim);
    this.#room.changes.object(object, 'claim');
    for (const mechanic of this.#room.mechanics) mechanic.onClaimChange?.(object, before, reason);
  }
}
