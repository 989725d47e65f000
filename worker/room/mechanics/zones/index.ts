import { vec3 } from 'gl-matrix';
import type { RuleEvents } from '../../../../shared/api/rules.ts';
import type { Collider } from '../../../../shared/math/collider.ts';
import type { Placement } from '../../../../shared/math/pose.ts';
import { newPlacement, pointToRoom } from '../../../../shared/math/pose.ts';
import type { ReadonlyVec3, Vec3 } from '../../../../shared/math/vectors.ts';
import { newVec3 } from '../../../../shared/math/vectors.ts';
import { NO_ZONES } from '../../../../shared/mechanics/zones/schema.ts';
import {
  byVolume,
  heightAt,
  listInside,
  MAX_HEIGHT,
  noticesObject,
  noticesPlayer,
} from '../../../../shared/mechanics/zones/volumes.ts';
import { objectRef, playerRef } from '../../../../shared/scene/refs.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Touch } from '../../../physics/touches.ts';
import type { Room } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { carried, crossingsAlong, type Path, shareAlong } from './paths.ts';

type Subject = LiveObject | LivePlayer;

interface Crossing {
  readonly zone: LiveObject;
  readonly subject: Subject;
  readonly entered: boolean;
  /** How far along the subject's path. It orders the crossings of one tick. */
  readonly at: number;
  /** The same as a share of the path's length. */
  readonly share?: number;
}

