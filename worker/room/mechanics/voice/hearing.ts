import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { VoiceSettings } from '../../../../shared/mechanics/voice/definition.ts';
import { MAX_LINKS } from '../../../../shared/mechanics/voice/schema.ts';
import type { LivePlayer } from '../../state/live-player.ts';

/** A link opens beyond the range, so that it is ready by the time there is anything to hear. It closes further out. */
const OPEN_MARGIN = 2;
const CLOSE_MARGIN = 4;
/** A voice that is being heard counts as this much nearer, so that two at about one distance do not keep swapping. */
const KEEP_SCALE = 0.7;
const KEEP_METRES = 1;
/** More than any distance. */
const CLASS_STEP = 1e6;
/** Spreads the links evenly among players who stand on one spot. */
const TIE_STEP = 1e-6;

export interface Hearing {
  readonly listener: LivePlayer;
  readonly speaker: LivePlayer;
}

interface Candidate extends Hearing {
  readonly rank: number;
}

export interface HearingQuestions {
  hearsNow(listener: LivePlayer, speaker: LivePlayer): boolean;
  mayHear(listener: LivePlayer, speaker: LivePlayer): boolean;
}

export function canSpeak({ voice, muted }: LivePlayer): boolean {
  return !muted && (voice === 'on' || voice === 'muted');
}

/**
 * Chooses each listener's voices: those heard everywhere, then the nearest open microphones, then the nearest that
 * their owners have muted, which stay linked so that unmuting takes no time. With `direct`, every pair costs both
 * players a connection, and those are limited too.
 */
export function chooseVoices(
  players: readonly LivePlayer[],
  settings: VoiceSettings,
  direct: boolean,
  questions: HearingQuestions,
): Hearing[] {
  const { maxVoices } = settings;
  const speakers = players.filter(canSpeak);
  const candidates = players.flatMap((listener) =>
    bestSpeakers(listener, speakers, settings.range, direct ? 2 * maxVoices : maxVoices, questions),
  );
  if (!direct) return candidates;

  const loads = new Map(players.map((player) => [player, { voices: 0, peers: new Set<LivePlayer>() }]));
  const limitOf = ({ heardEverywhere }: LivePlayer): number => (heardEverywhere ? MAX_LINKS : 2 * maxVoices);
  const chosen: Hearing[] = [];
  for (const candidate of candidates.sort((a, b) => a.rank - b.rank)) {
    const { listener, speaker } = candidate;
    const near = loads.get(listener);
    const far = loads.get(speaker);
    if (!near || !far || near.voices >= maxVoices) continue;
    const isFull = near.peers.size >= limitOf(listener) || far.peers.size >= limitOf(speaker);
    if (isFull && !near.peers.has(speaker)) continue;
    near.voices++;
    near.peers.add(speaker);
    far.peers.add(listener);
    chosen.push(candidate);
  }
  return chosen;
}

/** The rules are asked only about a speaker who would make the list. */
function bestSpeakers(
  listener: LivePlayer,
  speakers: readonly LivePlayer[],
  range: number,
  count: number,
  { hearsNow, mayHear }: HearingQuestions,
): Candidate[] {
  const best: Candidate[] = [];
  for (const speaker of speakers) {
    const distance = speaker.heardEverywhere ? 0 : vec3.distance(listener.head.position, speaker.head.position);
    if (speaker === listener || distance > range + CLOSE_MARGIN) continue;
    const kept = hearsNow(listener, speaker);
    if (!kept && distance > range + OPEN_MARGIN) continue;
    const rank =
      (kept ? distance * KEEP_SCALE - KEEP_METRES : distance) +
      CLASS_STEP * (speaker.heardEverywhere ? -1 : speaker.voice === 'muted' ? 1 : 0) +
      TIE_STEP * Math.abs(listener.number - speaker.number);
    if (rank >= (best[count - 1]?.rank ?? Infinity) || !mayHear(listener, speaker)) continue;
    best.splice(best.findLastIndex((other) => other.rank <= rank) + 1, 0, { listener, speaker, rank });
    if (best.length > count) best.pop();
  }
  return best;
}
