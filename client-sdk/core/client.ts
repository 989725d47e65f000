import { BitWriter, MalformedError } from '../../shared/wire/bits.ts';
import { digestsOf, playerKey, ROOM_KEY } from '../../shared/wire/digests.ts';
import { greeting, HELLO_MARK, hello, PROTOCOL_VERSION } from '../../shared/wire/upstream.ts';
import type { Data } from '../../shared/world/json.ts';
import type { Client } from './core.ts';
import { readFrame } from './replica/frames.ts';
import { findPlayer } from './state.ts';

/** A frame that comes this little before a search is due is nearer to it than the next frame. */
const EARLY_MS = 4;

/** A socket has opened. */
export function sayHello(client: Client, name: string): void {
  const { sender, world, token } = client;
  const watching = client.watching || undefined;
  const writer = new BitWriter();
  greeting.write(writer, { mark: HELLO_MARK, version: PROTOCOL_VERSION });
  hello.write(writer, { worldHash: world.hash, name, token, known: digestsOf(receivedData(client)), watching });
  sender.restart();
  sender.outgoing.push(writer.toBytes());
}

/** The data that came from the room, and not from the world. */
function* receivedData({ data, world, players, scene, mechanics }: Client): Iterable<[number, Data]> {
  for (const mechanic of mechanics) yield* mechanic.digests?.() ?? [];
  if (data !== world.data) yield [ROOM_KEY, data];
  for (const player of players) yield [playerKey(player.number), player.data];
  for (const { index, confirmed, start } of scene.objects.values())
    if (confirmed.data !== start.data) yield [index, confirmed.data];
}

/** Takes a frame, or a piece of one. */
export function receive(client: Client, bytes: Uint8Array): void {
  const wasOnline = client.online;
  const frame = client.pieces ? client.pieces.add(bytes) : bytes;
  // However long a frame takes to arrive, the room's time in it has not gone round.
  if (client.pieces) client.roomHeardMs = client.nowMs;
  if (frame) {
    client.pieces = null;
    readAsSelf(client, frame);
  }
  client.sender.received(bytes.length);
  if (!wasOnline && client.online) for (const mechanic of client.mechanics) mechanic.onConnect?.();
}

/** Everything relies on there being a `me`, also in the frames that a game draws after a bad message has closed it. */
function readAsSelf(client: Client, bytes: Uint8Array): void {
  const { me, players } = client;
  const { number } = me;
  try {
    readFrame(client, bytes);
    if (!client.pieces && !client.watching && !findPlayer(client, me.number))
      throw new MalformedError('the frame leaves this player out');
  } catch (error) {
    me.number = number;
    client.players = players;
    throw error;
  }
}

export function disconnect(client: Client): void {
  client.online = false;
  client.pieces = null;
  client.sender.outgoing.length = 0;
  client.prediction.disconnected();
  for (const mechanic of client.mechanics) mechanic.onDisconnect?.();
}

export function update(client: Client): void {
  client.events.forgetEarly();
  client.input.turnBody();
  client.input.judge();
  client.renderPoses.update();
  if (!client.watching && client.nowMs >= client.searchDueMs - EARLY_MS) {
    client.searchDueMs = client.nowMs + 1000 / client.world.limits.focusHz;
    for (const mechanic of client.mechanics) mechanic.search?.();
  }
  for (const mechanic of client.mechanics) mechanic.update?.();
  client.sender.update();
  client.input.updated();
}
