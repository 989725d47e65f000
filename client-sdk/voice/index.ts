export type { Voice } from './api.ts';
export { connectVoice } from './connect.ts';
