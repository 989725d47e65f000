import { text } from '../../shared/world/fields.ts';
import { copyJson, type Json } from '../../shared/world/json.ts';
import { type RoomBindings, roomStub } from './bindings.ts';
import { optionsOfApp, type PlacementOptions, placementOf } from './location.ts';
import { ROOM_NAME_RULE, roomName } from './names.ts';

/** What a call waits for, by the `env` that it is made with. */
const waits = new WeakMap<object, () => Promise<void>>();

/** A room's own copy of the bindings, by which `callRoom` knows that it is called from one of that room's tasks. */
export function envForTasks(env: RoomBindings, newChain: () => Promise<void>): RoomBindings {
  const copy = { ...env };
  waits.set(copy, newChain);
  return copy;
}

/**
 * Runs a handler in a room's `rules.calls`, and resolves with what it returns once what it changed is stored. The room
 * is found as `roomApp` finds it. Rejects if there is no such handler, or if it throws.
 */
export async function callRoom<Reply = Json>(
  env: RoomBindings,
  name: string,
  type: string,
  payload: unknown = null,
  where: PlacementOptions = optionsOfApp(),
): Promise<Reply> {
  const room = roomName(name);
  if (room === null) throw new TypeError(`callRoom: InvalidName: ${ROOM_NAME_RULE}`);
  const call = [text(type, 'callRoom type'), JSON.stringify(copyJson(payload, 'callRoom payload'))] as const;
  await waits.get(env)?.();
  const outcome = await roomStub(env, room, placementOf(where, room)).handholdCall('call', [...call]);
  if ('problem' in outcome) throw new Error(`callRoom: ${outcome.problem}`);
  return JSON.parse(outcome.value);
}
