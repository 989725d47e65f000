import type { Room } from './core/api.ts';
import type { Transport } from './transport.ts';

/** The real clock and timers, in a page or in Node. */
export const realTime: Omit<Transport, 'dial'> = {
  now: () => performance.now(),
  random: () => Math.random(),
  setTimer(delayMs, run): () => void {
    const timer = setTimeout(run, delayMs);
    return () => clearTimeout(timer);
  },
};

/** Keeps `room.hidden` in step with the page, if there is one. */
export function followVisibility(room: Pick<Room, 'hidden' | 'on'>): void {
  if (typeof document === 'undefined') return;
  const follow = (): void => {
    room.hidden = document.hidden;
  };
  follow();
  document.addEventListener('visibilitychange', follow);
  room.on('closed', () => document.removeEventListener('visibilitychange', follow));
}
