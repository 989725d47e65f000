import { ENVELOPE_BYTES } from '../../../../shared/wire/upstream.ts';
import { jsonBytes } from '../../../../shared/world/json.ts';
import { MAX_MESSAGE_BYTES } from '../../../../shared/world/limits.ts';
import { packMessage, readPayload } from '../../../../shared/world/messages.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import '../../../index.ts';

const MAX_PAYLOAD_BYTES = MAX_MESSAGE_BYTES - ENVELOPE_BYTES;

/** Checks the game's own messages. */
export function create(client: Client): ClientMechanic {
  client.messages = {
    read: readPayload,
    pack(kinds, type, payload): ReturnType<typeof packMessage> {
      const message = packMessage(kinds, type, payload);
      const bytes = jsonBytes(message.payload);
      if (bytes <= MAX_PAYLOAD_BYTES) return message;
      // The room would close the connection over it.
      throw new RangeError(`${type}: MessageTooLarge: ${bytes} bytes as JSON, and the limit is ${MAX_PAYLOAD_BYTES}`);
    },
  };
  return {};
}
