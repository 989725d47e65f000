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
  const leaders = leadersOf(players, groups);
  return {
    players: players.map(
      (player): Traveller => ({
        number: player.number,
        account: player.account,
        journey: player.journey?.id ?? randomName(room),
        via: player.journey?.via ?? [],
        ...stateOf(player),
        things: groups.flatMap((group) =>
          group.objects.flatMap((object) => hadBy(room, player, object, group.objects) ?? []),
        ),
        seat: objects.filter(({ index }) => index === player.sittingOn).map((seat) => uidOf(room, seat))[0] ?? null,
        beside: placeBeside(leaders.get(player) as LivePlayer, player),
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

/** For each player, the first of those whom shared loads link them to, which may be themselves. */
function leadersOf(players: readonly LivePlayer[], groups: readonly Group[]): Map<LivePlayer, LivePlayer> {
  const leaders = new Map(players.map((player) => [player, player]));
  for (const { objects } of groups) {
    const bearers = players.filter(({ sources, children }) =>
      objects.some((object) => children.has(object) || sources.some(({ held }) => held === object)),
    );
    const linked = players.filter((player) => bearers.some((each) => leaders.get(each) === leaders.get(player)));
    for (const player of linked) leaders.set(player, linked[0] as LivePlayer);
  }
  return leaders;
}

function placeBeside(leader: LivePlayer, player: LivePlayer): NonNullable<Traveller['beside']> | null {
  if (leader === player) return null;
  return { number: leader.number, offset: inFrame(newPose(), newPose(bodyOf(leader)), bodyOf(player)) };
}

/** How a player holds or wears an object, if they do. `load` is all that goes with it. */
export function hadBy(room: Room, player: LivePlayer, object: LiveObject, load: readonly LiveObject[]): Awaited | null {
  const { mount } = object;
  const uid = uidOf(room, object);
  if (mount?.player === player.number)
    return {
      uid,
      grips: [],
      worn: { socket: socketOf(room.scene, mount)?.name ?? null, offset: newPose(mount.offset) },
    };
  const grips = storedGrips(room, player, object);
  if (grips.length === 0) return null;
  const cargo = load
    .filter((each) => !each.claim && !each.mount)
    .map((each) => ({ uid: uidOf(room, each), offset: inFrame(newPose(), object, each) }));
  return { uid, grips, worn: null, cargo };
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
      ...Object.assign({}, ...room.mechanics.map((mechanic) => mechanic.parcelFields?.(object))),
      uid: undefined,
      zones: undefined,
    },
  };
}
