import { sharesOf } from '../../../shared/scene/shares.ts';
import { isHeld, jointsOf } from '../../../shared/scene/state.ts';
import type { Parts } from '../core.ts';
import { withParts } from '../motion/carriers.ts';
import { loadAfter } from '../motion/contents.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { TransferError } from './parts.ts';

type GatheringParts = Parts<'scene' | 'moves' | 'simulation'>;

/** Objects that go together. Parents come first. */
export interface Group {
  readonly bearer: LivePlayer | null;
  readonly objects: readonly LiveObject[];
}

/**
 * All that goes with these players and objects. What a player has that is tied down, or that someone who stays holds
 * too, is left behind. A named object goes whoever has it, or else the transfer fails.
 */
export function gather(
  room: GatheringParts,
  players: readonly LivePlayer[],
  named: readonly LiveObject[],
): Group[] | TransferError {
  const { scene } = room;
  const party = new Set(players.map(({ number }) => number));
  const taken = new Set<LiveObject>();
  const groups: Group[] = [];
  const isNamed = (object: LiveObject): boolean => named.some((each) => scene.isWithin(object, each));
  const depthOf = (object: LiveObject | null): number => (object ? 1 + depthOf(scene.parentOf(object)) : 0);

  function mayGo(root: LiveObject): boolean {
    const { kind, claim, mount } = root;
    const owners = [...(isHeld(root) ? sharesOf(claim).map(({ player }) => player) : []), mount?.player ?? []].flat();
    const isLoose = !kind.guide && (kind.falls || kind.portable || !!mount?.player);
    return isLoose && owners.every((player) => party.has(player));
  }

  /** An object's parts, and all that joints tie to those. Null if any of it has to stay. */
  function assemblyOf(first: LiveObject): Set<LiveObject> | null {
    const found = new Set(withParts(first));
    for (const object of found) {
      for (const id of jointsOf(scene, object).flatMap(({ from, to }) => [from, to])) {
        const end = scene.byId.get(id ?? '');
        if (!end) return null;
        if (found.has(end)) continue;
        const whole = named.find((each) => scene.isWithin(end, each)) ?? scene.rootOf(end);
        if (!isNamed(whole) && !mayGo(whole)) return null;
        for (const part of withParts(whole)) found.add(part);
      }
    }
    return found;
  }

  function add(first: LiveObject, bearer: LivePlayer | null): boolean {
    if (taken.has(first)) return true;
    const found = assemblyOf(first);
    if (!found) return false;
    for (const object of found) {
      if (taken.has(object) || found.has(scene.parentOf(object) as LiveObject)) continue;
      for (const content of loadAfter(room, object, true)().keys())
        for (const each of (!found.has(content) && assemblyOf(content)) || []) found.add(each);
    }
    const objects = [...found].filter((object) => !taken.has(object)).sort((a, b) => depthOf(a) - depthOf(b));
    for (const object of objects) taken.add(object);
    groups.push({ bearer, objects });
    return true;
  }

  for (const player of players) {
    const held = player.sources.flatMap((source) => source.held ?? []);
    for (const object of [...held, ...player.children])
      if (!scene.parentOf(object) && !object.kind.guide && (isNamed(object) || mayGo(object))) add(object, player);
  }
  for (const object of named.toSorted((a, b) => depthOf(a) - depthOf(b)))
    if (!add(object, null)) return `Tied: ${object.id} is jointed to something that stays`;
  return groups;
}
