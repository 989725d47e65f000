export type { PoseInput, Poses } from '../shared/api/views.ts';
export type { Channel } from '../shared/wire/channel.ts';
export type { Hand, JoinOptions, Prompt, Room } from './core/api.ts';
export type { RoomEvents } from './core/api-events.ts';
export type { WatchedRoom } from './core/watched-room.ts';
export { joinRoom } from './join.ts';
export { JoinError } from './transport.ts';
export { watchRoom } from './watch.ts';
