import type { BitReader } from '../../../shared/wire/bits.ts';
import { newPacket } from '../../../shared/wire/packets.ts';
import { hasPacket, readFromSpectator, upstream } from '../../../shared/wire/upstream.ts';
import type { Data } from '../../../shared/world/json.ts';
import { readPayload } from '../../../shared/world/messages.ts';
import type { Room } from '../core.ts';
import { takePacket } from '../poses/packets.ts';
import { handleRequest } from '../requests.ts';
import type { Connection } from '../state/connection.ts';
import type { LivePlayer } from '../state/live-player.ts';
import { admit } from './admitting.ts';
import { closeFinal } from './closing.ts';

const packet = newPacket();

export function receive(room: Room, connection: Connection, message: Uint8Array | string): void {
  room.journal.count('messagesIn');
  room.journal.count('bytesIn', message.length);
  connection.bytesIn += message.length;
  const ending = connection.receive(message, room.nowMs, room.world.limits.maxMessagesPerSecond, (reader) => {
    if (connection.player) dispatch(room, connection, connection.player, reader);
    else if (room.viewers.has(connection.viewer)) dispatchSpectator(room, connection, reader);
    else admit(room, connection, reader);
  });
  if (ending) closeFinal(room, connection, ending.reason, ending.message);
}

export function isPoseAlone(message: Uint8Array | string): boolean {
  return typeof message !== 'string' && ((message[0] as number) & 1) === 0;
}

function dispatch(room: Room, connection: Connection, player: LivePlayer, reader: BitReader): void {
  if (reader.readFlag()) return dispatchMessage(room, connection, player, reader);
  // Nearly all are poses alone. Apart from the other messages and their many shapes, this path stays compiled.
  connection.decoder.read(reader, packet);
  reader.finish();
  takePacket(room, player, packet);
}

function dispatchMessage(room: Room, connection: Connection, player: LivePlayer, reader: BitReader): void {
  const message = upstream.read(reader);
  if (hasPacket(message)) connection.decoder.read(reader, packet);
  reader.finish();
  const sighting = 'sighting' in message ? message.sighting : undefined;
  if (sighting) room.lag.claim(player, sighting);
  switch (message.type) {
    case 'request':
      handleRequest(room, player, message.number, message.request, packet);
      return;
    case 'message':
      if (message.withPacket) takePacket(room, player, packet);
      return deliver(room, player, readPayload(room.world.toServer, message));
    case 'ack':
      connection.viewer.backlog.acknowledged(message.ack, room.nowMs);
      if (message.withPacket) takePacket(room, player, packet);
      return;
    case 'sighted':
      if (message.withPacket) takePacket(room, player, packet);
      return;
    case 'echo':
      return connection.takeEcho(room.nowMs) ? undefined : room.lag.takeEcho(player);
    case 'keepGrips':
      player.keepsGrips = true;
      return;
    case 'leave':
      return closeFinal(room, connection, 'Left', 'the player left');
    default:
      for (const { notices } of room.mechanics) notices?.[message.type]?.(player, message as never);
  }
}

function dispatchSpectator(room: Room, connection: Connection, reader: BitReader): void {
  const ack = readFromSpectator(reader);
  if (ack) connection.viewer.backlog.acknowledged(ack, room.nowMs);
  else closeFinal(room, connection, 'Left', 'the spectator left');
}

function deliver(room: Room, player: LivePlayer, sent: { type: string; payload: Data }): void {
  // Their data has gone ahead, so nothing that they do here may count any more.
  if (room.leaving.get(player.number) === 'committed') return;
  const message = room.rules.validate(sent, player.view);
  if (!message) return;
  player.activeMs = room.nowMs;
  if (room.rules.has('onTick')) room.stayAwake();
  room.rules.deliver(message.type, { player: player.view, payload: message.payload });
}
