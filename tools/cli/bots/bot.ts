import * as vec3 from 'gl-matrix/esm/vec3.js';
import { connect } from '../../../client-sdk/connection.ts';
import type { JoinOptions, Room } from '../../../client-sdk/core/api.ts';
import type { Client } from '../../../client-sdk/core/core.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { realTime } from '../../../client-sdk/page.ts';
import type { Socket, SocketEvents, Transport } from '../../../client-sdk/transport.ts';
import type { World } from '../../../shared/api/definition.ts';
import { newVec3, type ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import { FRAME_MS } from './frames.ts';
import { type OnPose, observe, skipPoses, stopDrawing } from './inside.ts';
import { type Body, type Motion, standAt } from './motion.ts';
import { Trail } from './trail.ts';

const WALK_STEP: number = (1.2 * FRAME_MS) / 1000;
const ELBOW_ROOM = 0.8;
const KNEE_HEIGHT = 0.4;

export interface BotOptions extends JoinOptions {
  readonly motion: Motion;
  /** How far to walk from the spawn point, so that bots do not stand inside one another. */
  readonly stroll?: ReadonlyVec3;
  /** Makes this bot an observer. Other bots do not decode poses. */
  readonly onPose?: OnPose;
  readonly follow?: Transport['follow'];
}

export interface Bot {
  readonly room: Room;
  readonly trail: Trail;
  frame(seconds: number): void;
}

/** A player on the real client and a real socket, who draws nothing. */
export async function joinBot(world: World, url: URL, options: BotOptions): Promise<Bot> {
  const trail = new Trail();
  let client: Client | null = null;
  let latest: { frameMs: number; body: Body } | null = null;

  function dial(ticket: string | undefined, events: SocketEvents): Socket {
    const address = new URL(url);
    if (ticket !== undefined) address.searchParams.set('ticket', ticket);
    const socket = new WebSocket(address);
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => events.open();
    socket.onclose = ({ code, reason }) => events.close(code, reason);
    socket.onerror = () => setTimeout(() => events.close(1006, `no room answers at ${url.href}`));
    socket.onmessage = ({ data }) => {
      const receive = (): void => events.message(typeof data === 'string' ? data : new Uint8Array(data));
      if (client && options.onPose) observe(client, receive, options.onPose);
      else receive();
    };
    return {
      send(data): void {
        if (latest && typeof data !== 'string') trail.add(latest.frameMs, latest.body);
        if (socket.readyState === WebSocket.OPEN) socket.send(data);
      },
      close: () => socket.close(1000),
    };
  }

  const room = await connect(world, { ...realTime, dial, follow: options.follow }, options);
  client = internalsOf(room).client;
  stopDrawing(client);
  if (!options.onPose) skipPoses(room);
  const floor = newVec3();
  const goal = newVec3();
  room.on('moved', ({ position, cause }) => {
    if (cause === 'resume') return;
    vec3.copy(floor, position);
    vec3.copy(goal, clearWay(room, position, options.stroll ?? newVec3()));
  });
  room.on('corrected', ({ position }) => {
    for (const axis of [0, 2] as const) floor[axis] += position[axis] - room.me.head.position[axis];
    vec3.copy(goal, floor);
  });

  return {
    room,
    trail,
    frame(seconds): void {
      vec3.lerp(floor, floor, goal, Math.min(1, WALK_STEP / vec3.distance(floor, goal)));
      latest = { frameMs: performance.now(), body: standAt(options.motion(seconds), floor) };
      room.setPose(latest.body, { timeMs: 1000 * seconds });
      room.update();
    },
  };
}

/** As far along the stroll as the scenery allows. */
function clearWay(room: Room, from: ReadonlyVec3, stroll: ReadonlyVec3): ReadonlyVec3 {
  const length = vec3.length(stroll);
  if (length === 0) return from;
  const knees = vec3.add(newVec3(), from, [0, KNEE_HEIGHT, 0]);
  const hit = room.castRay(knees, vec3.normalize(newVec3(), stroll), { solid: true, maxDistance: length + ELBOW_ROOM });
  return newVec3(vec3.scaleAndAdd(newVec3(), from, stroll, hit ? Math.max(0, hit.distance - ELBOW_ROOM) / length : 1));
}
