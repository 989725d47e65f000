import type { Player, SourcePose } from '../../../shared/api/views.ts';
import { offsetToAim, withAim } from '../../../shared/math/aim.ts';
import { headingOfFrame, unpackHeading, wrapAngle } from '../../../shared/math/heading.ts';
import { History, newSample } from '../../../shared/math/history.ts';
import { inFrame, type MutablePose, newPose, type Pose, poseToRoom, ROOM_FRAME } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import { PLAYER_FIELDS } from '../../../shared/scene/field-table.ts';
import { withPlayerGetters } from '../../../shared/scene/player-view.ts';
import { playerId } from '../../../shared/scene/scene.ts';
import { type BitReader, MalformedError } from '../../../shared/wire/bits.ts';
import { PAUSE_MS, type RecordOf } from '../../../shared/wire/downstream.ts';
import { AIMS, HEAD, hasSlot, newPacket, PacketCoder, SLOTS, slotInRecord } from '../../../shared/wire/packets.ts';
import { dataAfter } from '../../../shared/wire/patches.ts';
import { type Data, sameData } from '../../../shared/world/json.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { Client } from '../core.ts';
import { Jumps } from '../render/jumps.ts';
import { Playout } from '../render/playout.ts';
import { HAND_LEAD_MS } from '../render/render-poses.ts';
import { findPlayer, type ShownPlayer } from '../state.ts';

const packet = newPacket();
const NOWHERE = newPose();

export function applyPlayer(client: Client, record: RecordOf<'player'>): void {
  const known = findPlayer(client, record.number);
  if (!known && !record.stream) throw new MalformedError(`there is no player ${record.number}`);
  const player = known ?? addPlayer(client, record.number);
  const { away, data } = player;
  player.name = record.name ?? player.name;
  player.away = record.away ?? away;
  player.npc = record.npc ?? player.npc;
  const before = { ...player.confirmed };
  const fields = { ...record, data: dataAfter(before.data, record) };
  PLAYER_FIELDS.copy(player.confirmed, fields);
  PLAYER_FIELDS.copy(player, fields);
  if (known) for (const mechanic of client.mechanics) mechanic.onPlayer?.(player, before);
  if (record.stream) takeUpStream(client, player, record.stream);
  if (player.number === client.me.number && player.data === data) return;

  const event = { player: player.view };
  if (!known) client.events.emit('playerJoined', event);
  else if (player.away !== away) client.events.emit(player.away ? 'playerDropped' : 'playerResumed', event);
  if (known && !sameData(data, player.data)) client.events.emit('dataChanged', { id: player.view.id });
  // Someone who was alone has not been streaming.
  if (record.stream) client.sender.sendSoon();
}

export function removePlayer(client: Client, player: ShownPlayer): void {
  client.players = client.players.filter((other) => other !== player);
  client.playerViews.delete(player.view.id);
  client.events.emit('playerLeft', { player: player.view });
}

export function readPlayerPacket(client: Client, player: ShownPlayer, reader: BitReader, skippedMs: number): void {
  player.coder.read(reader, packet);
  measureFrom(client, player, packet.frame);
  const { gapMs } = packet;
  const paused = gapMs > PAUSE_MS + skippedMs;
  const intervalMs = paused ? TICK_MS + skippedMs : gapMs;
  player.stampMs += gapMs;
  if (gapMs > 0) player.playout.observe(player.stampMs, Math.max(0, intervalMs - skippedMs), client.nowMs, skippedMs);
  // It is not wrapped, so that drawing takes the short way round.
  player.newestHeading += wrapAngle(unpackHeading(packet.heading) - player.newestHeading);
  if (paused) player.tickTimes.add(player.stampMs - intervalMs, NOWHERE, client.roomMs - intervalMs, false);
  player.tickTimes.add(player.stampMs, NOWHERE, client.roomMs, packet.jumped);
  if (packet.jumped) player.jumps.add(player.stampMs);
  for (let slot = 0; packet.tracked >> slot; slot++) {
    if (!hasSlot(packet.tracked, slot)) continue;
    const history = player.histories[slot] as History;
    const pose = packet.poses[slot] as MutablePose;
    quat.normalize(pose.rotation, pose.rotation);
    if (!hasSlot(player.tracked, slot)) startAt(player, slot, pose);
    else if (paused) history.restUntil(player.stampMs - intervalMs);
    history.add(player.stampMs, pose, player.newestHeading, packet.jumped);
  }
  player.tracked = packet.tracked;
  for (const mechanic of client.mechanics) mechanic.onPacket?.(player, intervalMs);
}

