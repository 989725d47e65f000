import { Scene } from '../../shared/scene/scene.ts';
import { BitWriter, MalformedError } from '../../shared/wire/bits.ts';
import { digestsOf, playerKey, ROOM_KEY } from '../../shared/wire/digests.ts';
import { greeting, HELLO_MARK, hello, PROTOCOL_VERSION } from '../../shared/wire/upstream.ts';
import type { CompiledWorld } from '../../shared/world/compiled.ts';
import type { Data } from '../../shared/world/json.ts';
import { Events } from './events.ts';
import { readFrame } from './replica/frames.ts';
import { updateFocus } from './mechanics/grab/focus.ts';
import { release } from './mechanics/grab/release.ts';
import { Input, newLocalPlayer } from './input.ts';
import { Locking } from './mechanics/lock/locking.ts';
import { RenderPoses } from './render/render-poses.ts';
import { Playout } from './render/playout.ts';
import { Prediction } from './prediction.ts';
import { Sender } from './sender.ts';
import { type Client, findPlayer } from './state.ts';
import { Pressing } from './mechanics/use/pressing.ts';
import { Prompts } from './mechanics/use/prompts.ts';
import { Runs } from './mechanics/use/runs.ts';

/** A frame that comes this little before focus is due is nearer to it than the next frame. */
const EARLY_MS = 4;

/** The client's core. It reads no clock and does no I/O: a shell sets `nowMs` and sends `sender.outgoing`. */
export function createClient(world: CompiledWorld, checks: boolean, token: string | null, nowMs: number): Client {
  const client = {
    world,
    checks,
    scene: new Scene(world),
    objectViews: new Map(),
    players: [] as Client['players'],
    playerViews: new Map(),
    me: newLocalPlayer(world),
    data: world.data,
    token,
    online: false,
    hidden: false,
    nowMs,
    focusDueMs: 0,
    roomMs: 0,
    roomHeardMs: nowMs,
    pieces: null,
    playout: new Playout(),
    moving: new Map(),
    events: new Events(),
  } as { -readonly [Part in keyof Client]: Client[Part] };
  client.input = new Input(client);
  client.sender = new Sender(client);
  client.prediction = new Prediction(client);
  client.picture = new RenderPoses(client);
  client.prompts = new Prompts(client);
  client.pressing = new Pressing(client);
  client.runs = new Runs(client);
  client.locking = new Locking(client);
  client.reenter = (action) => action();
  return client;
}

/** A socket has opened. */
export function sayHello(client: Client, name: string): void {
  const { sender, world, token } = client;
  const writer = new BitWriter();
  greeting.write(writer, { mark: HELLO_MARK, version: PROTOCOL_VERSION });
  hello.write(writer, { worldHash: world.hash, name, token, known: digestsOf(receivedData(client)) });
  sender.restart();
  sender.outgoing.push(writer.toBytes());
}

/** The data that came from the room, and not from the world. */
function* receivedData({ data, world, players, scene }: Client): Iterable<[number, Data]> {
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
  if (wasOnline || !client.online) return;
  // The room may have kept a grip that the game has let go of, or was told that it never got.
  for (const source of client.me.sources) if (source.held && !source.wanted) void release(client, source, 'Cancelled');
}

/** Everything relies on there being a `me`, also in the frames that a game draws after a bad message has closed it. */
function readAsSelf(client: Client, bytes: Uint8Array): void {
  const { me, players } = client;
  const { number } = me;
  try {
    readFrame(client, bytes);
    if (!client.pieces && !findPlayer(client, me.number)) throw new MalformedError('the frame leaves this player out');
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
  client.pressing.clearHold('Disconnected');
  client.runs.disconnected();
}

/** Before a request, so that it is judged by this frame's poses even if `update` has not run yet. */
export function refresh({ input, me, picture }: Client): void {
  input.judge();
  for (const { held } of me.sources) if (held) picture.redraw(held, false);
}

export function update(client: Client): void {
  client.events.forgetEarly();
  client.input.judge();
  client.picture.update();
  if (client.nowMs >= client.focusDueMs - EARLY_MS) {
    client.focusDueMs = client.nowMs + 1000 / client.world.limits.focusHz;
    updateFocus(client);
    client.prompts.update();
  }
  client.pressing.updateHold();
  client.runs.update();
  client.locking.watch();
  client.sender.update();
  client.input.updated();
}
