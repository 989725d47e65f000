import type { Answer } from '../../shared/api/reasons.ts';
import { isOwnedByUser } from '../../shared/mechanics/use/check.ts';
import { jsonBytes } from '../../shared/world/json.ts';
import { MAX_MESSAGE_BYTES } from '../../shared/world/limits.ts';
import { type MessageKind, packMessage } from '../../shared/world/messages.ts';
import type { Client } from './state.ts';

/** The most that a message needs besides its payload, poses included. */
const ENVELOPE_BYTES = 512;

/** To the rules. False while offline. */
export function send({ world, sender, online }: Client, type: string, payload: unknown): boolean {
  const message = pack(world.toServer, type, payload);
  if (online) sender.send(message);
  return online;
}

/** To the object that the player is using. */
export function tell(client: Client, id: string, type: string, payload: unknown): Promise<Answer<string>> {
  const { world, scene, me, prediction } = client;
  const message = pack(world.toObject, type, payload);
  const object = scene.byId.get(id);
  const intent = { type: 'tell', source: null, target: id } as const;
  if (client.checks && !object) return prediction.refuse(intent, 'ObjectInvalid');
  if (client.checks && object && !isOwnedByUser(object, me.number)) return prediction.refuse(intent, 'NotOwner');
  return prediction.submit(intent, { ...message, type: 'tell', object: object?.index ?? null });
}

/** Throws for a size that the room would close the connection over. */
function pack(kinds: readonly MessageKind[], type: string, payload: unknown): ReturnType<typeof packMessage> {
  const message = packMessage(kinds, type, payload);
  const bytes = jsonBytes(message.payload);
  const limit = MAX_MESSAGE_BYTES - ENVELOPE_BYTES;
  if (bytes <= limit) return message;
  throw new RangeError(`${type}: MessageTooLarge: ${bytes} bytes as JSON, and the limit is ${limit}`);
}
