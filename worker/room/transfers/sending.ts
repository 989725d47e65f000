import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, type Pose, poseToRoom } from '../../../shared/math/pose.ts';
import { bodyOf } from '../../../shared/scene/mounts.ts';
import { playerId } from '../../../shared/scene/scene.ts';
import { NONE } from '../../../shared/scene/state.ts';
import { INSIDE, View } from '../../../shared/scene/view.ts';
import * as field from '../../../shared/world/fields.ts';
import { copyData, type Data, jsonBytes } from '../../../shared/world/json.ts';
import { MAX_NAME_LENGTH } from '../../../shared/world/limits.ts';
import { sendOn } from '../connections/forwarding.ts';
import type { Room } from '../core.ts';
import { isPlayer, type Thing } from '../motion/carriers.ts';
import { removePlayer } from '../players/presence.ts';
import { Total } from '../rules/data-totals.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { Awaiting } from './awaiting.ts';
import type { Exchanges } from './exchanges.ts';
import { itemsOf, type Load, type Outgoing, type Parcel, type Traveller } from './formats.ts';
import { gather } from './gathering.ts';
import type { Loops } from './loops.ts';
import { pack, stateOf, withdraw } from './packing.ts';
import { randomName, type Sit, type Tie, type TransferError } from './parts.ts';
import { unpack } from './unpacking.ts';

const MAX_NAMED = 256;
const MAX_OBJECTS = 256;
const MAX_PARCEL_BYTES = 256 * 1024;
const MAX_IN_FLIGHT = 128;
/** Every unfinished transfer is read into memory on waking. */
const MAX_BYTES_IN_FLIGHT = 4 * 2 ** 20;
const RATE = { burst: 256, perSecond: 20 };
const ANSWER_MS = 10_000;
/** A room that was down asks once more. It may have been told yes, or even be a backup from before a commit. */
const AFTER_WAKING_MS = 3000;
/** A player whose eyes are further than this from a seat that is put back has walked away. */
const SEAT_REACH = 2;

const transferOptions = field.record({ data: field.orElse(copyData, {}), overflow: field.orElse(field.flag, false) });
const ROOM_NAME = new RegExp(`^[^\\p{Cc}\\p{Cs}]{1,${MAX_NAME_LENGTH}}(~\\d{1,3})?$`, 'u');

/** The side of a transfer in the room that is left, which alone decides how it ends. */
export class Sending {
  /** Objects are being taken out of play. */
  isWithdrawing = false;
  readonly #room: Room;
  readonly #exchanges: Exchanges;
  readonly #awaiting: Awaiting;
  readonly #loops: Loops;
  readonly #tie: Tie;
  readonly #sit: Sit;
  readonly #wokeMs: number;
  readonly #spent = { calls: 0, atMs: 0 };
  readonly #inFlight: Total;
  readonly #withdrawn = new WeakMap<Parcel['loads'], ReadonlyMap<string, LiveObject>>();

  constructor(room: Room, exchanges: Exchanges, awaiting: Awaiting, loops: Loops, tie: Tie, sit: Sit) {
    this.#room = room;
    this.#exchanges = exchanges;
    this.#awaiting = awaiting;
    this.#loops = loops;
    this.#sit = sit;
    this.#tie = tie;
    this.#wokeMs = room.nowMs;
    this.#inFlight = new Total('unfinished transfers', MAX_BYTES_IN_FLIGHT, () => jsonBytes(this.#outgoing()));
  }

