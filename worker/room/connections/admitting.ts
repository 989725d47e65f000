import type { CloseReason } from '../../../shared/api/reasons.ts';
import { type BitReader, MalformedError } from '../../../shared/wire/bits.ts';
import { greeting, HELLO_MARK, hello, PROTOCOL_VERSION } from '../../../shared/wire/upstream.ts';
import type { Room } from '../core.ts';
import type { Admission } from '../host.ts';
import { startOnce } from '../opening.ts';
import { createPlayer, isValidName, NAME_RULE, newPlayer, nextSpawn } from '../players/creating.ts';
import type { LivePlayer } from '../players/live-player.ts';
import { connectPlayer, makeRoom, seatsHeld } from '../players/presence.ts';
import { type PlayerRow, StorageError } from '../saving/format.ts';
import { closeFinal, closeRetryable } from './closing.ts';
import type { Connection } from './connection.ts';
import { unlink } from './linking.ts';

/** Reads a socket's first message, and seats its player or says why not. */
export function admit(room: Room, connection: Connection, reader: BitReader): void {
  const turnAway = (reason: CloseReason, message: string): void => closeFinal(room, connection, reason, message);
  const { mark, version } = greeting.read(reader);
  if (mark !== HELLO_MARK) throw new MalformedError('the first message is not a hello');
  if (version !== PROTOCOL_VERSION) {
    const reason = version < PROTOCOL_VERSION ? 'ClientOutOfDate' : 'ServerOutOfDate';
    return turnAway(reason, `the client speaks protocol ${version} and the server ${PROTOCOL_VERSION}`);
  }
  const asked = hello.read(reader);
  reader.finish();
  const { world, players, allowances } = room;
  if (asked.worldHash !== world.hash) {
    return room.saver.knewWorld(asked.worldHash)
      ? turnAway('ClientOutOfDate', "the client has an earlier world than the server's; reload it")
      : turnAway('WorldMismatch', "the client's world is new to the server; deploy it, or reload the client");
  }

  const { account, data: ticketData, name: givenName, local = false, address } = connection.admission as Admission;
  const name = (givenName ?? asked.name).normalize('NFC').trim();
  if (!isValidName(name)) return turnAway('InvalidName', NAME_RULE);
  const known = findKnown(room, account, asked.token);
  if (known instanceof StorageError) return turnAway('StorageUnreadable', known.message);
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
    startOnce(room);
    if (!room.rules.ask('canJoin', { name, account, ticketData }))
      return turnAway('Refused', "the game's rules do not let this player in");
    room.saver.started = true;
    makeRoom(room);
  }
  const spawn = known ? null : nextSpawn(room);
  const player = seated ?? (spawn ? newPlayer(room, { account }, spawn) : createPlayer(room, known as PlayerRow));
  player.name = name || player.name || `Player ${player.number}`;
  player.local = local;
  connection.admission = address === undefined ? null : { account: null, name: null, data: {}, address };
  allowances.connected(player, address, isNewGuest);
  connection.viewer.known = asked.known ?? [];
  connectPlayer(room, player, connection, spawn);
  room.journal.log('info', seated ? 'resumed' : 'joined', { player: player.view.id, name: player.name, account });
  if (seated) room.rules.notify('onResume', { player: player.view });
  else room.rules.notify('onJoin', { player: player.view, ticketData });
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
