export { type RoomAppOptions, roomApp } from './app.ts';
export type { RoomBindings } from './bindings.ts';
export { callRoom } from './call-room.ts';
export { defineDirectory } from './directory.ts';
export { defineRelay } from './relay-object.ts';
export { defineRoom } from './room-object.ts';
