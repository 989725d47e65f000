import { type BitReader, MalformedError } from '../../../shared/wire/bits.ts';
import { greeting, HELLO_MARK, hello, PROTOCOL_VERSION } from '../../../shared/wire/upstream.ts';
import { MAX_NAME_LENGTH } from '../../../shared/world/limits.ts';
import type { Spot } from '../../../shared/world/places.ts';
import type { Admission } from '../host.ts';
import { connectPlayer, createPlayer, newPlayer, nextSpawn, seatsTaken } from '../players.ts';
import type { PlayerRow } from '../saving/format.ts';
import type { LivePlayer, Room } from '../state.ts';
import { refuse, release } from './closing.ts';
import type { Connection } from './connection.ts';

/** Reads a socket's first message, and seats its player or says why not. `prepare` runs `onStart` if need be. */
export function admit(room: Room, connection: Connection, reader: BitReader, prepare: () => void): void {
  const { world, players } = room;
  const { mark, version } = greeting.read(reader);
  if (mark !== HELLO_MARK) throw new MalformedError('the first message is not a hello');
  if (version !== PROTOCOL_VERSION) {
    const reason = version < PROTOCOL_VERSION ? 'ClientOutOfDate' : 'ServerOutOfDate';
    return refuse(room, connection, reason, `the client speaks protocol ${version} and the server ${PROTOCOL_VERSION}`);
  }
  const asked = hello.read(reader);
  reader.finish();
  if (asked.worldHash !== world.hash) {
    return room.saver.knewWorld(asked.worldHash)
      ? refuse(room, connection, 'ClientOutOfDate', "the client has an earlier world than the server's; reload it")
      : refuse(
          room,
          connection,
          'WorldMismatch',
          "the client's world is new to the server; deploy it, or reload the client",
        );
  }

  const { account, data: ticketData, name: givenName, local = false } = connection.admission as Admission;
  const name = (givenName ?? asked.name).normalize('NFC').trim();
  if ([...name].length > MAX_NAME_LENGTH || /\p{Cc}/u.test(name)) {
    return refuse(
      room,
      connection,
      'InvalidName',
      `a name has at most ${MAX_NAME_LENGTH} characters and no control codes`,
    );
  }
  const known = findKnown(room, account, asked.token);
  if (asked.token !== null && !known) {
    return refuse(room, connection, 'Unauthorized', 'the resume token is revoked, or is not for this player and room');
  }

  let player = known && players.get(known.number);
  const joins = !player;
  let spawn: Spot | null = null;
  if (!player) {
    if (seatsTaken(room) >= world.limits.maxPlayers) {
      return refuse(room, connection, 'RoomFull', `all ${world.limits.maxPlayers} seats are taken`);
    }
    prepare();
    if (!room.rules.ask('canJoin', { name, account, ticketData })) {
      return refuse(room, connection, 'Refused', "the game's rules do not let this player in");
    }
    room.saver.started = true;
    spawn = known ? null : nextSpawn(room);
    player = spawn ? newPlayer(room, { account }, spawn) : createPlayer(room, known as PlayerRow);
  } else if (player.connection) {
    const old = player.connection;
    release(old);
    refuse(room, old, 'Replaced', 'this player has connected from somewhere else');
  }
  if (name || joins) player.name = name || player.name || `Player ${player.number}`;
  connection.admission = null;
  player.local = local;
  connectPlayer(room, player, connection, spawn);
  room.journal.log('info', joins ? 'joined' : 'resumed', { player: player.view.id, name: player.name, account });
  if (joins) room.rules.tell('onJoin', { player: player.view, ticketData });
  else room.rules.tell('onResume', { player: player.view });
}

function findKnown(room: Room, account: string | null, token: string | null): LivePlayer | PlayerRow | undefined {
  if (token === null && account === null) return undefined;
  return [...room.players.values(), ...room.absent.values()].find(
    (known) =>
      known.account === account && (token === null || (known.token !== null && sameSecret(known.token, token))),
  );
}

/** Takes as long wherever the two differ. */
function sameSecret(a: string, b: string): boolean {
  let difference = a.length ^ b.length;
  for (let i = 0; i < a.length; i++) difference |= a.charCodeAt(i) ^ b.charCodeAt(i);
  return difference === 0;
}
