export type { Voice, VoiceOptions } from './api.ts';
export { connectVoice } from './connect.ts';
