import { BitWriter } from '../../../shared/wire/bits.ts';
import type { DownRecord } from '../../../shared/wire/downstream.ts';
import type { RoomOutput } from '../host/contract.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import { LIVE_SAMPLES, writeMotion } from '../state/motion-samples.ts';
import type { RoomState } from '../state/room-state.ts';
import { Thinner } from '../state/thinner.ts';
import type { Viewer } from '../state/viewer.ts';
import { endRecords, startFrame, toMessages, writeRecords } from './framing.ts';
import { paceOf } from './pace.ts';
import { changedState, type Restricted, restrictedChanges, sharedCoders, wholeState } from './records.ts';
import { waitingTheirTurn } from './turns.ts';

export type Send = RoomOutput['sends'][number];

/** What all the viewers' frames are made from. Between ticks it has no players. */
interface News {
  readonly isTick: boolean;
  readonly records: readonly DownRecord[];
  readonly restricted: readonly Restricted[];
  /** In the order of their numbers, as are their `packets`. The `speakers` are those who have moved. */
  readonly players: readonly LivePlayer[];
  readonly packets: readonly BitWriter[];
  readonly speakers: readonly LivePlayer[];
}

const shared = new BitWriter();
const motion = new BitWriter();
const thinTick = new BitWriter();
const frame = new BitWriter();

/** Writes one frame for each viewer that has anything to hear. An answer is in the same frame as what it changed. */
export function sendFrames(room: RoomState, isTick: boolean): Send[] {
  const { changes, nowMs } = room;
  const sends: Send[] = [];
  updateWatched(room);
  // Poses alone wait for the tick.
  if (!isTick && changes.pace && changes.isEmpty && !isAnyoneWaiting(room)) return sends;
  updatePace(room, isTick);
  const news = gatherNews(room, isTick);
  for (const viewer of room.viewers) {
    const whole = viewer.isSnapshotDue;
    if (writeFrame(room, viewer, news)) send(viewer, whole, nowMs, sends);
    if (whole) Object.assign(viewer, { wantsSnapshot: false, known: [], thin: null });
    if (!viewer.wantsSnapshot && (viewer.backlog.isBlocked || viewer.backlog.budget))
      viewer.thin ??= new Thinner(LIVE_SAMPLES, changes.moving, room.players.values(), nowMs);
    if (isOwedTick(viewer)) room.stayAwake();
  }
  changes.clear();
  return sends;
}

/** What a viewer with no player would be sent if frames were written now, or null. It changes nothing, so a rule may call it. */
export function peekFrame(room: RoomState, { own, wantsSnapshot }: Viewer): Uint8Array | null {
  const state = wantsSnapshot
    ? wholeState(room, null, [])
    : [...changedState(room), ...restrictedChanges(room).flatMap((recordFor) => recordFor(null) ?? [])];
  const records = [...state, ...own];
  if (records.length === 0) return null;
  return endRecords(writeRecords(startFrame(new BitWriter(), room.tickMs), records), false).toBytes();
}

/** Also codes what everyone is sent: the records into `shared`, the objects into `motion`, and each player's packet. */
function gatherNews(room: RoomState, isTick: boolean): News {
  const { changes } = room;
  const records = [...changedState(room)];
  writeRecords(shared.clear(), records);
  const restricted = restrictedChanges(room);
  const players = isTick ? [...room.players.values()].sort((a, b) => a.number - b.number) : [];
  const speakers = players.filter((player) => player.stream.encode(player));
  if (isTick) {
    writeMotion(motion.clear(), LIVE_SAMPLES, changes.moving, changes.starting, waitingTheirTurn(room));
    changes.starting.clear();
  }
  return { isTick, records, restricted, players, speakers, packets: players.map(({ stream }) => stream.bits) };
}

