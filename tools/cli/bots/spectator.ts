import type { WatchedRoom, WatchOptions } from '../../../client-sdk/core/watched-room.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { watchRoom } from '../../../client-sdk/watch.ts';
import type { World } from '../../../shared/api/definition.ts';
import { type OnPose, observe, skipPoses } from './inside.ts';

/** A spectator on the real client and a real socket. It decodes poses only if it has `onPose`. */
export async function watchBot(world: World, url: URL, options: WatchOptions, onPose?: OnPose): Promise<WatchedRoom> {
  const room = await watchRoom(world, url, options);
  const { client, conditions } = internalsOf(room);
  if (onPose)
    conditions.delay = (deliver, direction): void =>
      direction === 'down' ? observe(client, deliver, onPose) : deliver();
  else skipPoses(room);
  return room;
}
