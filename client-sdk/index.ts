export type { AnyObject, Hand, JoinOptions, PoseInput, Poses, Room, RoomEvents, RoomStats } from './core/api.ts';
export { joinRoom } from './join.ts';
export { JoinError } from './transport.ts';
