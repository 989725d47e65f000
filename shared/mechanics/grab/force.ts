import type { KindSettings } from '../../world/compiled.ts';
import { MAX_FORCE } from './definition.ts';

/** Between them, the players that a shared kind takes can lift it and half as much again. One can lift 30 kg at least. */
const SHARED = { least: 300, perKilogram: 1.5 * 9.81 };

/** One player's pull in a limited grip, in newtons. */
export function maxForceOf({ grab, body }: Pick<KindSettings, 'grab' | 'body'>): number {
  const players = grab?.players ?? 1;
  const share = Math.max(SHARED.least, (SHARED.perKilogram * (body?.mass ?? 0)) / players);
  return grab?.maxForce ?? (players > 1 ? share : MAX_FORCE);
}
