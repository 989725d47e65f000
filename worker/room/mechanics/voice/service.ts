import type { Json } from '../../../../shared/world/json.ts';

/** One track in one of the SFU's sessions. */
export interface Track {
  readonly session: string;
  readonly mid: string;
  /** Of a published voice: it lets whoever has it pull that voice, for as long as the track lasts. */
  readonly pass?: string;
}

/** The most voices in one session. Each adds under a kilobyte to its descriptions. */
export const MAX_PULLED = 12;

/** A new session, and its offer for a listener. */
export interface Pulled {
  readonly session: string;
  /** For each voice that was asked for. Null if it is not at the SFU. */
  readonly mids: readonly (string | null)[];
  readonly description: string;
}

/** None of the voices that were to be pulled is at the SFU. */
export class NoSourceError extends Error {}

/** The SFU refused a listener's answer, so that session cannot connect. */
export class BadAnswerError extends Error {}

/** A selective forwarding unit. Every call ends within a few seconds, and no error holds a secret. */
export interface Sfu {
  /** Gives the answer to a speaker's offer. */
  publish(offer: string): Promise<{ track: Track; description: string }>;
  /** Takes the speakers' sessions. */
  pull(sources: readonly string[]): Promise<Pulled>;
  answer(session: string, answer: string): Promise<void>;
  /** Stops tracks without the page's help. Gives false, after some seconds, if the session is not connected. */
  cut(session: string, mids: readonly string[]): Promise<boolean>;
}

declare module '../../host/services.ts' {
  interface Services {
    readonly sfu?: Sfu | undefined;
    /** Gives ICE servers with short-lived credentials. */
    readonly turn?: (() => Promise<Json[]>) | undefined;
  }
}

/** Whether a session description is for one to `most` audio tracks and nothing else, so that no video rides on the game's bill. */
export function isVoices(description: string, most: number): boolean {
  const media = description.match(/^\s*m=\S*/gm) ?? [];
  return media.length > 0 && media.length <= most && media.every((line) => line.trim() === 'm=audio');
}
