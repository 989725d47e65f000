import type { Json } from '../../../../shared/world/json.ts';

/** One track in one of the SFU's sessions. */
export interface Track {
  readonly session: string;
  readonly mid: string;
  /** Of a published voice: it lets whoever has it pull that voice, for as long as the track lasts. */
  readonly pass?: string;
}

/** The voice that was to be pulled is not at the SFU. */
export class NoSourceError extends Error {}

/** A selective forwarding unit. Every call ends within a few seconds, and no error holds a secret. */
export interface Sfu {
  /** Gives the answer to a speaker's offer. */
  publish(offer: string): Promise<{ track: Track; description: string }>;
  /** Gives an offer for a listener. Rejects with a `NoSourceError` if the voice is not there. */
  pull(source: Pick<Track, 'session'>): Promise<{ track: Track; description: string }>;
  answer(track: Pick<Track, 'session'>, answer: string): Promise<void>;
  /** Stops a track without the page's help. */
  cut(track: Track): Promise<void>;
}

declare module '../../host/services.ts' {
  interface Services {
    readonly sfu?: Sfu | undefined;
    /** Gives ICE servers with short-lived credentials. */
    readonly turn?: (() => Promise<Json[]>) | undefined;
  }
}

/** Whether a session description is for one audio track and nothing else, so that no video rides on the game's bill. */
export function isOneVoice(description: string): boolean {
  return (
    description
      .match(/^\s*m=\S*/gm)
      ?.join()
      .trim() === 'm=audio'
  );
}
