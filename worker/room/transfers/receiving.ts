import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, type Pose, poseToRoom } from '../../../shared/math/pose.ts';
import { bodyOf } from '../../../shared/scene/mounts.ts';
import { firstSolid, isWalledOff, NOBODY } from '../../../shared/scene/sight.ts';
import { PASS_PREFIX } from '../../../shared/wire/passes.ts';
import { copyData, type Data } from '../../../shared/world/json.ts';
import { eyesAbove, type Spot } from '../../../shared/world/places.ts';
import type { Room } from '../core.ts';
import { type PlayerRow, StorageError } from '../host/storage-format.ts';
import { START_FAILED, startOnce } from '../loading/opening.ts';
import { createPlayer, newPlayer } from '../players/creating.ts';
import { makeRoom } from '../players/presence.ts';
import { nextSpawn } from '../poses/places.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { Awaiting } from './awaiting.ts';
import type { Exchanges } from './exchanges.ts';
import { itemsOf, type Load, type Parcel, type Reply, type Traveller } from './formats.ts';
import type { Loops } from './loops.ts';
import { randomName, type Tie, type TransferError } from './parts.ts';
import { kindNamed, unpack } from './unpacking.ts';
import { askRules, findMisfit } from './vetting.ts';

const MAX_RESERVATIONS = 256;
/** The first room of a journey and the latest others. An earlier one stops sending a player on by itself. */
const MAX_VIA = 8;
/** Ground that is further below a spawn point than this is a drop. */
const MAX_STEP_DOWN = 0.5;
const LATER: Reply = { type: 'later' };

/** The side of a transfer in the room that it reaches. Any message may come late, or again. */
export class Receiving {
  readonly #room: Room;
  readonly #exchanges: Exchanges;
  readonly #awaiting: Awaiting;
  readonly #loops: Loops;
  readonly #tie: Tie;

  constructor(room: Room, exchanges: Exchanges, awaiting: Awaiting, loops: Loops, tie: Tie) {
    this.#room = room;
    this.#exchanges = exchanges;
    this.#awaiting = awaiting;
    this.#loops = loops;
    this.#tie = tie;
  }

