import type { ReleaseReason } from '../../shared/api/reasons.ts';
import { type Claim, reservation, type Use } from '../../shared/scene/state.ts';
import type { LiveObject, LivePlayer, LiveSource, Room } from './state.ts';

/** Hears of a claim's change once the ledger is whole again. `reason` is for whatever ended with it. */
export type ClaimListener = (object: LiveObject, before: Claim | null, reason: ReleaseReason) => void;

/** Who has which object. Nothing else writes a claim, a use, a source's `held` or a player's `claims`. */
export class Ledger {
  readonly #room: Room;
  readonly #listeners: ClaimListener[] = [];

  constructor(room: Room) {
    this.#room = room;
  }

  listen(listener: ClaimListener): void {
    this.#listeners.push(listener);
  }

  /** Starts, changes or, with null, ends a claim. Another player's claim is ended first. */
  set(object: LiveObject, claim: Claim | null, reason: ReleaseReason = 'Cancelled'): void {
    // A use keeps its claim when the last hand or link lets go.
    const next = claim ?? (object.use && reservation(object, object.use.player));
    if (object.claim?.player !== next?.player) this.end(object, reason);
    if (next) this.#replace(object, next, reason);
  }

  /** Starts, changes or ends a use, together with the claim that it stands on or leaves behind. */
  setUse(object: LiveObject, use: Use | null, claim: Claim | null): void {
    object.use = use;
    this.#room.changes.object(object, 'use');
    if (claim !== object.claim) this.set(object, claim);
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

  #replace(object: LiveObject, claim: Claim | null, reason: ReleaseReason): void {
    const before = object.claim;
    const player = this.owner((claim ?? before) as Claim);
    for (const grip of before?.grips ?? []) (player.sources[grip.source] as LiveSource).held = null;
    for (const grip of claim?.grips ?? []) (player.sources[grip.source] as LiveSource).held = object;
    if (claim) player.claims.add(object);
    else player.claims.delete(object);
    object.claim = claim;
    this.#room.changes.object(object, 'claim');
    for (const listener of this.#listeners) listener(object, before, reason);
  }
}
