import type { LogEntry } from '../room/host/contract.ts';

/** One line of JSON, so that no name or message can pass for a line of its own. */
export function log(room: string | null, { level, event, ...fields }: LogEntry): void {
  console[level](JSON.stringify({ level, event, room, ...fields }));
}
