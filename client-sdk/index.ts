export type { Channel } from '../shared/wire/channel.ts';
export type { Hand, JoinOptions, PoseInput, Poses, Room, RoomEvents } from './core/api.ts';
export type { Prompt } from './core/api-use.ts';
export { joinRoom } from './join.ts';
export { JoinError } from './transport.ts';
