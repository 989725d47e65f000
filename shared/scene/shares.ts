import type { Claim } from './state.ts';

// Each player who has an object has a share of its claim. Only a kind with `grab.players` has more than one.

/** In the order that they took hold. The first is the claim itself. */
export function sharesOf(claim: Claim | null): Claim[] {
  return claim ? [claim, ...(claim.others ?? [])] : [];
}

export function shareOf(claim: Claim | null | undefined, player: number): Claim | undefined {
  return claim?.player === player ? claim : claim?.others?.find((share) => share.player === player);
}

/** The claim with one player's share added, changed or removed. Beside others, a share lasts only as long as its grips. */
export function withShare(claim: Claim | null, player: number, share: Claim | null): Claim | null {
  const all = sharesOf(claim).map((each) => (each.player === player ? share : each));
  if (!all.includes(share)) all.push(share);
  const [first, ...others] = all.filter((each) => each && (each.grips[0] || all.length < 2)) as Claim[];
  return first ? { ...first, others: others[0] && others } : null;
}

/** Whether all who hold it are idle. It then stays where it is, so that the room can sleep. */
export function isParked(claim: Claim | null): boolean {
  return !!claim?.idle && (claim.others ?? []).every(({ idle }) => idle);
}