  prepare(id: string, from: string, parcel: Parcel, seal: string): Reply {
    const room = this.#room;
    const { rows } = this.#exchanges;
    const known = rows.get(id) ?? room.traces.get('receipt', id);
    if (known) return 'passes' in known && known.passes ? { type: 'prepared', passes: known.passes } : LATER;
    const reservations = [...rows.values()].filter(({ role }) => role === 'reservation');
    if (reservations.length >= MAX_RESERVATIONS || this.#isAnyLeaving(parcel)) return LATER;
    const seats = parcel.players.filter((each) => !this.#seated(each)).length;
    // No instance has more seats than this one.
    const refuse = (error: TransferError): Reply => ({
      type: 'refused',
      error,
      final: !error.startsWith('RoomFull') || seats > room.world.limits.maxPlayers,
    });
    if (!startOnce(room)) return refuse(`Refused: ${START_FAILED}`);
    const error = findMisfit(room, parcel, seats) ?? askRules(room, parcel, from);
    if (error) return refuse(error);
    room.saver.started = true;
    const passes = parcel.players.map(() => `${PASS_PREFIX}${seal}.${randomName(room)}`);
    const objects = itemsOf(parcel).length;
    this.#exchanges.set(id, { role: 'reservation', peer: from, sinceMs: room.nowMs, passes, seats, objects });
    return { type: 'prepared', passes };
  }

  /** It needs no reservation, so even a room that has been erased or imported over meanwhile loses nothing. */
  commit(id: string, from: string, parcel: Parcel, passes: readonly string[]): Reply {
    const room = this.#room;
    if (room.traces.get('receipt', id)) return { type: 'done' };
    if (this.#isAnyLeaving(parcel) || !startOnce(room)) return LATER;
    room.saver.started = true;
    this.cancel(id);
    room.traces.set('receipt', id, { passes });
    const provenance = { from, transferData: parcel.data };
    const players = new Map<number, LivePlayer>();
    for (const [place, traveller] of parcel.players.entries()) {
      const seated = this.#seated(traveller);
      const player = seated ?? this.#seat(traveller, players.get(traveller.beside?.number ?? 0));
      // Queued first, so that no other rule hears of the player before it.
      if (!seated) room.rules.notify('onJoin', { player: player.view, ticketData: {}, ...provenance });
      this.#settleIn(player, traveller, from, passes[place] as string);
      players.set(traveller.number, player);
    }
    const pile = this.#pile();
    const objects = unpack(room, this.#tie, parcel, {
      isReturn: false,
      playerOf: (number) => players.get(number)?.number,
      frameOf: (load) => (load.bearer === null ? pile(load) : bodyOf(players.get(load.bearer) as LivePlayer)),
    });
    const bearers = new Map(parcel.loads.flatMap(({ bearer, items }) => items.map(({ uid }) => [uid, bearer])));
    for (const object of objects) {
      const player = players.get(bearers.get(object.uid as string) ?? 0)?.view ?? null;
      this.#loops.arrived(object);
      room.rules.notify('onReceive', { object: object.view, player, ...provenance });
    }
    for (const { number, things } of parcel.players) {
      const player = players.get(number) as LivePlayer;
      const had = this.#awaiting
        .makeWay(player, things)
        .filter(({ uid }) => !player.awaited.some((each) => each.uid === uid));
      this.#awaiting.give(player, [...things, ...had]);
    }
    room.journal.log('info', 'received', { id, from, players: players.size, objects: objects.length });
    if (room.rules.has('onTick')) room.stayAwake();
    return { type: 'done' };
  }

  cancel(id: string): void {
    if (this.#exchanges.rows.get(id)?.role === 'reservation') this.#exchanges.set(id, undefined);
  }

  #seated({ account, journey }: Traveller): LivePlayer | undefined {
    const isSame = (player: LivePlayer): boolean =>
      player.account === account && (account !== null || player.journey?.id === journey);
    return [...this.#room.players.values()].find(isSame);
  }

  /** As when a transfer is bounced straight back, and overtakes the reply to its own commit. */
  #isAnyLeaving({ players }: Parcel): boolean {
    return players.some((traveller) => this.#room.leaving.has(this.#seated(traveller)?.number ?? 0));
  }

  /** A damaged row stays as it is for now, and must not hold up a transfer that is committed. */
  #departed({ account, journey }: Traveller): PlayerRow | undefined {
    const { passersBy, departed, journal } = this.#room;
    try {
      const passerBy = account === null && [...passersBy.values()].find(({ token }) => token === journey);
      return passerBy || departed.find(account, journey);
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
      journal.log('error', 'storageUnreadable', { error: error.message });
      return undefined;
    }
  }

  #seat(traveller: Traveller, leader: LivePlayer | undefined): LivePlayer {
    const room = this.#room;
    const { account, name } = traveller;
    makeRoom(room);
    const known = this.#departed(traveller);
    const spawn = leader && traveller.beside ? this.#spotBeside(leader, traveller.beside.offset) : nextSpawn(room);
    const place = { eyes: eyesAbove(spawn.position), floor: spawn.position, ceilingY: undefined };
    const player = known
      ? createPlayer(room, { ...known, ...place }, spawn.rotation ?? undefined)
      : newPlayer(room, { account }, spawn);
    const awayUntilMs = room.nowMs + room.world.limits.awayTimeoutMs;
    Object.assign(player, { name, awayUntilMs, reprieved: false, connectedMs: room.nowMs });
    room.riding.find(player);
    room.history.trailOf(player);
    room.saver.meta();
    room.changes.player(player, 'joined');
    room.journal.log('info', 'joined', { player: player.view.id, name, account });
    return player;
  }

  /** As they stood round their load, or as near to that as walls and edges allow. */
  #spotBeside(leader: LivePlayer, offset: Pose): Spot {
    const { scene } = this.#room;
    const { floor, head } = leader;
    const hasGround = ([x, y, z]: Spot['position']): boolean =>
      !!firstSolid(scene, eyesAbove([x, y, z]), [x, y - MAX_STEP_DOWN, z], NOBODY, null);
    const wanted = newPose();
    poseToRoom(wanted, bodyOf(leader), offset);
    const [fromX, , fromZ] = head.position;
    const spots = [1, 0.5, 0].map((share): Spot['position'] => [
      fromX + (wanted.position[0] - fromX) * share,
      floor[1],
      fromZ + (wanted.position[2] - fromZ) * share,
    ]);
    const own = spots[2] as Spot['position'];
    const isOpen = (spot: Spot['position']): boolean =>
      !isWalledOff(scene, head.position, eyesAbove(spot), NOBODY, null) && (hasGround(spot) || !hasGround(own));
    return { position: spots.find(isOpen) ?? own, rotation: wanted.rotation };
  }

  #settleIn(player: LivePlayer, traveller: Traveller, from: string, pass: string): void {
    const room = this.#room;
    const { world, traces } = room;
    const { account, journey } = traveller;
    const all = [...new Set([...(player.journey?.via ?? []), ...traveller.via, from])].filter(
      (each) => each !== room.name,
    );
    const via = account === null ? [] : all.toSpliced(1, Math.max(0, all.length - MAX_VIA));
    Object.assign(player, { token: pass, journey: { id: journey, via, due: true } });
    room.saver.player(player);
    if (account !== null) {
      traces.set('token', pass, { account });
      traces.set('account', account, undefined);
    }
    this.#carryOver(player, world.playerData, traveller.data, (patch) => player.view.setData(patch));
    if (world.playerPrivate)
      this.#carryOver(player, world.playerPrivate, traveller.private, (patch) => player.view.setPrivate(patch));
  }

  #carryOver(player: LivePlayer, first: Data, brought: Data, set: (patch: never) => void): void {
    const patch = Object.fromEntries(Object.entries(brought).filter(([key]) => Object.hasOwn(first, key)));
    try {
      set(copyData(patch, 'data') as never);
    } catch (error) {
      // Together with what they had here, it may be over a limit. The room that they left still has its copy.
      this.#room.journal.failure('dataNotCarried', error, { player: player.view.id });
    }
  }

  /** Puts each load that nobody bears over the first spawn point, clear of the floor and of the one before. */
  #pile(): (load: Load) => Pose {
    const { world } = this.#room;
    const top = newPose({ position: (world.spawns[0] as Spot).position, rotation: [0, 0, 0, 1] });
    return ({ items }) => {
      const reaches = items.map(
        ({ kind, pose, scale }) => vec3.length(pose.position) + (kindNamed(world, kind)?.collider.radius ?? 0) * scale,
      );
      top.position[1] += Math.max(...reaches);
      const frame = newPose(top);
      top.position[1] += Math.max(...reaches);
      return frame;
    };
  }
}
