import { createClient, disconnect, receive, sayHello, update } from '../../../client-sdk/core/client.ts';
import { createRoomView } from '../../../client-sdk/core/room-view.ts';
import { PING } from '../../../shared/wire/closing.ts';
import { compiled } from '../../../shared/world/compiled.ts';
import { KEEP_ALIVE_MS } from '../../../shared/world/limits.ts';
import { type OnPose, receiveAndReport } from '../../../tools/cli/bots/decoder.ts';
import { type Motion, standAt } from '../../../tools/cli/bots/motion.ts';
import { Trail } from '../../../tools/cli/bots/trail.ts';

/**
 * The real client's core, sending and decoding everything but drawing nothing, like the peer's bots. If one process
 * drew every player's picture, its own queue would be most of the latency. The room cannot tell the difference.
 */
export function blindBot(
  world,
  motion: Motion,
  link: { now(): number; send(bytes: Uint8Array): void },
  onPose?: OnPose,
) {
  const client = createClient(compiled(world), true, null, link.now());
  client.picture.update = () => {};
  client.focusDueMs = Infinity;
  const trail = new Trail();
  let body = null;

  const shell = {
    enter() {
      client.nowMs = link.now();
    },
    exit() {
      for (const bytes of client.sender.outgoing.splice(0)) {
        if (body) trail.add(client.nowMs, body);
        link.send(bytes);
      }
      client.events.flush();
    },
    leave() {
      client.sender.send({ type: 'leave' });
      shell.exit();
      disconnect(client);
    },
  };
  const room = createRoomView(client, shell);

  return {
    room,
    trail,
    open(name: string) {
      sayHello(client, name);
      shell.exit();
    },
    receive(bytes: Uint8Array) {
      shell.enter();
      if (onPose) receiveAndReport(client, bytes, onPose);
      else receive(client, bytes);
      shell.exit();
    },
    frame(seconds: number) {
      body = standAt(motion(seconds), client.me.floor);
      room.setPose(body, { timeMs: 1000 * seconds });
      update(client);
      shell.exit();
    },
  };
}

/** A blind bot on a real socket. It does not reconnect, so a lost connection shows. */
export async function joinBlindBot(world, url: URL, name: string, motion: Motion, onPose?: OnPose) {
  const socket = new WebSocket(url);
  socket.binaryType = 'arraybuffer';
  const bot = blindBot(world, motion, { now: () => performance.now(), send: (bytes) => socket.send(bytes) }, onPose);
  const keepAlive = setInterval(() => socket.readyState === WebSocket.OPEN && socket.send(PING), KEEP_ALIVE_MS).unref();

  function leave() {
    const lost = socket.readyState !== WebSocket.OPEN;
    bot.room.leave();
    socket.close();
    if (lost) throw new Error(`${name} lost its connection`);
  }

  await new Promise((resolve, reject) => {
    socket.onopen = () => bot.open(name);
    socket.onclose = ({ code, reason }) => {
      clearInterval(keepAlive);
      reject(new Error(`${name} was refused with ${code} ${reason}`));
    };
    socket.onmessage = ({ data }) => {
      if (typeof data !== 'string') resolve(bot.receive(new Uint8Array(data)));
    };
  });
  return { ...bot, id: bot.room.me.id, leave };
}
