import type { CloseReason } from '../../../shared/api/reasons.ts';
import type { BitReader } from '../../../shared/wire/bits.ts';
import { MAX_DIRECT_SPECTATORS } from '../../../shared/world/limits.ts';
import type { Room } from '../core.ts';
import type { Admission } from '../host/contract.ts';
import { type PlayerRow, StorageError } from '../host/storage-format.ts';
import { logTypes } from '../loading/misfits.ts';
import { START_FAILED, startOnce } from '../loading/opening.ts';
import { createPlayer, isValidName, NAME_RULE, newPlayer } from '../players/creating.ts';
import { connectPlayer, makeRoom, seatsHeld } from '../players/presence.ts';
import { nextSpawn, restorePlace } from '../poses/places.ts';
import { isPass } from '../saving/departed.ts';
import type { Connection } from '../state/connection.ts';
import { linkSpectator, unlink } from '../state/linking.ts';
import type { LivePlayer } from '../state/live-player.ts';
import { closeFinal, closeRetryable } from './closing.ts';
import { accountOfPass, findForward, sendOn } from './forwarding.ts';
import { readHello } from './greeting.ts';

const MAX_ADMINS = 8;
const DIALLED = { from: null, transferData: Object.freeze({}) };

/** Reads a socket's first message, and seats its player or says why not. */
export function admit(room: Room, connection: Connection, reader: BitReader): void {
  const turnAway = (reason: CloseReason, message: string): void => closeFinal(room, connection, reason, message);
  const { world, players, allowances } = room;
  const asked = readHello(reader, {
    worldHash: world.hash,
    spectator: connection.admission?.spectator === true,
    knewWorld: (hash) => room.saver.knewWorld(hash),
  });
  if ('reason' in asked) return turnAway(asked.reason, asked.message);
  connection.viewer.known = asked.known ?? [];
  if (asked.watching) return admitSpectator(room, connection);

  const admission = connection.admission as Admission;
  const { data: ticketData, local = false, address } = admission;
  if (admission.needsPass && !isPass(asked.token))
    return turnAway('Unauthorized', 'this dial has no ticket and no pass');
  const account = admission.account ?? accountOfPass(room, asked.token);
  // A pass keeps the name that the player came with, which a ticket may have given.
  const name = (admission.name ?? (isPass(asked.token) ? '' : asked.name)).normalize('NFC').trim();
  if (!isValidName(name)) return turnAway('InvalidName', NAME_RULE);
  connection.askedName = name;
  const known = findKnown(room, account, asked.token);
  if (known instanceof StorageError) return turnAway('StorageUnreadable', known.message);
  // Most dials need not read a trace: a token that was sent on is no longer known, and an account's row shows that it was.
  const mayBeSent = asked.token === null ? !!known?.journey && !players.has(known.number) : !known;
  const forward = mayBeSent && findForward(room, account, asked.token);
  if (forward) return sendOn(room, connection, forward);
  if (asked.token !== null && !known)
    return turnAway('Unauthorized', 'the resume token is revoked, or is not for this player and room');

  const isNewGuest = !known && account === null;
  const excess = known && !local && allowances.checkReturn(known.spent);
  if (excess) return closeRetryable(room, connection, excess.reason, excess.message);

  const seated = known && players.get(known.number);
  if (seated?.connection) {
    const old = seated.connection;
    unlink(room, old);
    closeFinal(room, old, 'Replaced', 'this player has connected from somewhere else');
  } else if (!seated) {
    const { maxPlayers } = world.limits;
    if (seatsHeld(room) >= maxPlayers) return turnAway('RoomFull', `all ${maxPlayers} seats are taken`);
    // A player who has a seat is never kept from it by others at the same address.
    const crowding = allowances.dialFrom(address, isNewGuest);
    if (crowding) return closeRetryable(room, connection, crowding.reason, crowding.message);
    if (!startOnce(room)) return turnAway('Refused', START_FAILED);
    if (!room.rules.ask('canJoin', { name, account, ticketData, ...DIALLED }))
      return turnAway('Refused', room.rules.refusalMessage ?? "the game's rules do not let this player in");
    room.saver.started = true;
    makeRoom(room);
    room.rules.flush();
  }
  const spawn = known ? null : nextSpawn(room);
  const player = seated ?? (spawn ? newPlayer(room, { account }, spawn) : createPlayer(room, known as PlayerRow));
  if (known && !seated) restorePlace(room, player, known as PlayerRow);
  player.name = name || player.name || `Player ${player.number}`;
  player.local = local;
  connection.admission = address === undefined ? null : { account: null, name: null, data: {}, address };
  allowances.connected(player, address, isNewGuest);
  // Queued first, so that no other rule hears of the player before it.
  if (seated) room.rules.notify('onResume', { player: player.view });
  else room.rules.notify('onJoin', { player: player.view, ticketData, ...DIALLED });
  connectPlayer(room, player, connection, spawn, !seated && asked.token !== null);
  if (known && !seated && room.saver.worldHashes.length > 1) logTypes(room, 'playerData', world.playerData, player);
  room.journal.log('info', seated ? 'resumed' : 'joined', { player: player.view.id, name: player.name, account });
}

function admitSpectator(room: Room, connection: Connection): void {
  if (connection.admission?.admin) {
    const admins = [...room.connections.values()].filter(({ admission, closing }) => admission?.admin && !closing);
    if (admins.length > MAX_ADMINS)
      return closeFinal(room, connection, 'RoomFull', `at most ${MAX_ADMINS} administrators may watch a room`);
  } else if (room.spectators.size >= MAX_DIRECT_SPECTATORS) {
    const message = `a room with no relays serves at most ${MAX_DIRECT_SPECTATORS} spectators`;
    return closeFinal(room, connection, 'RoomFull', message);
  }
  connection.admission = { ...(connection.admission as Admission), data: {} };
  linkSpectator(room, connection);
}

type Known = LivePlayer | PlayerRow;

/** A damaged row is given as its error, since it keeps only its own player out. */
function findKnown(room: Room, account: string | null, token: string | null): Known | StorageError | undefined {
  if (token === null && account === null) return undefined;
  const matches = (known: Known): boolean =>
    known.account === account && (token === null || (known.token !== null && sameSecret(known.token, token)));
  const inMemory = [...room.players.values(), ...room.passersBy.values()].find(matches);
  if (inMemory) return inMemory;
  try {
    const row = room.departed.find(account, token);
    return row && matches(row) ? row : undefined;
  } catch (error) {
    if (error instanceof StorageError) return error;
    throw error;
  }
}

/** Takes as long wherever the two differ. */
function sameSecret(a: string, b: string): boolean {
  let difference = a.length ^ b.length;
  for (let i = 0; i < a.length; i++) difference |= a.charCodeAt(i) ^ b.charCodeAt(i);
  return difference === 0;
}
