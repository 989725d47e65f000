import type { World } from '../../shared/api/definition.ts';
import type { Room } from '../core/api.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import { internalsOf } from '../internals.ts';
import type { Voice, VoiceOptions } from './api.ts';
import { takeVoice } from './kept.ts';
import { Session } from './session.ts';

/**
 * Joins a room's voice, and asks for the microphone. It does not reject if there is none to be had: the player can
 * still listen, and `problem` says why. Outside a page, as in the simulator, it makes no sound, but `connections`
 * still shows whom the room lets it hear. A spectator only listens, to those who are heard everywhere. A
 * room has one voice at a time, so a second call closes the first. After a transfer, it carries on with the last room's
 * microphone, muted or not as the player left it.
 */
export async function connectVoice<W extends World>(
  room: Room<W> | WatchedRoom<W>,
  options: VoiceOptions = {},
): Promise<Voice> {
  const internals = internalsOf(room);
  if (!internals.client.world.voice) throw new TypeError('connectVoice: the world needs `voice: {}`');
  const kept = room.status === 'closed' ? undefined : takeVoice(internals);
  const session = new Session(room as unknown as Room, internals, options, kept);
  if (room.status === 'closed') session.close();
  else await session.setMuted(kept?.muted ?? options.muted ?? false);
  return session;
}
