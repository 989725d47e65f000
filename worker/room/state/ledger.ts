import type { ReleaseReason } from '../../../shared/api/reasons.ts';
import { standingClaim } from '../../../shared/scene/field-table.ts';
import { shareOf, sharesOf, withShare } from '../../../shared/scene/shares.ts';
import { type Claim, isHeld, reservation } from '../../../shared/scene/state.ts';
import { keepObject } from './keeping.ts';
import type { LiveObject } from './live-object.ts';
import type { LivePlayer, LiveSource } from './live-player.ts';
import type { RoomState } from './room-state.ts';

/** Every object that someone has a claim on. */
export function claimedIn({ players }: Pick<RoomState, 'players'>): LiveObject[] {
  return [...new Set([...players.values()].flatMap(({ claims }) => [...claims]))];
}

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

  /** The same for one player's share, which leaves the others as they are. */
  setShare(object: LiveObject, player: number, share: Claim | null, reason: ReleaseReason = 'Cancelled'): void {
    const { claim } = object;
    const next = withShare(claim, player, share);
    if (!claim || !next || next.player === claim.player) return this.set(object, next, reason);
    // What was reserved for the first holder passes to the next.
    const links = this.#linksUnder(object);
    this.#replace(object, next, reason);
    for (const [child] of links) this.leave(child, claim.player);
    for (const [child, parent] of links) this.link(child, parent);
  }

  /** Ends one player's share, whatever it stands on. */
  leave(object: LiveObject, player: number): void {
    if (!shareOf(object.claim, player)) return;
    if (object.claim?.others) this.setShare(object, player, null);
    else this.end(object, 'Cancelled');
  }

  /** Ends every grip on an object, and leaves any link. */
  release(object: LiveObject, reason: ReleaseReason): void {
    const { claim } = object;
    if (!claim || !isHeld(object)) return;
    this.set(object, claim.parent === null ? null : { ...claim, grips: [], offer: null, others: undefined }, reason);
  }

  /** Every claim ends here, and takes with it the claims that are linked to it. */
  end(object: LiveObject, reason: ReleaseReason): void {
    const { claim } = object;
    if (!claim) return;
    const linked = this.#linkedTo(object);
    this.#replace(object, null, reason);
    for (const child of linked) this.leave(child, claim.player);
  }

  /** Reserves `child` for whoever claims `parent`. */
  link(child: LiveObject, parent: LiveObject): boolean {
    const player = parent.claim?.player;
    if (player === undefined || sharesOf(child.claim).some((share) => share.player !== player)) return false;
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

  owner(share: Claim): LivePlayer {
    return this.#room.players.get(share.player) as LivePlayer;
  }

  /** Changes a claim, telling nobody. */
  write(object: LiveObject, claim: Claim | null): void {
    keepObject(this.#room, object);
    for (const share of sharesOf(object.claim)) {
      const player = this.#keepOwner(share);
      for (const grip of share.grips) (player.sources[grip.source] as LiveSource).held = null;
      if (!shareOf(claim, share.player)) player.claims.delete(object);
    }
    for (const share of sharesOf(claim)) {
      const player = this.#keepOwner(share);
      for (const grip of share.grips) (player.sources[grip.source] as LiveSource).held = object;
      player.claims.add(object);
    }
    object.claim = claim;
  }

  #keepOwner(share: Claim): LivePlayer {
    const player = this.owner(share);
    for (const part of [player.claims, ...player.sources]) this.#room.undo.keep(part);
    return player;
  }

  #linkedTo({ claim, index }: LiveObject): LiveObject[] {
    return claim ? [...this.owner(claim).claims].filter((child) => child.claim?.parent === index) : [];
  }

  /** Each child with its parent, from the top down. */
  #linksUnder(parent: LiveObject): (readonly [LiveObject, LiveObject])[] {
    return this.#linkedTo(parent).flatMap((child) => [[child, parent] as const, ...this.#linksUnder(child)]);
  }

  #replace(object: LiveObject, claim: Claim | null, reason: ReleaseReason): void {
    const before = object.claim;
    this.write(object, claim);
    this.#room.changes.object(object, 'claim');
    for (const mechanic of this.#room.mechanics) mechanic.onClaimChange?.(object, before, reason);
  }
}
