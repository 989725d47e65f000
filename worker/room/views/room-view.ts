import type { PlayerId } from '../../../shared/api/names.ts';
import type { ServerObject, ServerPlayer, ServerRoom } from '../../../shared/api/server.ts';
import { merge } from '../../../shared/merge.ts';
import { castRay } from '../../../shared/scene/rays.ts';
import * as field from '../../../shared/world/fields.ts';
import { copyJson, type Data } from '../../../shared/world/json.ts';
import { packMessage } from '../../../shared/world/messages.ts';
import type { Room } from '../core.ts';
import { patchData, patched } from '../rules/data.ts';
import { readOnly, setSecret } from '../rules/secrets.ts';
import { claimedIn } from '../state/ledger.ts';
import { listKeptAside } from './kept-aside.ts';
import { resetObjects } from './reset.ts';

const spawnOptions = field.record({
  position: field.vector,
  rotation: field.offsetFields.rotation,
  scale: field.orElse(field.scale, 1),
  data: (value) => value,
  ...field.velocityFields,
});

export function createRoomView(
  room: Room,
  objects: ReadonlyMap<string, ServerObject>,
  players: ReadonlyMap<PlayerId, ServerPlayer>,
): ServerRoom {
  const view: Partial<ServerRoom> = {
    name: room.name,
    objects,
    players,
    get nowMs(): number {
      return room.nowMs;
    },
    get spectators(): number {
      return room.spectatorCount;
    },
    get claimed(): ServerObject[] {
      return claimedIn(room).map((object) => object.view);
    },
    get data(): Data {
      return room.data;
    },
    secrets: readOnly(room.secrets),
    get keptAside(): ServerRoom['keptAside'] {
      return listKeptAside(room);
    },
    setData(patch, options): void {
      if (patchData(room, room, room.world.data, patch, options)) room.saver.roomData();
    },
    setSecret: (key, value) => setSecret(room, key, value),
    spawn(name, options): never {
      const kind = field.pick(room.world.kinds, name, 'spawn kind');
      const { position, rotation, scale, data, linear, angular } = spawnOptions(options, 'spawn');
      const first = data === undefined ? kind.data : patched(kind.data, data, 'spawn.data');
      const own = { data: first, storedData: first, ownKeys: Object.keys(data ?? {}) };
      room.dataTotals.allow(null, { ...own, start: kind });
      return room.lifetime.spawn(kind, { position, rotation, scale }, own, { linear, angular }).view as never;
    },
    reset: () => resetObjects(room),
    setTimer(name, delayMs, data = null): void {
      room.timers.set(
        field.rowName(name, 'timer name'),
        field.nonNegative(delayMs, 'delayMs'),
        copyJson(data, 'timer data'),
      );
    },
    clearTimer: (name) => room.timers.clear(name),
    startTask: (name, input = null, options = {}) => room.tasks.start(name, input, options),
    castRay: (origin, direction, options) => castRay(room.scene, origin, direction, options),
    broadcast(type, payload): void {
      // To each in turn, so that it keeps its place among the messages that one player is sent.
      const message = packMessage(room.world.toClient, type, payload);
      for (const viewer of room.viewers) room.changes.show(viewer, message);
    },
    stayAwake: (durationMs) => room.stayAwake(field.nonNegative(durationMs, 'durationMs')),
    random: () => room.random(),
  };
  return Object.defineProperties(
    view,
    Object.getOwnPropertyDescriptors(merge(room.mechanics, 'roomApi')),
  ) as ServerRoom;
}
