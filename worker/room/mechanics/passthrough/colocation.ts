import type { Notices } from '../../../../shared/mechanic.ts';
import type { RealRoom } from '../../../../shared/mechanics/passthrough/schema.ts';
import type { Parts } from '../../core.ts';
import type { LivePlayer } from '../../state/live-player.ts';

export type ColocationParts = Parts<'players' | 'changes' | 'setPlayerField' | 'stayAwake'>;

type Shared = NonNullable<RealRoom['shared']>;

/** How much two players' measures of one pair of points may differ. */
const SPAN_TOLERANCE = 0.04;

/** Takes a player's word for their physical room, and tells those whom it concerns. Nobody is told an id or a code. */
export function locate(room: ColocationParts, player: LivePlayer, { number, realRoom }: Notices['passthrough']): void {
  const shared = realRoom?.shared ? agreeOrigin(room, realRoom.shared) : null;
  room.setPlayerField(player, 'whereabouts', { number, realRoom: realRoom && { ...realRoom, shared } });
  room.setPlayerField(player, 'inPassthrough', realRoom !== null);
  const before = player.neighbours;
  const neighbours = [...room.players.values()]
    .filter((other) => areTogether(player, other))
    .map((other) => other.number);
  room.setPlayerField(player, 'neighbours', neighbours);
  for (const each of new Set([...before, ...neighbours])) {
    const other = room.players.get(each);
    if (!other) continue;
    const rest = other.neighbours.filter((neighbour) => neighbour !== player.number);
    room.setPlayerField(other, 'neighbours', neighbours.includes(each) ? [...rest, player.number] : rest);
    tell(room, other);
  }
  tell(room, player);
  // Voices are then chosen by a tick, so that a page cannot decide how often.
  room.stayAwake();
}

/** The players who are in a shared space already keep its origin, unless the newcomer has the better claim. */
function agreeOrigin(room: ColocationParts, offered: Shared): Shared {
  const members = [...room.players.values()].filter((player) => sharedOf(player)?.id === offered.id);
  const held = members[0] && sharedOf(members[0]);
  if (held && !offered.isNew && (held.origin.aligned || !offered.origin.aligned)) return held;
  for (const member of members) {
    const { number, realRoom } = member.whereabouts;
    room.setPlayerField(member, 'whereabouts', { number, realRoom: { ...(realRoom as RealRoom), shared: offered } });
  }
  return offered;
}

function sharedOf({ whereabouts }: LivePlayer): Shared | null {
  return whereabouts.realRoom?.shared ?? null;
}

function areTogether(one: LivePlayer, other: LivePlayer): boolean {
  const a = one.whereabouts.realRoom;
  const b = other.whereabouts.realRoom;
  if (!a || !b || one === other) return false;
  if (a.shared && a.shared.id === b.shared?.id) return true;
  if (a.code !== null || b.code !== null) return a.code === b.code;
  // Many homes have tables of one length, so a span counts only within one network.
  const isOneNetwork = one.connection?.admission?.address === other.connection?.admission?.address;
  return isOneNetwork && a.span !== null && b.span !== null && Math.abs(a.span - b.span) <= SPAN_TOLERANCE;
}

/** A neighbour who is no longer lined up is still heard through the air, but has to be drawn. */
function tell(room: ColocationParts, player: LivePlayer): void {
  const isInPlace = (each: LivePlayer | undefined): boolean => each?.whereabouts.realRoom?.displaced === false;
  room.changes.sendTo(player, {
    type: 'colocated',
    number: player.whereabouts.number,
    players: isInPlace(player) ? player.neighbours.filter((number) => isInPlace(room.players.get(number))) : [],
    origin: sharedOf(player)?.origin ?? null,
  });
}
