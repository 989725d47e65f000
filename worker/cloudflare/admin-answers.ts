import type { LogEntry } from '../room/host/contract.ts';
import type { RoomStatus } from '../room/host/status.ts';
import type { Reading } from './prices.ts';

/** A room in `GET /admin/rooms`, as it last reported itself. */
export interface RoomSummary {
  readonly name: string;
  /** Which stands for its world. */
  readonly binding: string;
  readonly players: number;
  readonly maxPlayers: number;
  readonly spectators: number;
  readonly asleep: boolean;
  readonly dollarsPerHour: number;
  /** The age of its report. */
  readonly silentMs: number;
}

/** A warning or an error, which was logged `count` times, and last at `atMs`. */
export interface Problem {
  readonly atMs: number;
  readonly count: number;
  readonly level: LogEntry['level'];
  readonly event: string;
  readonly details: Readonly<Record<string, string>>;
}

/** `GET /admin/rooms/:name`. */
export interface Inspection extends RoomStatus, Reading {
  readonly name: string;
  readonly asleep: boolean;
  /** Newest first. */
  readonly problems: readonly Problem[];
}
