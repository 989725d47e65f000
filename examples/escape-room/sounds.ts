import type { Room } from 'handhold/client';
import { soundPlayer } from 'handhold/three';
import type { Camera } from 'three';
import type { world } from './world.ts';

const CLINK = { pitchHz: 1900, durationMs: 200, noise: 0.1, volume: 0.3 };
const CLUNK = { pitchHz: 110, durationMs: 350, noise: 0.8 };
const RATCHET = { pitchHz: 320, durationMs: 50, noise: 0.9, volume: 0.4 };
const RUSTLE = { pitchHz: 600, durationMs: 180, noise: 1, volume: 0.15 };
const BEEP = { pitchHz: 1400, durationMs: 90, volume: 0.3 };
const BUZZ = { pitchHz: 130, durationMs: 600 };
const BELL = { pitchHz: 880, durationMs: 2000 };
const SOLVED = [660, 880];
const ESCAPED = [523, 659, 784, 1047];

/** Call `update` on each frame. */
export function createSounds(room: Room<typeof world>, camera: Camera): { beep(): void; update(): void } {
  const play = soundPlayer(camera);
  const notches = new Map<string, number>();
  let { score, escaped } = room.data;

  function tune(notes: readonly number[]): void {
    for (const [i, pitchHz] of notes.entries()) play({ pitchHz, durationMs: 700, volume: 0.4, delayMs: 130 * i });
  }

  room.on('impact', ({ position }) => play(CLINK, position));
  room.on('grabbed', ({ object }) => play(object === 'key' ? CLINK : RATCHET, room.objects.get(object)?.position));
  room.on('message', () => play(BUZZ));
  room.on('useStarted', ({ object }) => {
    const sounds: Record<string, typeof BELL> = { door: CLUNK, note: RUSTLE, bell: BELL };
    play(sounds[object] ?? BEEP, room.objects.get(object)?.position);
  });
  room.on('dataChanged', () => {
    if (room.data.score > score) tune(SOLVED);
    if (room.data.escaped && !escaped) tune(ESCAPED);
    ({ score, escaped } = room.data);
  });

  return {
    beep: () => play(BEEP),
    update() {
      for (const id of ['valve', 'gate', 'exit'] as const) {
        const { travel, position } = room.objects.get(id)!;
        const notch = Math.round(travel * 5);
        if (notch !== (notches.get(id) ?? notch)) play(RATCHET, position);
        notches.set(id, notch);
      }
    },
  };
}