  get nextDeadlineMs(): number {
    return Math.min(...this.#outgoing().map(([, row]) => this.#deadlineOf(row)));
  }

  /** Throws for a caller's mistake, before it changes anything. Any other failure goes to `onTransferDone`. */
  start(given: unknown, name: unknown, options: unknown = {}): string {
    const room = this.#room;
    const things = [...new Set(field.listOf(thingField, 1, MAX_NAMED)(given, 'transfer things'))];
    const to = field.text(name, 'transfer room').normalize('NFC');
    const { data, overflow } = transferOptions(options, 'transfer');
    if (!ROOM_NAME.test(to)) field.expected('transfer room', `a name of 1 to ${MAX_NAME_LENGTH} characters`, name);
    if (to.includes('/'))
      field.expected('transfer room', "the room's name, such as hole-1, and not its path or URL", name);
    if (to === room.name && !overflow) throw new TypeError(`transfer: this room is ${to}`);
    if (this.#outgoing().length >= MAX_IN_FLIGHT)
      throw new RangeError(`TooManyTransfers: the limit is ${MAX_IN_FLIGHT} unfinished`);
    const { tried, waitMs } = this.#loops.pace(things, to);
    this.#charge();
    // The revision keeps apart two simulations with one seed, where one has opened the other's rows.
    const id = `${randomName(room)}-${room.saver.revision}`;
    const full = overflow ? [room.name] : null;
    const plan = { peer: to, wanted: to, sinceMs: room.nowMs + waitMs, tried, full };
    const error = this.#obstacle(things, to) ?? this.#begin(id, things, data, plan);
    if (error) {
      this.#loops.failed(things, to, error, tried, false);
      this.#report(id, to, data, error);
    }
    return id;
  }

  /** What this hand had when its player's transfer began. After the decision, the page lets go in the far room instead. */
  gripOf(player: LivePlayer, hand: number): { object: LiveObject | undefined; end(): void } | null {
    const { world, leaving } = this.#room;
    const name = world.sources[hand];
    for (const [id, row] of leaving.has(player.number) ? this.#outgoing() : []) {
      const { parcel } = row;
      const traveller = parcel.players.find(({ number }) => number === player.number);
      const thing = traveller?.things.find(({ grips }) => grips.some(({ source }) => source === name));
      if (!traveller || !thing) continue;
      const grips = thing.grips.filter(({ source }) => source !== name);
      const things = traveller.things.flatMap((each) => (each !== thing ? each : grips[0] ? { ...thing, grips } : []));
      const players = parcel.players.map((each) => (each === traveller ? { ...each, things } : each));
      const item = itemsOf(parcel).find(({ uid }) => uid === thing.uid);
      return {
        object: this.#withdrawn.get(parcel.loads)?.get(item?.id ?? ''),
        end: (): void => {
          if (!row.passes) this.#exchanges.set(id, { ...row, parcel: { ...parcel, players } });
        },
      };
    }
    return null;
  }

  /** Fails the transfers that have waited too long, or have lost a player. */
  expire(): void {
    const room = this.#room;
    for (const [id, row] of this.#outgoing()) {
      if (row.passes) continue;
      const lost = row.parcel.players.find(({ number }) => !room.players.has(number));
      if (lost) this.fail(id, row, `Gone: ${playerId(lost.number)} has left`);
      else if (this.#deadlineOf(row) <= room.nowMs)
        this.fail(id, row, `Unreachable: ${row.peer} has not answered in ${ANSWER_MS} ms`);
    }
  }

  /** The decision. The commit holds the whole parcel, so from here on nothing depends on the far room's reservation. */
  commit(id: string, row: Outgoing, passes: readonly string[]): void {
    const { players } = this.#room;
    const { parcel } = row;
    const travellers = parcel.players.map((each) => ({ ...each, ...stateOf(players.get(each.number) as LivePlayer) }));
    this.#exchanges.set(id, { ...row, parcel: { ...parcel, players: travellers }, passes });
  }

  /** The far room has them, so their clients can be told where to go. */
  finish(id: string, { parcel, passes, peer }: Outgoing): void {
    this.#exchanges.set(id, undefined);
    for (const [place, traveller] of parcel.players.entries()) this.#sendOn(traveller, peer, passes?.[place] as string);
    this.#report(id, peer, parcel.data, null);
  }

  /** One `abort` is enough, since a far room that misses it will ask. */
  fail(id: string, { parcel, peer, wanted, tried = [] }: Outgoing, error: TransferError): void {
    const room = this.#room;
    const { players } = room;
    this.#exchanges.set(id, undefined);
    this.#exchanges.send(id, peer, { type: 'abort' });
    const objects = unpack(room, this.#tie, parcel, {
      isReturn: true,
      withdrawn: this.#withdrawn.get(parcel.loads),
      playerOf: (number) => number,
      frameOf: (load) => this.#placeOf(load),
    });
    const party = parcel.players.flatMap(({ number }) => players.get(number) ?? []);
    this.#loops.failed([...objects, ...party], wanted, error, tried, objects.length > 0);
    for (const { number, things, seat: seatUid } of parcel.players) {
      const player = players.get(number);
      if (!player) continue;
      this.#awaiting.give(player, things);
      const seat = objects.find(({ uid, kind }) => uid === seatUid && kind.sit);
      if (
        seat &&
        player.sittingOn === null &&
        vec3.distance(player.head.position, seat.position) < SEAT_REACH + seat.collider.radius * seat.scale
      )
        this.#sit(player, seat);
    }
    this.#report(id, wanted, parcel.data, error);
  }

  #outgoing(): [string, Outgoing][] {
    return [...this.#exchanges.rows].filter((entry): entry is [string, Outgoing] => entry[1].role === 'outgoing');
  }

  #deadlineOf({ passes, sinceMs }: Outgoing): number {
    return passes ? Infinity : Math.ceil(Math.max(sinceMs + ANSWER_MS, this.#wokeMs + AFTER_WAKING_MS));
  }

  #charge(): void {
    const { nowMs, undo } = this.#room;
    const spent = this.#spent;
    const calls = Math.max(0, spent.calls - ((nowMs - spent.atMs) / 1000) * RATE.perSecond) + 1;
    if (calls > RATE.burst) throw new RangeError(`TooManyTransfers: the limit is ${RATE.perSecond} a second`);
    undo.keep(spent);
    Object.assign(spent, { calls, atMs: nowMs });
  }

  #obstacle(things: readonly Thing[], to: string): TransferError | null {
    const { players, scene, leaving, hasPost } = this.#room;
    for (const thing of things) {
      const { id } = thing.view;
      // It may also be from before a restart, or from another room of a test.
      if ((isPlayer(thing) ? players.get(thing.number) : scene.get(thing.index)) !== thing)
        return `Gone: ${id} is not in this room`;
      if (isPlayer(thing) && leaving.has(thing.number)) return `Busy: ${id} is in another transfer`;
    }
    return hasPost ? this.#loops.obstacle(things, to) : 'NoSuchRoom: this room has no other rooms to send to';
  }

  #begin(
    id: string,
    things: readonly Thing[],
    data: Data,
    plan: Omit<Outgoing, 'role' | 'parcel' | 'passes'>,
  ): TransferError | null {
    const room = this.#room;
    const players = things.filter(isPlayer);
    const groups = gather(
      room,
      players,
      things.filter((thing): thing is LiveObject => !isPlayer(thing)),
    );
    if (typeof groups === 'string') return groups;
    const parcel = pack(room, players, groups, data);
    const [count, bytes] = [itemsOf(parcel).length, jsonBytes(parcel)];
    if (count > MAX_OBJECTS) return `TooManyObjects: ${count} would go, and one transfer takes ${MAX_OBJECTS}`;
    if (bytes > MAX_PARCEL_BYTES)
      return `TooMuchData: ${bytes} bytes would go, and one transfer takes ${MAX_PARCEL_BYTES}`;
    this.#inFlight.allow(bytes);
    this.#withdrawn.set(parcel.loads, new Map(groups.flatMap(({ objects }) => objects.map((each) => [each.id, each]))));
    this.isWithdrawing = true;
    try {
      withdraw(room, groups);
    } finally {
      this.isWithdrawing = false;
    }
    for (const [place, player] of players.entries()) {
      const { journey } = parcel.players[place] as Traveller;
      room.setPlayerField(player, 'journey', player.journey ?? { id: journey, via: [], due: false });
    }
    this.#exchanges.set(id, { role: 'outgoing', ...plan, parcel, passes: null });
    return null;
  }

