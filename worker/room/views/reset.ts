import { hasParent } from '../../../shared/scene/mounts.ts';
import type { Parts } from '../core.ts';
import { isFree } from '../motion/carriers.ts';
import { OBJECT_ROW } from '../saving/fields.ts';
import { keepObject } from '../state/keeping.ts';
import type { LiveObject } from '../state/live-object.ts';

type ResetParts = Parts<
  | 'world'
  | 'scene'
  | 'undo'
  | 'lifetime'
  | 'ledger'
  | 'mounts'
  | 'motion'
  | 'history'
  | 'simulation'
  | 'changes'
  | 'saver'
  | 'rules'
  | 'mechanics'
  | 'setObjectField'
>;

/** Makes the objects as the world has them. Those that already are cost nothing. */
export function resetObjects(room: ResetParts): void {
  const { world, scene, lifetime, ledger, mounts, saver } = room;
  const spared = new Set(room.mechanics.flatMap((mechanic) => mechanic.beforeReset?.() ?? []));
  const isReset = (object: LiveObject): boolean => !spared.has(object);
  const present = [...scene.objects.values()].filter(isReset);
  for (const object of present) ledger.end(object, 'Cancelled');
  const isSpawned = ({ index }: LiveObject): boolean => index >= world.starts.length;
  // A part of a spawned object would be destroyed with it.
  for (const object of present) if (object.mount !== object.start.mount) mounts.detach(object);
  for (const object of present.filter(isSpawned)) lifetime.destroy(object, 'rules');
  const objects = lifetime.reviveAll().filter(isReset);
  for (const object of objects) {
    if (object.mount === object.start.mount) continue;
    mounts.set(object, object.start.mount);
    room.changes.object(object, 'mount');
    object.displaced = true;
    if (hasParent(object.mount)) room.rules.notify('onAttach', mounts.eventOf(object, object.mount));
  }
  for (const object of objects) resetFields(room, object);
  // Loose bodies come last, since a deck that is put back takes its cargo along.
  for (const object of objects) if (!isFree(object)) putBack(room, object);
  for (const object of objects) if (isFree(object)) putBack(room, object);
  for (const { children } of spared) for (const child of children) mounts.reserve(child);
  saver.checkpoint();
}

function resetFields(room: ResetParts, object: LiveObject): void {
  const { start } = object;
  for (const mechanic of room.mechanics) mechanic.onReset?.(object);
  if (start.state !== null) room.lifetime.setState(object, start.state);
  for (const { key, row, initial } of OBJECT_ROW)
    if (!row.skipsReset) room.setObjectField(object, key, initial(start) as never);
  if (object.data === start.data && object.ownKeys.length === 0) return;
  room.changes.data(object);
  room.undo.keep(object);
  Object.assign(object, { data: start.data, storedData: start.data, ownKeys: [] });
  room.saver.object(object);
}

function putBack(room: ResetParts, object: LiveObject): void {
  const { motion } = room;
  const { start } = object;
  if (!object.displaced) return;
  keepObject(room, object);
  object.travel = 0;
  object.scale = start.scale;
  motion.put(object, object.mount ? motion.mountedPose(object) : start, isFree(object) ? 'everything' : 'nothing');
  // It is then stored without a pose, and so follows a later world.
  object.displaced = false;
  room.history.renew(object);
  room.simulation.loosen(object);
  room.simulation.setOff(object);
  room.saver.object(object);
}
