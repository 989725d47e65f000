/**
 * A pass is the resume token that a transferred player has in the far room: `pass.SEAL.SECRET`, in at most 128 characters.
 * It goes in the hello as any token does, on every dial, and admits that one player with no ticket. The seal is the host's own.
 */
export const PASS_PREFIX = 'pass.';

/**
 * Where a player has been sent. It is the one text message besides `PONG`, as JSON, and a final close with the reason
 * `Transferred` follows it. It may come in place of a welcome, to a player who dials the room that they have left.
 */
export type Forwarding = readonly [room: string, pass: string];

/** Null if the text is not one. */
export function readForwarding(text: string): Forwarding | null {
  try {
    const [room, pass] = JSON.parse(text);
    return typeof room === 'string' && typeof pass === 'string' ? [room, pass] : null;
  } catch {
    return null;
  }
}
