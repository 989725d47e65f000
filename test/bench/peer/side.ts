import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client } from '@colyseus/sdk';
import { standAt } from '../../../tools/cli/bots/motion.ts';
import { Trail } from '../../../tools/cli/bots/trail.ts';
import { PLAYERS, spawnPoint, TICK_HZ } from '../rooms/layout.ts';
import { FIELDS, packBody, unpackRotation } from './packing.ts';

const POSE_FIELDS = FIELDS.flat();

/** Starts the Colyseus server. It has one room. */
export async function startSide() {
  const child = fork(join(import.meta.dirname, 'server.ts'), { env: { ...process.env, NODE_ENV: 'production' } });
  const [port] = await once(child, 'message', { signal: AbortSignal.timeout(30_000) });
  const client = new Client(`http://127.0.0.1:${port}`);

  async function enter() {
    const room = await client.joinOrCreate('bench');
    await new Promise((resolve) => room.onStateChange.once(resolve));
    return room;
  }

  return {
    pid: child.pid,
    enter,
    async joinBot(index: number, motion, onPose) {
      const room = await enter();
      const trail = new Trail();
      const floor = spawnPoint(index, PLAYERS);
      let lastTick = -1;
      // As on Handhold's side, only observers decode.
      if (onPose) report(room, onPose);
      else room.serializer.patch = () => {};
      return {
        id: room.sessionId,
        trail,
        leave: () => room.leave(),
        frame(seconds: number) {
          const frameMs = performance.now();
          const body = standAt(motion(seconds), floor);
          const tick = Math.floor(seconds * TICK_HZ + 1e-6);
          if (tick === lastTick || !body.head) return;
          lastTick = tick;
          const { tracked, bytes } = packBody(body);
          room.sendBytes(tracked, bytes);
          trail.add(frameMs, body);
        },
      };
    },
    async stop() {
      child.kill();
      await once(child, 'exit');
    },
  };
}

function report(room, onPose) {
  const last = new Map<string, number[]>();
  room.onStateChange((state) => {
    const decodedMs = performance.now();
    state.players.forEach((player, id) => {
      const values = POSE_FIELDS.map((name) => player[name]);
      const same = last.get(id)?.every((value, i) => value === values[i]);
      if (id === room.sessionId || !player.tracked || same) return;
      last.set(id, values);
      const pose = (part: number) =>
        player.tracked & (1 << part)
          ? { position: values.slice(4 * part, 4 * part + 3), rotation: unpackRotation(values[4 * part + 3]) }
          : null;
      onPose(id, { head: pose(0), left: pose(1), right: pose(2) }, decodedMs);
    });
  });
}