/** Notices players and objects going in and out of zones: players as their poses come, and objects after each step. */
export class Zones implements ServerMechanic {
  readonly roomApi: ServerMechanic['roomApi'] = {
    inside: (id) => listInside(this.#room.scene, this.#room.players.values(), id),
  };
  readonly #room: Room;
  readonly #enabled: boolean;
  /** What has moved since the last check, with where from. Null is a jump. */
  readonly #moved = new Map<LiveObject, Placement | null>();
  readonly #members = new Map<LiveObject, Set<Subject>>();
  /** Each subject's crossings that are still provisional, oldest first. */
  readonly #waiting = new Map<Subject, Crossing[]>();
  /** Where each player was last checked. Absent after a jump. */
  readonly #eyes = new WeakMap<LivePlayer, Vec3>();
  /** A deploy or a restart may have left things on the other side of a zone's edge. */
  #unchecked = false;

  constructor(room: Room) {
    this.#room = room;
    this.#enabled = room.world.kinds.some(({ zone }) => zone);
  }

  onLoad(): void {
    const { scene, players } = this.#room;
    for (const subject of [...scene.objects.values(), ...players.values()]) {
      if (subject.zones.length === 0) continue;
      const zones = subject.zones.flatMap((index) => scene.get(index) ?? []).filter(({ kind }) => kind.zone);
      for (const zone of zones) this.#membersOf(zone).add(subject);
      subject.zones = zones.map(({ index }) => index);
    }
    for (const player of players.values()) this.#eyes.set(player, newVec3(player.head.position));
    this.#unchecked = this.#enabled;
  }

  onConnect(player: LivePlayer): void {
    this.onPoses(player);
  }

  onTeleport(player: LivePlayer): void {
    this.#eyes.delete(player);
  }

  /** A client's word that it jumped is not taken, or it could skip a zone. */
  onPoses(player: LivePlayer): void {
    if (!this.#enabled) return;
    const eyes = player.head.position;
    const from = this.#eyes.get(player);
    if (from && vec3.exactEquals(from, eyes)) return;
    this.#eyes.set(player, newVec3(eyes));
    const path = from ? [from, eyes] : [eyes];
    this.#apply(this.#crossings(player, path, this.#zonesNear(player, path), false));
  }

  onLeave(player: LivePlayer): void {
    this.#exitAll(player);
  }

  beforeMove(object: LiveObject): void {
    if (this.#enabled && !this.#moved.has(object)) this.#moved.set(object, newPlacement(object));
  }

  onJump(object: LiveObject): void {
    if (this.#enabled) this.#moved.set(object, null);
  }

  onUndo(object: LiveObject): void {
    this.#waiting.delete(object);
    if (this.#enabled) this.#moved.set(object, newPlacement(object));
  }

  onDestroy(object: LiveObject): void {
    this.#moved.delete(object);
    for (const crossing of [...(this.#waiting.get(object) ?? [])]) this.#confirm(crossing);
    this.#exitAll(object);
    for (const subject of [...(this.#members.get(object) ?? [])])
      this.#cross({ zone: object, subject, entered: false, at: 0 });
    this.#members.delete(object);
  }

  needsTicks(): boolean {
    return this.#moved.size > 0;
  }

  beforeSleep(): void {
    if (this.#room.saver.started) this.tick([]);
  }

  /** `touches` are this tick's, because a ball can go in and bounce out again within one. */
  tick(touches: readonly Touch<LiveObject>[]): void {
    const { scene } = this.#room;
    const moved = this.#moved;
    if (this.#unchecked) for (const zone of scene.indexOf(byVolume)) if (!moved.has(zone)) moved.set(zone, null);
    this.#unchecked = false;
    if (moved.size === 0) return;

    const bounces = new Map(touches.map(({ item, position }) => [item, position]));
    const near = new Map<Subject, Set<LiveObject>>();
    for (const [object, from] of moved) {
      if (object.kind.zone) {
        for (const subject of this.#subjectsNear(object, from ?? object))
          near.set(subject, (near.get(subject) ?? new Set()).add(object));
      } else {
        const zones = this.#zonesNear(object, this.#pathOf(object, bounces));
        if (zones.size > 0) near.set(object, new Set([...(near.get(object) ?? []), ...zones]));
      }
    }
    const crossings = [...near].flatMap(([subject, zones]) =>
      this.#crossings(subject, this.#pathOf(subject, bounces), zones, true),
    );
    moved.clear();
    this.#apply(crossings);
  }

  #pathOf(subject: Subject, bounces: ReadonlyMap<LiveObject, ReadonlyVec3>): Path {
    if (isPlayer(subject)) return [subject.head.position, subject.head.position];
    const from = this.#moved.has(subject) ? this.#moved.get(subject) : subject;
    if (!from) return [middleOf(subject, subject)];
    const [start, end] = [middleOf(subject, from), middleOf(subject, subject)];
    const contact = subject.kind.falls && !isHeld(subject) ? bounces.get(subject) : undefined;
    if (!contact) return [start, end];
    // Its middle turned back a radius short of the contact.
    const share = 1 - (subject.collider.radius * subject.scale) / vec3.distance(start, contact);
    return share > 0 ? [start, vec3.lerp(newVec3(), start, contact, share) as Vec3, end] : [start, end];
  }

  #zonesNear(subject: Subject, path: Path): Set<LiveObject> {
    const { scene } = this.#room;
    const [first] = path as [ReadonlyVec3];
    const reach = Math.max(...path.map((point) => vec3.distance(first, point))) + (isPlayer(subject) ? MAX_HEIGHT : 0);
    const within = this.#zonesOf(subject).flatMap((index) => scene.get(index) ?? []);
    return new Set([...within, ...scene.indexOf(byVolume).near(first, reach)]);
  }

  #subjectsNear(zone: LiveObject, from: Placement): Subject[] {
    const { scene, players } = this.#room;
    const reach = (zone.kind.volume as Collider).radius * zone.scale + vec3.distance(from.position, zone.position);
    const people = [...players.values()].filter(
      ({ head }) => vec3.distance(head.position, zone.position) <= reach + MAX_HEIGHT,
    );
    return [...(this.#members.get(zone) ?? []), ...people, ...scene.shapes.near(zone.position, reach)];
  }

  /** With `zonesMoved`, the path is taken relative to each zone's own move since the last check. */
  #crossings(subject: Subject, path: Path, zones: Iterable<LiveObject>, zonesMoved: boolean): Crossing[] {
    const { scene } = this.#room;
    const found: Crossing[] = [];
    let height = isPlayer(subject) ? null : 0;
    for (const zone of zones) {
      const was = this.#zonesOf(subject).includes(zone.index);
      if (!(isPlayer(subject) ? noticesPlayer(zone, subject.number) : noticesObject(scene, zone, subject))) {
        if (was) found.push({ zone, subject, entered: false, at: 0 });
        continue;
      }
      height ??= heightAt(scene, path.at(-1) as ReadonlyVec3);
      const before = zonesMoved ? this.#moved.get(zone) : undefined;
      const relative = before === null ? path.slice(-1) : before ? carried(path, before, zone) : path;
      for (const [entered, at] of crossingsAlong(zone, relative, height, was))
        found.push({ zone, subject, entered, at, share: shareAlong(relative, at) });
    }
    return found;
  }

  #apply(crossings: Crossing[]): void {
    const { provisional, tickMs } = this.#room;
    for (const crossing of crossings.sort((a, b) => a.at - b.at)) {
      const { subject, share = 1 } = crossing;
      this.#waiting.set(subject, [...(this.#waiting.get(subject) ?? []), crossing]);
      if (isPlayer(subject)) this.#confirm(crossing);
      else provisional.after([subject], tickMs - (1 - share) * TICK_MS, () => this.#confirm(crossing));
    }
  }

  #confirm(crossing: Crossing): void {
    const { subject, zone } = crossing;
    const waiting = this.#waiting.get(subject) ?? [];
    if (!waiting.includes(crossing)) return;
    waiting.splice(waiting.indexOf(crossing), 1);
    if (waiting.length === 0) this.#waiting.delete(subject);
    if (!zone.destroyed) this.#cross(crossing);
  }

  /** The zones that a subject is in, counting the crossings that are still provisional. */
  #zonesOf(subject: Subject): readonly number[] {
    let { zones } = subject;
    for (const { zone, entered } of this.#waiting.get(subject) ?? [])
      zones = entered ? [...zones, zone.index] : zones.filter((index) => index !== zone.index);
    return zones;
  }

  #exitAll(subject: Subject): void {
    for (const index of subject.zones) {
      const zone = this.#room.scene.get(index);
      if (zone) this.#cross({ zone, subject, entered: false, at: 0 });
    }
  }

  #cross({ zone, subject, entered }: Crossing): void {
    const room = this.#room;
    const others = subject.zones.filter((index) => index !== zone.index);
    const zones = entered ? [...others, zone.index] : others.length > 0 ? others : NO_ZONES;
    const [player, object] = isPlayer(subject) ? [subject, null] : [null, subject];
    if (entered) this.#membersOf(zone).add(subject);
    else this.#members.get(zone)?.delete(subject);
    if (player) room.setPlayerField(player, 'zones', zones);
    if (object) room.setObjectField(object, 'zones', zones);
    // The member's row has its pose. With whatever carries either of them, a restart finds it on the same side.
    for (const each of object ? [zone, object] : [zone]) {
      const root = room.scene.rootOf(each);
      if (room.saver.checkpointed.has(root)) room.saver.object(root);
    }
    const ref = isPlayer(subject) ? playerRef(subject.number) : objectRef(subject.index);
    room.changes.event({ type: 'crossed', zone: zone.index, ref, entered });
    const event = { zone: zone.view, player: player?.view ?? null, object: object?.view ?? null };
    room.rules.notify(entered ? 'onEnter' : 'onExit', event as RuleEvents['onEnter']);
  }

  #membersOf(zone: LiveObject): Set<Subject> {
    const members = this.#members.get(zone) ?? new Set();
    this.#members.set(zone, members);
    return members;
  }
}

function isPlayer(subject: Subject): subject is LivePlayer {
  return 'head' in subject;
}

function middleOf({ collider }: LiveObject, at: Placement): Vec3 {
  return pointToRoom(newVec3(), at, collider.core, at.scale);
}