function takeUpStream(
  client: Client,
  player: ShownPlayer,
  { coder, frame, poses, heading }: NonNullable<RecordOf<'player'>['stream']>,
): void {
  measureFrom(client, player, frame);
  player.coder.restore(coder);
  player.newestHeading = unpackHeading(heading);
  player.heading = unpackHeading(heading, player.frame);
  for (const mechanic of client.mechanics) mechanic.onPacket?.(player, 0);
  player.playout = new Playout();
  player.tickTimes.clear();
  player.tracked = 0;
  for (const [index, pose] of poses.entries()) {
    const slot = slotInRecord(index);
    if (!pose) continue;
    player.tracked |= 1 << slot;
    startAt(player, slot, pose);
  }
}

function startAt(player: ShownPlayer, slot: number, pose: Pose): void {
  const history = player.histories[slot] as History;
  history.clear();
  history.add(player.stampMs, pose, player.newestHeading, false);
  if (slot >= AIMS) return;
  player.jumps.add();
  poseToRoom(player.poses[slot] as MutablePose, player.frame ?? ROOM_FRAME, pose);
}

/** The samples that are still to be drawn move to the new frame, so that the player is drawn on without a jump. */
function measureFrom({ scene }: Client, player: ShownPlayer, index: number | null): void {
  if (index === (player.frame?.index ?? null)) return;
  const before = player.frame ?? ROOM_FRAME;
  const frame = index === null ? null : { ...newPose(scene.get(index) ?? undefined), index };
  player.frame = frame;
  const turn = headingOfFrame(before) - headingOfFrame(frame);
  player.newestHeading += turn;
  for (const history of player.histories.slice(0, AIMS)) {
    history.transform((pose) => {
      pose.value += turn;
      poseToRoom(pose, before, pose);
      inFrame(pose, frame, pose);
    });
  }
}

export function addPlayer(client: Client, number: number): ShownPlayer {
  const { me, world } = client;
  const poses = Array.from({ length: AIMS }, () => newPose());
  // An aim is worked out when it is read, so a game that draws none spends nothing on it in a frame.
  const sources = me.sources.map(({ index, raw, aim }) => {
    const hand = poses[index] as Pose;
    const offset = (): Pose =>
      hasSlot(player.tracked, AIMS + index)
        ? (player.histories[AIMS + index] as History).readAhead(newSample(), player.playout, HAND_LEAD_MS)
        : ROOM_FRAME;
    return [withAim(raw, () => aim), withAim(hand, () => offsetToAim(hand, offset()))] as const;
  });
  const pose = (name: string): SourcePose | null => {
    const slot = world.sources.indexOf(name);
    const own = me.sources[slot];
    const isOwn = number === me.number;
    const isShown = isOwn ? own?.tracked && own.enabled : hasSlot(player.tracked, slot);
    return (isShown && sources[slot]?.[isOwn ? 0 : 1]) || null;
  };
  const view = {
    id: playerId(number),
    pose,
    get name(): string {
      return player.name;
    },
    get npc(): boolean {
      return player.npc;
    },
    get away(): boolean {
      return player.away;
    },
    get data(): Data {
      return player.data;
    },
    get head(): Pose {
      return number === me.number ? me.head : (player.poses[HEAD] as Pose);
    },
    get heading(): number {
      return number === me.number ? me.heading : player.heading;
    },
    get left(): SourcePose | null {
      return pose('left');
    },
    get right(): SourcePose | null {
      return pose('right');
    },
  } as Player;
  const player: ShownPlayer = {
    number,
    view,
    name: '',
    away: false,
    npc: false,
    ...PLAYER_FIELDS.initial(world),
    confirmed: PLAYER_FIELDS.initial(world),
    poses,
    tracked: 0,
    frame: null,
    histories: Array.from({ length: SLOTS }, () => new History()),
    tickTimes: new History(),
    coder: new PacketCoder(client.FingerCoder),
    playout: new Playout(),
    jumps: new Jumps(),
    newestHeading: 0,
    stampMs: 0,
  };
  withPlayerGetters(view, player, client.scene);
  client.players = [...client.players, player].sort((a, b) => a.number - b.number);
  client.playerViews.set(view.id, view);
  return player;
}
