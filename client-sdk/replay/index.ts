export { ReplayError } from '../../shared/recording/segments.ts';
export type { Replay, ReplayEvents, ReplayOptions } from './api.ts';
export { replayRoom } from './replay-room.ts';
