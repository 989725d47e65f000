import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { RuleEvents } from '../../../../shared/api/rules.ts';
import type { Collider } from '../../../../shared/math/collider.ts';
import type { Placement } from '../../../../shared/math/pose.ts';
import { pointToRoom } from '../../../../shared/math/pose.ts';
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
import { hasParent } from '../../../../shared/scene/mounts.ts';
import { objectRef, playerRef } from '../../../../shared/scene/refs.ts';
import { byShape, type Measure } from '../../../../shared/scene/scene.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Touch } from '../../../physics/touches.ts';
import type { Parts } from '../../core.ts';
import { frameOf, isPlayer, type Thing } from '../../motion/carriers.ts';
import type { TickMoves } from '../../motion/moves.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic, Step } from '../../state/mechanic.ts';
import { UndoMap, UndoSet } from '../../state/undo.ts';
import { carried, crossingsAlong, type Path, shareAlong } from './paths.ts';

type ZoneParts = Parts<
  | 'scene'
  | 'world'
  | 'players'
  | 'moves'
  | 'provisional'
  | 'saver'
  | 'rules'
  | 'changes'
  | 'setObjectField'
  | 'setPlayerField'
  | 'tickMs'
  | 'undo'
>;

interface Crossing {
  readonly zone: LiveObject;
  readonly subject: Thing;
  readonly entered: boolean;
  /** How far along the subject's path. It orders the crossings of one tick. */
  readonly at: number;
  /** The same as a share of the path's length. */
  readonly share?: number;
}

/** No zone notices another, so zones that overlap need not look at each other. */
const byMember: Measure = (kind) => (kind.zone ? null : byShape(kind));

