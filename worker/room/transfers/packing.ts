import { inFrame, newPose, type Pose } from '../../../shared/math/pose.ts';
import { newQuat, newVec3 } from '../../../shared/math/vectors.ts';
import { bodyOf, hasParent, mountPose, socketOf } from '../../../shared/scene/mounts.ts';
import { objectId, spawnedStart } from '../../../shared/scene/scene.ts';
import type { Awaited } from '../../../shared/scene/transfer-fields.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { Room } from '../core.ts';
import { deckOf } from '../motion/carriers.ts';
import { OBJECT_ROW, writeFields } from '../saving/fields.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { Item, Load, Parcel, Traveller } from './formats.ts';
import type { Group } from './gathering.ts';
import { randomName } from './parts.ts';
import { storedGrips } from './stored-grips.ts';
import { countDeparture, uidOf } from './uids.ts';

/** Describes what goes, and changes nothing. */
export function pack(room: Room, players: readonly LivePlayer[], groups: readonly Group[], data: Data): Parcel {
  const objects = groups.flatMap((group) => group.objects);
  return {
    players: players.map(
      (player): Traveller => ({
        number: player.number,
        account: player.account,
        journey: player.journey?.id ?? randomName(room),
        via: player.journey?.via ?? [],
        ...stateOf(player),
        things: objects.flatMap((object) => hadBy(room, player, object) ?? []),
      }),
    ),
    loads: groups.map((group) => packLoad(room, group)),
    data,
  };
}

/** What may change between the rule's call and the decision. */
export function stateOf({ name, data, view }: LivePlayer): Pick<Traveller, 'name' | 'data' | 'private'> {
  return { name, data, private: (view.private as Data | null) ?? {} };
}

/** Takes the objects out of play. To the rules they let go and come free, but are not destroyed. */
export function withdraw(room: Room, groups: readonly Group[]): void {
  const { scene, rules, mounts, lifetime } = room;
  const objects = new Set(groups.flatMap((group) => group.objects));
  for (const object of objects) {
    countDeparture(room, object);
    if (hasParent(object.mount) && !objects.has(scene.parentOf(object) as LiveObject))
      rules.notify('onDetach', mounts.eventOf(object, object.mount));
  }
  const remove = (object: LiveObject): void => {
    for (const child of [...object.children]) remove(child);
    lifetime.destroy(object, null);
  };
  for (const object of objects) remove(object);
}

function hadBy(room: Room, player: LivePlayer, object: LiveObject): Awaited | null {
  const { mount } = object;
  const uid = uidOf(room, object);
  if (mount?.player === player.number)
    return {
      uid,
      grips: [],
      worn: { socket: socketOf(room.scene, mount)?.name ?? null, offset: newPose(mount.offset) },
    };
  const grips = storedGrips(room, player, object);
  return grips.length > 0 ? { uid, grips, worn: null } : null;
}

function packLoad(room: Room, { bearer, objects }: Group): Load {
  const [first] = objects as [LiveObject];
  const frame = newPose(bearer ? bodyOf(bearer) : { position: first.position, rotation: newQuat() });
  const deck = deckOf(room, first);
  return {
    bearer: bearer?.number ?? null,
    frame,
    on: deck && { id: deck.id, ...inFrame(newPose(), deck, frame) },
    items: objects.map((object) => packItem(room, object, frame)),
  };
}

function packItem(room: Room, object: LiveObject, frame: Pose): Item {
  const { world, scene, players, saver } = room;
  const { id, kind, mount, data, scale, travel } = object;
  const pose = newPose(object);
  if (kind.guide && mount) mountPose(pose, scene, mount, players.get(mount.player ?? 0));
  const { mount: _, joints: __, ...keptAside } = saver.orphans.fieldsOf(object);
  return {
    id,
    uid: uidOf(room, object),
    kind: kind.name,
    pose: inFrame(pose, frame, pose),
    scale,
    travel,
    linear: newVec3(object.linear),
    angular: newVec3(object.angular),
    start: newPose(object.start),
    mount: hasParent(mount)
      ? {
          object: mount.object === null ? null : objectId(world, mount.object),
          player: mount.player,
          socket: socketOf(scene, mount)?.name ?? null,
          offset: newPose(mount.offset),
        }
      : null,
    data,
    removed: Object.keys(kind.data).filter((key) => !Object.hasOwn(data, key)),
    fields: {
      ...writeFields(OBJECT_ROW, object, spawnedStart(world, object.index, kind), world, true),
      // The far world's kind may begin with others.
      state: object.state ?? undefined,
      private: object.view.private ?? undefined,
      ...keptAside,
      uid: undefined,
      zones: undefined,
    },
  };
}
