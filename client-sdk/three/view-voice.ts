import type { Camera, WebGLRenderer } from 'three';
import { internalsOf } from '../internals.ts';
import type { Voice } from '../voice/api.ts';
import type { NoticeHud } from './hud/notice-board.ts';
import { UrgentLine } from './hud/urgent-line.ts';
import type { Say } from './hud/words.ts';

/** What a view's `voice` option takes: `connectVoice` itself, a function that calls it, or what it gave. */
export type VoiceOption<Room> = Voice | ((room: Room) => Promise<Voice>);

/** A session's gestures do not reach the page. */
const XR_GESTURES = ['select', 'squeeze'] as const;

/** A view's voice, which it keeps audible in a headset. One that the view connected is also closed by it. */
export function holdVoice<Room extends object>(
  room: Room,
  options: { renderer: Pick<WebGLRenderer, 'xr'>; camera: Camera; voice?: VoiceOption<Room> },
  hud: NoticeHud | null,
  say: Say,
): { current(): Voice | null; update(): void; dispose(): void } {
  const { renderer, camera, voice: option } = options;
  // Read from the room, because a voice is heard before its promise settles, while the microphone is being asked for.
  const current = (): Voice | null => (option && internalsOf(room).voice) ?? null;
  const resume = (): void => current()?.resume();
  const before = current();
  const connecting = typeof option === 'function' ? option(room) : null;
  const own = current() === before ? null : current();
  let session: XRSession | null = null;
  const line = new UrgentLine(camera, hud);

  function follow(next: XRSession | null): void {
    if (next === session) return;
    for (const type of XR_GESTURES) {
      session?.removeEventListener(type, resume);
      next?.addEventListener(type, resume);
    }
    session = next;
    if (session) resume();
  }

  return {
    current,
    update(): void {
      follow(option && renderer.xr.isPresenting ? renderer.xr.getSession() : null);
      line.show(session && current()?.problem?.reason === 'SoundBlocked' ? say('SoundBlocked') : '');
    },
    dispose(): void {
      follow(null);
      line.dispose();
      // By now the room's voice may be a later view's, and this view's may be yet to come.
      own?.close();
      void connecting?.then((voice) => voice.close());
    },
  };
}
