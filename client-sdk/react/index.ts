'use client';

export {
  type ObjectSnapshot,
  type PlayerSnapshot,
  type RoomVisit,
  type UseRoomOptions,
  useObject,
  useObjects,
  usePlayer,
  usePlayers,
  useRoom,
  useRoomData,
  useRoomEvent,
  useRoomValue,
  useWatchedRoom,
} from './hooks.ts';
export { type Meshes, RoomScene, type RoomSceneProps, type WatchedSceneProps } from './room-scene.ts';