/** Notices players and objects going in and out of zones: players' own steps as they come, and all other moves after each tick. */
export class Zones implements ServerMechanic {
  readonly roomApi: ServerMechanic['roomApi'] = {
    inside: (id) => {
      const { scene } = this.#room;
      const members = [...(this.#members.get(scene.byId.get(id) as LiveObject) ?? [])];
      const players = members.filter(isPlayer).sort((a, b) => a.number - b.number);
      const objects = members
        .filter((thing): thing is LiveObject => !isPlayer(thing))
        .sort((a, b) => a.index - b.index);
      return listInside(scene, players, objects, id);
    },
  };
  readonly #room: ZoneParts;
  readonly #enabled: boolean;
  readonly #members: Map<LiveObject, Set<Thing>>;
  /** Each subject's crossings that are still provisional, oldest first. */
  readonly #waiting: Map<Thing, readonly Crossing[]>;

  constructor(room: ZoneParts) {
    this.#room = room;
    this.#members = new UndoMap(room.undo);
    this.#waiting = new UndoMap(room.undo);
    this.#enabled = room.world.kinds.some(({ zone }) => zone);
  }

  onLoad(): void {
    const { scene, players, moves } = this.#room;
    for (const subject of [...scene.objects.values(), ...players.values()]) {
      if (subject.zones.length === 0) continue;
      const zones = subject.zones.flatMap((index) => scene.get(index) ?? []).filter(({ kind }) => kind.zone);
      for (const zone of zones) this.#membersOf(zone).add(subject);
      subject.zones = zones.map(({ index }) => index);
    }
    // A deploy or a restart may have left things on the other side of a zone's edge.
    for (const zone of this.#enabled ? scene.indexOf(byVolume) : []) moves.teleported(zone);
  }

  onConnect(player: LivePlayer): void {
    this.#step(player, player.head.position, true);
  }

  /** A client's word that it jumped is not taken, or it could skip a zone. */
  onPoses(player: LivePlayer, { from, passive, teleported }: Step): void {
    // A zone may be carried too, so a rider's way is judged together with the tick's other moves.
    const isCarried = passive || this.#room.moves.players.has(player);
    if (teleported || (!isCarried && !vec3.exactEquals(from, player.head.position)))
      this.#step(player, from, teleported);
  }

  /** One that a reset brings back left its zones when it was destroyed. */
  onSpawn(object: LiveObject): void {
    this.#room.setObjectField(object, 'zones', NO_ZONES);
  }

  onLeave(player: LivePlayer): void {
    this.#exitAll(player);
  }

  onDestroy(object: LiveObject): void {
    for (const crossing of [...(this.#waiting.get(object) ?? [])]) this.#end(crossing, true);
    this.#exitAll(object);
    for (const subject of [...(this.#members.get(object) ?? [])])
      this.#cross({ zone: object, subject, entered: false, at: 0 });
    this.#members.delete(object);
  }

  /** `touches` are this tick's, because a ball can go in and bounce out again within one. */
  judge(moves: TickMoves, touches: readonly Touch<LiveObject>[]): void {
    if (!this.#enabled) return;
    const bounces = new Map(touches.map(({ item, position }) => [item, position]));
    const near = new Map<Thing, Set<LiveObject>>();
    const pair = (subject: Thing, zone: LiveObject): unknown =>
      near.set(subject, (near.get(subject) ?? new Set()).add(zone));
    for (const thing of [...moves.objects.keys(), ...moves.players.keys()]) {
      if (isPlayer(thing) || !thing.kind.zone)
        for (const zone of this.#zonesNear(thing, pathOf(thing, moves, bounces))) pair(thing, zone);
      else
        for (const subject of this.#subjectsNear(thing, moves.objects.get(thing)?.from ?? thing)) pair(subject, thing);
    }
    this.#apply(
      [...near].flatMap(([subject, zones]) => {
        const teleported = !isPlayer(subject) && !!moves.objects.get(subject)?.teleported;
        return this.#crossings(subject, pathOf(subject, moves, bounces), teleported, zones, moves);
      }),
    );
  }

  #step(player: LivePlayer, from: ReadonlyVec3, teleported: boolean): void {
    if (!this.#enabled) return;
    const path = teleported ? [player.head.position] : [from, player.head.position];
    this.#apply(this.#crossings(player, path, teleported, this.#zonesNear(player, path), null));
  }

  #zonesNear(subject: Thing, path: Path): Set<LiveObject> {
    const { scene } = this.#room;
    const [first] = path as [ReadonlyVec3];
    const reach = Math.max(...path.map((point) => vec3.distance(first, point))) + (isPlayer(subject) ? MAX_HEIGHT : 0);
    const within = this.#zonesOf(subject).flatMap((index) => scene.get(index) ?? []);
    return new Set([...within, ...scene.indexOf(byVolume).near(first, reach)]);
  }

  #subjectsNear(zone: LiveObject, from: Placement): Thing[] {
    const { scene, players } = this.#room;
    const reach = (zone.kind.volume as Collider).radius * zone.scale + vec3.distance(from.position, zone.position);
    const people = [...players.values()].filter(
      ({ head }) => vec3.distance(head.position, zone.position) <= reach + MAX_HEIGHT,
    );
    return [...(this.#members.get(zone) ?? []), ...people, ...scene.indexOf(byMember).near(zone.position, reach)];
  }

  /** With `moves`, the path is taken relative to each zone's own move. */
  #crossings(
    subject: Thing,
    path: Path,
    teleported: boolean,
    zones: Iterable<LiveObject>,
    moves: TickMoves | null,
  ): Crossing[] {
    const { scene } = this.#room;
    const found: Crossing[] = [];
    let heights: [number, number] | null = isPlayer(subject) ? null : [0, 0];
    const within = new Set(this.#zonesOf(subject));
    for (const zone of zones) {
      const was = within.has(zone.index);
      if (!(isPlayer(subject) ? noticesPlayer(zone, subject.number) : noticesObject(scene, zone, subject))) {
        if (was) found.push({ zone, subject, entered: false, at: 0 });
        continue;
      }
      heights ??= [heightAt(scene, path[0] as ReadonlyVec3), heightAt(scene, path.at(-1) as ReadonlyVec3)];
      const move = moves?.objects.get(zone);
      const relative = move?.teleported ? path.slice(-1) : move ? carried(path, move.from, zone) : path;
      for (const [entered, at] of crossingsAlong(zone, relative, teleported || !!move?.teleported, heights, was))
        found.push({ zone, subject, entered, at, share: shareAlong(relative, at) });
    }
    return found;
  }

  #apply(crossings: Crossing[]): void {
    const { provisional, tickMs } = this.#room;
    for (const crossing of crossings.sort((a, b) => a.at - b.at)) {
      const { subject, share = 1 } = crossing;
      this.#waiting.set(subject, [...(this.#waiting.get(subject) ?? []), crossing]);
      if (isPlayer(subject)) this.#end(crossing, true);
      else provisional.after([subject], tickMs - (1 - share) * TICK_MS, (happened) => this.#end(crossing, happened));
    }
  }

  #end(crossing: Crossing, happened: boolean): void {
    const { subject, zone } = crossing;
    const waiting = this.#waiting.get(subject) ?? [];
    if (!waiting.includes(crossing)) return;
    if (waiting.length === 1) this.#waiting.delete(subject);
    else this.#waiting.set(subject, waiting.toSpliced(waiting.indexOf(crossing), 1));
    if (happened && !zone.destroyed) this.#cross(crossing);
  }

  /** The zones that a subject is in, counting the crossings that are still provisional. */
  #zonesOf(subject: Thing): readonly number[] {
    let { zones } = subject;
    for (const { zone, entered } of this.#waiting.get(subject) ?? [])
      zones = entered ? [...zones, zone.index] : zones.filter((index) => index !== zone.index);
    return zones;
  }

  #exitAll(subject: Thing): void {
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
    // The member's row has its own pose. With those of the zone and of any carrier, a restart finds it on the same side.
    const isCarried = (object && hasParent(object.mount)) || frameOf(room, subject);
    if (isCarried || hasParent(zone.mount) || room.saver.checkpointed.has(zone)) room.saver.checkpoint();
    const ref = isPlayer(subject) ? playerRef(subject.number) : objectRef(subject.index);
    room.changes.event({ type: 'crossed', zone: zone.index, ref, entered });
    const event = { zone: zone.view, player: player?.view ?? null, object: object?.view ?? null };
    room.rules.notify(entered ? 'onEnter' : 'onExit', event as RuleEvents['onEnter']);
  }

  #membersOf(zone: LiveObject): Set<Thing> {
    const members = this.#members.get(zone) ?? new UndoSet<Thing>(this.#room.undo);
    this.#members.set(zone, members);
    return members;
  }
}

function pathOf(subject: Thing, moves: TickMoves, bounces: ReadonlyMap<LiveObject, ReadonlyVec3>): Path {
  if (isPlayer(subject)) return [moves.players.get(subject) ?? subject.head.position, subject.head.position];
  const [start, end] = [middleOf(subject, moves.objects.get(subject)?.from ?? subject), middleOf(subject, subject)];
  const contact = subject.kind.falls && !isHeld(subject) ? bounces.get(subject) : undefined;
  if (!contact) return [start, end];
  // Its middle turned back a radius short of the contact.
  const share = 1 - (subject.collider.radius * subject.scale) / vec3.distance(start, contact);
  return share > 0 ? [start, vec3.lerp(newVec3(), start, contact, share) as Vec3, end] : [start, end];
}

function middleOf({ collider }: LiveObject, at: Placement): Vec3 {
  return pointToRoom(newVec3(), at, collider.core, at.scale);
}
