import type { Internals } from '../internals.ts';
import type { Microphone } from './microphone.ts';
import type { Mixer } from './mixer.ts';

/** How long a game has to join the next room and connect its voice. */
const KEPT_MS = 30_000;

/** What a browser may give only after a question or a gesture, and the player's own choice. */
export interface Kept {
  readonly microphone: Microphone | null;
  readonly mixer: Mixer | null;
  readonly muted: boolean;
}

/** By journey. */
const waiting = new WeakMap<object, Kept>();

/** Keeps a transferred player's microphone open, and silent, for the next room's voice. */
export function keepVoice(internals: Internals, kept: Kept): void {
  internals.journey ??= new Set();
  const { journey } = internals;
  const { microphone, mixer } = kept;
  waiting.set(journey, kept);
  if (!microphone) return;
  microphone.onChange = (): void => {
    if (microphone.track) microphone.track.enabled = false;
  };
  microphone.onChange();
  setTimeout(() => {
    if (waiting.get(journey) !== kept) return;
    // A later room may have voice, and a player who was muted must still be.
    waiting.set(journey, { microphone: null, mixer: null, muted: kept.muted });
    microphone.close();
    mixer?.close();
  }, KEPT_MS);
}

export function takeVoice({ journey }: Internals): Kept | undefined {
  if (!journey) return undefined;
  const kept = waiting.get(journey);
  waiting.delete(journey);
  return kept;
}
