'use client';

export { type RoomVisit, type UseRoomOptions, useRoom, useWatchedRoom } from './use-room.ts';
// This entry point needs only React.
export {
  type ObjectSnapshot,
  type PlayerSnapshot,
  useObject,
  useObjects,
  usePlayer,
  usePlayers,
  useRoomData,
  useRoomEvent,
  useRoomValue,
} from './use-state.ts';
