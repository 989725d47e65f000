import type { World } from '../../shared/api/definition.ts';
import type { JoinOptions, Room } from './api.ts';

const MEMBERS = [
  'world',
  'status',
  'players',
  'objects',
  'data',
  'strokes',
  'liveStrokes',
  'stats',
  'nowMs',
  'update',
  'joints',
  'inside',
  'castRay',
  'addStep',
  'on',
  'leave',
] as const satisfies readonly (keyof Room)[];

/** A room as a spectator has it: all that is public, and no way to change anything. */
export interface WatchedRoom<W extends World = World> extends Pick<Room<W>, (typeof MEMBERS)[number]> {
  /** A spectator is no player. */
  readonly me: null;
}

/** How to watch. */
export type WatchOptions = Pick<JoinOptions, 'ticket' | 'signal' | 'onProgress' | 'onWaiting'>;

/** Keeps only the members that read. */
export function asWatched(room: Room): WatchedRoom {
  const members = MEMBERS.map((name) => [name, Object.getOwnPropertyDescriptor(room, name)]);
  return Object.defineProperties({ me: null }, Object.fromEntries(members)) as WatchedRoom;
}
