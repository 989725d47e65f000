import { BitReader, MalformedError } from '../../../shared/wire/bits.ts';
import { newPacket } from '../../../shared/wire/packets.ts';
import { hasPacket, readFromSpectator, upstream } from '../../../shared/wire/upstream.ts';
import type { Data } from '../../../shared/world/json.ts';
import { BURST_SECONDS, MAX_MESSAGE_BYTES } from '../../../shared/world/limits.ts';
import { readPayload } from '../../../shared/world/messages.ts';
import type { Room } from '../core.ts';
import { takePacket } from '../poses/packets.ts';
import { handleRequest } from '../requests.ts';
import type { Connection } from '../state/connection.ts';
import type { LivePlayer } from '../state/live-player.ts';
import { admit } from './admitting.ts';
import { closeFinal } from './closing.ts';
import { takeEcho } from './round-trip.ts';

/** A longer gap in the room's own time is a jump of its clock, and nothing has been held back for that long. */
const MAX_ROOM_STALL_SECONDS = 60;

const packet = newPacket();

/** What piles up while the room itself stands still is not the client's flood. */
export function allowForStall(room: Room, connection: Connection, stallMs: number): void {
  const { maxMessagesPerSecond } = room.world.limits;
  const allowed = connection.recentMessages - (stallMs / 1000) * maxMessagesPerSecond;
  connection.recentMessages = Math.max(allowed, -MAX_ROOM_STALL_SECONDS * maxMessagesPerSecond);
}

/** Handles one message. Whatever is wrong with it harms only its own connection. */
export function receive(room: Room, connection: Connection, message: Uint8Array | string): void {
  const { maxMessagesPerSecond } = room.world.limits;
  const drained = (Math.max(0, room.nowMs - connection.heardMs) / 1000) * maxMessagesPerSecond;
  const { recentMessages } = connection;
  connection.recentMessages = Math.max(Math.min(0, recentMessages), recentMessages - drained) + 1;
  connection.heardMs = room.nowMs;
  room.journal.count('messagesIn');
  room.journal.count('bytesIn', message.length);
  if (connection.recentMessages > maxMessagesPerSecond * BURST_SECONDS) {
    return closeFinal(room, connection, 'TooManyMessages', `the limit is ${maxMessagesPerSecond} a second`);
  }
  if (message.length > MAX_MESSAGE_BYTES) {
    return closeFinal(
      room,
      connection,
      'MessageTooLarge',
      `${message.length} bytes, and the limit is ${MAX_MESSAGE_BYTES}`,
    );
  }
  try {
    if (typeof message === 'string') throw new MalformedError('messages are binary');
    const reader = new BitReader(message);
    if (connection.player) dispatch(room, connection, connection.player, reader);
    else if (room.spectators.has(connection)) dispatchSpectator(room, connection, reader);
    else admit(room, connection, reader);
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    closeFinal(room, connection, 'Malformed', error.message);
  }
}

export function isPoseAlone(message: Uint8Array | string): boolean {
  return typeof message !== 'string' && ((message[0] as number) & 1) === 0;
}

function dispatch(room: Room, connection: Connection, player: LivePlayer, reader: BitReader): void {
  const message = reader.readFlag() ? upstream.read(reader) : null;
  if (hasPacket(message)) connection.decoder.read(reader, packet);
  reader.finish();
  const sighting = message && 'sighting' in message ? message.sighting : undefined;
  if (sighting) for (const mechanic of room.mechanics) mechanic.onSighting?.(player, sighting);
  switch (message?.type) {
    case undefined:
      takePacket(room, player, packet);
      return;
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
      return takeEcho(room, connection, player);
    case 'leave':
      return closeFinal(room, connection, 'Left', 'the player left');
    default:
      if (message) for (const { notices } of room.mechanics) notices?.[message.type]?.(player, message as never);
  }
}

function dispatchSpectator(room: Room, connection: Connection, reader: BitReader): void {
  const ack = readFromSpectator(reader);
  if (ack) connection.viewer.backlog.acknowledged(ack, room.nowMs);
  else closeFinal(room, connection, 'Left', 'the spectator left');
}

function deliver(room: Room, player: LivePlayer, sent: { type: string; payload: Data }): void {
  const message = room.rules.validate(sent, player.view);
  if (!message) return;
  player.activeMs = room.nowMs;
  if (room.rules.has('onTick')) room.stayAwake();
  room.rules.deliver(message.type, { player: player.view, payload: message.payload });
}
