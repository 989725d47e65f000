import type { CloseReason } from '../api/reasons.ts';

/** The one close code that means "do not dial again". After any other, a client reconnects. */
export const FINAL_CLOSE_CODE = 4400;
export const RETRY_CLOSE_CODE = 4503;
/** The keep-alive texts. A Durable Object answers them without waking. */
export const PING = 'p';
export const PONG = 'P';

export function parseCloseText(text: string): { reason: CloseReason; message: string } {
  const colon = text.indexOf(': ');
  if (colon < 0) return { reason: 'Refused', message: text };
  return { reason: text.slice(0, colon) as CloseReason, message: text.slice(colon + 2) };
}
