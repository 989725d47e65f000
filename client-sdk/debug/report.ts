import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Refusal } from '../../shared/api/reasons.ts';
import type { Limits, SourceLimits } from '../../shared/world/limits.ts';
import type { Room } from '../core/api.ts';
import type { RoomEvents } from '../core/api-events.ts';
import type { Client } from '../core/core.ts';
import { findPlayer, type LocalSource, type ShownObject } from '../core/state.ts';
import { internalsOf } from '../internals.ts';
import type { VoiceConnection } from '../voice/api.ts';

/** Whether the room takes a source's pose, and if not, why. */
export type Validity = 'valid' | 'untracked' | 'turned off' | 'off by the rules' | 'out of reach' | 'behind a wall';

export interface SourceReport {
  readonly name: string;
  readonly validity: Validity;
  readonly held: string | null;
  readonly focus: string | null;
  readonly limits: SourceLimits;
}

export interface ClaimReport {
  readonly object: string;
  /** The player's name. */
  readonly player: string;
  readonly own: boolean;
  /** The sources that hold it, or `use`, `linked` or `reserved`. */
  readonly by: string;
  /** Set while this client predicts the claim's start or end, and the room has not answered. */
  readonly pending: 'taking' | 'letting go' | null;
}

export interface RefusalReport {
  readonly request: RoomEvents['rejected']['request'];
  readonly reason: Refusal;
  readonly source: string | null;
  readonly target: string | null;
  readonly ageMs: number;
}

/** What the overlay shows, as data. */
export interface Report {
  readonly status: Room['status'];
  readonly players: number;
  readonly objects: number;
  readonly roundTripMs: number;
  readonly interpolationDelayMs: number;
  /** Over the last second, without WebSocket framing. */
  readonly bytesUpPerSecond: number;
  readonly bytesDownPerSecond: number;
  /** The world's. Each source has the values in force for it. */
  readonly limits: Limits;
  readonly sources: readonly SourceReport[];
  /** This player's first. */
  readonly claims: readonly ClaimReport[];
  /** The last 20, newest first. */
  readonly refusals: readonly RefusalReport[];
  /** Voice's connections, each with its player's name. Null while this page is not in voice. */
  readonly voice: readonly (VoiceConnection & { readonly name: string })[] | null;
}

const MAX_REFUSALS = 20;
const RATE_WINDOW_MS = 1000;

function validityOf({ me }: Client, source: LocalSource): Validity {
  if (!source.allowed) return 'off by the rules';
  if (!source.enabled) return 'turned off';
  if (!source.tracked) return 'untracked';
  if (source.valid) return 'valid';
  const distance = vec3.distance(me.head.position, source.raw.position);
  return distance > source.limits.maxOriginDistance ? 'out of reach' : 'behind a wall';
}

function claimOn(client: Client, object: ShownObject): ClaimReport | null {
  const { confirmed } = object;
  const { claim, use } = object.claim ? object : confirmed;
  if (!claim) return null;
  const hands = claim.grips.map(({ source }) => client.world.sources[source]).join(' + ');
  const taking = object.claim?.player !== confirmed.claim?.player ? 'taking' : null;
  return {
    object: object.id,
    player: findPlayer(client, claim.player)?.name || `@${claim.player}`,
    own: claim.player === client.me.number,
    by: hands || (use ? 'use' : claim.parent === null ? 'reserved' : 'linked'),
    pending: object.claim ? taking : 'letting go',
  };
}

/** Keeps the little history that a report needs. */
export class Reporter {
  readonly dispose: () => void;
  readonly #room: Room;
  readonly #client: Client;
  readonly #refusals: (RoomEvents['rejected'] & { readonly atMs: number })[] = [];
  readonly #counts: { readonly atMs: number; readonly bytesUp: number; readonly bytesDown: number }[] = [];

  constructor(room: Room, client: Client) {
    this.#room = room;
    this.#client = client;
    this.dispose = room.on('rejected', (refusal) => {
      if (this.#refusals.unshift({ ...refusal, atMs: performance.now() }) > MAX_REFUSALS) this.#refusals.pop();
    });
  }

  read(): Report {
    const client = this.#client;
    const { status, players, objects, stats } = this.#room;
    const nowMs = performance.now();
    const counts = this.#counts;
    const newest = { atMs: nowMs, bytesUp: stats.bytesUp, bytesDown: stats.bytesDown };
    counts.push(newest);
    while (counts[1] && counts[1].atMs <= nowMs - RATE_WINDOW_MS) counts.shift();
    const oldest = counts[0] ?? newest;
    const seconds = (nowMs - oldest.atMs) / 1000 || 1;
    const claims = [...client.scene.objects.values()].flatMap((object) => claimOn(client, object) ?? []);
    return {
      status,
      players: players.size,
      objects: objects.size,
      roundTripMs: stats.roundTripMs,
      interpolationDelayMs: stats.interpolationDelayMs,
      bytesUpPerSecond: (newest.bytesUp - oldest.bytesUp) / seconds,
      bytesDownPerSecond: (newest.bytesDown - oldest.bytesDown) / seconds,
      limits: client.world.limits,
      sources: client.me.sources.map((source) => ({
        name: client.world.sources[source.index] as string,
        validity: validityOf(client, source),
        held: source.held?.id ?? null,
        focus: source.focus?.id ?? null,
        limits: source.limits,
      })),
      claims: claims.sort((a, b) => Number(b.own) - Number(a.own)),
      refusals: this.#refusals.map(({ atMs, ...refusal }) => ({ ...refusal, ageMs: nowMs - atMs })),
      voice:
        internalsOf(this.#room).voice?.connections.map((each) => ({
          ...each,
          name: players.get(each.player)?.name ?? each.player,
        })) ?? null,
    };
  }
}
