import { internalsOf } from '../internals.ts';
import type { Voice } from '../voice/api.ts';

/** What a view's `voice` option takes: `connectVoice` itself, a function that calls it, or what it gave. */
export type VoiceOption<Room> = Voice | ((room: Room) => Promise<Voice>);

/** A view's voice. One that the view connected is also closed by it. */
export function holdVoice<Room extends object>(
  room: Room,
  option: VoiceOption<Room> | undefined,
): { current(): Voice | null; dispose(): void } {
  // Read from the room, because a voice is heard before its promise settles, while the microphone is being asked for.
  const current = (): Voice | null => (option && internalsOf(room).voice) ?? null;
  if (typeof option === 'function') void option(room);
  return { current, dispose: () => (typeof option === 'function' ? current()?.close() : undefined) };
}