/** Fills `frame`, and returns whether the viewer has anything to hear. */
function writeFrame(room: RoomState, viewer: Viewer, news: News): boolean {
  const { player, own, isSnapshotDue: whole } = viewer;
  const { restricted, speakers } = news;
  const number = player?.number ?? null;
  if (restricted.length > 0 && !whole) own.unshift(...restricted.flatMap((recordFor) => recordFor(number) ?? []));
  if (whole && room.watched) own.push(watchedRecord(room));
  const hasMoved = room.changes.moving.size > 0 || speakers.length > (speakers[0] === player ? 1 : 0);
  const ticks = viewer.thin
    ? thinOut(room, viewer, viewer.thin, news)
    : news.isTick && !viewer.wantsSnapshot && hasMoved;
  if (!whole && !ticks && shared.length + own.length === 0) return false;

  startFrame(frame, room.tickMs);
  if (whole) writeRecords(frame, wholeState(room, number, viewer.known));
  else frame.append(shared);
  if (own.length > 0) writeRecords(frame, own.splice(0));
  endRecords(frame, ticks);
  if (ticks && viewer.thin) {
    frame.append(thinTick);
  } else if (ticks) {
    const ownPacket = player?.stream.bits;
    for (const bits of news.packets) if (bits !== ownPacket) frame.append(bits);
    frame.append(motion);
  }
  return true;
}

/** For a viewer on a slow link. Returns whether it gets a tick, which is then in `thinTick`. */
function thinOut(room: RoomState, viewer: Viewer, thin: Thinner<LiveObject>, news: News): boolean {
  const { player, own, backlog } = viewer;
  const isOther = (other: unknown): boolean => other !== player;
  thin.follow(news.records, news.speakers.filter(isOther));
  if (thin.skips(backlog, news.isTick, room.nowMs) || !news.isTick || viewer.wantsSnapshot) return false;
  if (thin.hasRecovered(room.nowMs)) {
    for (const next of sharedCoders(room)) own.push(next);
    viewer.thin = backlog.budget = null;
    return false;
  }
  const ticks = thin.writeTick(thinTick.clear(), news.players.filter(isOther));
  const skipped = thin.takeSkipped();
  if (ticks) own.push(...skipped);
  return ticks;
}

function send({ sink, socket, backlog, player }: Viewer, whole: boolean, nowMs: number, sends: Send[]): void {
  if (sink) return sink(frame.toBytes());
  for (const bytes of toMessages(frame.toBytes(), (whole && player?.token) || undefined)) {
    backlog.sent(bytes.length, whole, nowMs);
    sends.push({ socket, bytes });
  }
}

/** Poses were held back, and the link will take them without the client saying more. */
function isOwedTick({ thin, backlog }: Viewer): boolean {
  return thin !== null && !backlog.isBlocked && thin.isBehind;
}

function isAnyoneWaiting({ viewers, nowMs, awakeUntilMs }: RoomState): boolean {
  for (const viewer of viewers) {
    if (viewer.own.length > 0 || viewer.isSnapshotDue) return true;
    if (nowMs >= awakeUntilMs && isOwedTick(viewer)) return true;
  }
  return false;
}

function updateWatched(room: RoomState): void {
  if (room.onlookers === room.watched) return;
  room.watched = room.onlookers;
  room.changes.event(watchedRecord(room));
}

function watchedRecord({ watched }: RoomState): DownRecord {
  return { type: 'watched', watched: watched !== null, recording: watched === 'recording' };
}

function updatePace(room: RoomState, isTick: boolean): void {
  const { changes } = room;
  if (changes.pace && !isTick && changes.players.size + changes.removals.size === 0) return;
  const pace = paceOf(room);
  // Clients that stayed through a sleep know the pace of a room where nothing is held, which is this one.
  const known = changes.pace ?? pace;
  if (pace.holdingHz !== known.holdingHz || pace.otherHz !== known.otherHz || pace.highHz !== known.highHz)
    changes.event(pace);
  changes.pace = pace;
}
