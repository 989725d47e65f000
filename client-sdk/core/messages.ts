import { ENVELOPE_BYTES } from '../../shared/wire/upstream.ts';
import { jsonBytes } from '../../shared/world/json.ts';
import { MAX_MESSAGE_BYTES } from '../../shared/world/limits.ts';
import { type MessageKind, packMessage } from '../../shared/world/messages.ts';
import type { Client } from './core.ts';

/** To the rules. False while offline or over the limits. */
export function send({ world, sender, online }: Client, type: string, payload: unknown): boolean {
  const message = packChecked(world.toServer, type, payload);
  const sends = online && !sender.isOverBudget;
  if (sends) sender.send(message);
  return sends;
}

/** Throws for a size that the room would close the connection over. */
export function packChecked(
  kinds: readonly MessageKind[],
  type: string,
  payload: unknown,
): ReturnType<typeof packMessage> {
  const message = packMessage(kinds, type, payload);
  const bytes = jsonBytes(message.payload);
  const limit = MAX_MESSAGE_BYTES - ENVELOPE_BYTES;
  if (bytes <= limit) return message;
  throw new RangeError(`${type}: MessageTooLarge: ${bytes} bytes as JSON, and the limit is ${limit}`);
}