  #placeOf({ bearer, frame, on }: Load): Pose {
    const { players, scene } = this.#room;
    const player = players.get(bearer ?? 0);
    if (player) return bodyOf(player);
    const deck = on && scene.byId.get(on.id);
    const pose = newPose(frame);
    if (deck) poseToRoom(pose, deck, on);
    return pose;
  }

  #sendOn({ number, account, journey }: Traveller, to: string, pass: string): void {
    const room = this.#room;
    const player = room.players.get(number);
    // One who has left since the decision has a seat there, which runs out like any other.
    if (!player) return;
    const forward = { to, pass };
    if (player.token !== null) room.traces.set('token', player.token, { account, forward });
    if (account !== null) room.traces.set('account', account, { forward, journey, toldMs: [] });
    // A guest's row is kept under the journey, for a transfer that brings them back.
    const token = account === null ? journey : null;
    Object.assign(player, { token, journey: { id: journey, via: [], due: false }, awaited: NONE });
    if (player.connection) sendOn(room, player.connection, forward);
    else removePlayer(room, player, 'Transferred');
  }

  #report(id: string, to: string, transferData: Data, error: TransferError | null): void {
    const room = this.#room;
    // A veto's words are left out, since they are the game's and may be about private data.
    if (error) room.journal.log('info', 'transferFailed', { id, to, reason: error.split(':')[0] as string });
    else room.journal.log('info', 'transferred', { id, to });
    room.rules.notify('onTransferDone', { id, to, error, transferData });
    if (room.rules.has('onTick')) room.stayAwake();
  }
}

function thingField(value: unknown, path: string): Thing {
  const inside: { player?: LivePlayer; object?: LiveObject } = value instanceof View ? value[INSIDE]() : {};
  const thing = inside.player ?? inside.object;
  if (!thing || !('storedData' in thing)) return field.expected(path, "one of the room's players or objects", value);
  if (isPlayer(thing) && thing.npcKey !== null)
    throw new TypeError(`${path}: an NPC cannot leave the rules that play it`);
  return thing;
}
