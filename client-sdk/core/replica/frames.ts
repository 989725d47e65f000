import { newSample } from '../../../shared/math/history.ts';
import { blendPoses } from '../../../shared/math/pose.ts';
import { BitReader, MalformedError } from '../../../shared/wire/bits.ts';
import { bucketOf, ROOM_KEY } from '../../../shared/wire/digests.ts';
import {
  type DownRecord,
  FRAME_TIME_BITS,
  FRAME_TIME_SPAN,
  record,
  wireTime,
} from '../../../shared/wire/downstream.ts';
import { MotionCoder } from '../../../shared/wire/motion.ts';
import { dataAfter } from '../../../shared/wire/patches.ts';
import { sameData } from '../../../shared/world/json.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { RoomEvents } from '../api-events.ts';
import type { Client } from '../core.ts';
import { findPlayer, type ShownObject } from '../state.ts';
import { addObject, addSample, applyObject, holdStill, removeObject, resetObject } from './objects.ts';
import { Pieces } from './pieces.ts';
import { applyPlayer, readPlayerPacket, removePlayer } from './players.ts';

const sample = newSample();
const shown = newSample();

/** Applies one frame from the room to the confirmed state. Throws a `MalformedError` if it is not one. */
export function readFrame(client: Client, bytes: Uint8Array, mayBePair = client.watching): void {
  const reader = new BitReader(bytes);
  const gapMs = client.nowMs - client.roomHeardMs;
  // Only the low bits travel. The local clock says how many times they have gone round.
  const stepMs = wireTime(reader.read(FRAME_TIME_BITS) - client.roomMs);
  client.roomMs += stepMs + Math.max(0, Math.round((gapMs - stepMs) / FRAME_TIME_SPAN)) * FRAME_TIME_SPAN;
  client.roomHeardMs = client.nowMs;
  const records: DownRecord[] = [];
  while (reader.readFlag()) records.push(record.read(reader));
  const [first] = records;
  // A snapshot may take long to arrive, so it is timed by the frame that announces its pieces.
  const step = records.find((next) => 'rounds' in next || next.type === 'pieces');
  client.roomClock.heard(client.roomMs, client.nowMs, gapMs, step);
  if (first?.type === 'pieces') {
    client.pieces = new Pieces(first.bytes);
    client.token = first.token ?? client.token;
    return;
  }
  const whole = first?.type === 'snapshot';
  if (whole) applySnapshot(client, records, new Set(first.kept));
  else if (!client.online) throw new MalformedError('the first frame is not a snapshot');
  else for (const next of records) apply(client, next, false);
  for (const next of records) if (next.type === 'object' && next.mount) checkAncestry(client, next.index);
  client.prediction.recompute();
  if (whole) client.renderPoses.redrawAll();
  if (reader.readFlag())
    readTick(client, reader, TICK_MS * (records.find((next) => next.type === 'skipped')?.ticks ?? 0));
  // A busy relay puts two ticks in one message.
  const bytesLeft = reader.remaining >> 3;
  if (mayBePair && bytesLeft > 0) readFrame(client, bytes.subarray(-bytesLeft), false);
  else reader.finish();
}

function applySnapshot(client: Client, records: readonly DownRecord[], kept: ReadonlySet<number>): void {
  const { scene, world, events } = client;
  const objects = new Set(records.flatMap((next) => (next.type === 'object' ? [next.index] : [])));
  const players = new Set(records.flatMap((next) => (next.type === 'player' ? [next.number] : [])));
  const gone = new Set(records.flatMap((next) => (next.type === 'gone' ? [next.index] : [])));
  const dataBefore = new Map([...scene.objects.values()].map((object) => [object, object.confirmed.data]));
  for (const start of world.starts) {
    if (!scene.objects.has(start.index) && !gone.has(start.index))
      events.emit('spawned', { object: addObject(client, start).view });
  }
  const missing: ShownObject[] = [];
  for (const object of scene.objects.values()) {
    const { data } = object.confirmed;
    if (object.index < world.starts.length || objects.has(object.index)) resetObject(client, object);
    else missing.push(object);
    if (kept.has(bucketOf(object.index))) object.confirmed.data = data;
  }
  for (const player of client.players) if (!players.has(player.number)) removePlayer(client, player);
  client.moving.clear();
  client.sender.resetPace();
  client.recording = false;
  // A spectator gets no welcome.
  client.online ||= client.watching;
  client.playout.observe(client.roomMs, TICK_MS, client.nowMs);
  client.playout.advance(client.nowMs, 0);

  if (!kept.has(bucketOf(ROOM_KEY)) && !records.some((next) => next.type === 'room'))
    apply(client, { type: 'room', data: world.data }, true);
  for (const next of records) apply(client, next, true);
  // Last, so that the frame's events can still name them.
  for (const object of missing) if (scene.objects.has(object.index)) removeObject(client, object);
  if (!client.watching && !findPlayer(client, client.me.number))
    throw new MalformedError('the snapshot leaves this player out');
  for (const [object, data] of dataBefore) {
    const same = sameData(data, object.confirmed.data);
    if (!same && scene.objects.has(object.index)) events.emit('dataChanged', { id: object.id });
  }
}

function apply(client: Client, next: DownRecord, whole: boolean): void {
  const { world, me, events, scene } = client;
  switch (next.type) {
    case 'welcome':
      me.number = next.player;
      client.token = next.token;
      client.online = true;
      for (const [index, counter] of [...me.sources, me].entries()) {
        counter.lastNumber = Math.max(counter.lastNumber, next.numbers[index] ?? 0);
      }
      client.sender.welcomed();
      if (next.seatLost) events.emit('seatLost', {});
      return client.prediction.resumed();
    case 'settings':
      for (const source of me.sources) {
        const { enabled, tags, ...limits } = next.sources[source.index] ?? {
          enabled: true,
          tags: null,
          ...world.limits,
        };
        Object.assign(source, { allowed: enabled, allowedTags: tags, limits });
      }
      return;
    case 'moved': {
      // To a page that has only just loaded, even a resume is an arrival.
      const cause = me.epoch === 0 ? 'spawn' : next.cause;
      const rotation = cause === 'resume' ? null : next.rotation;
      me.epoch = next.epoch;
      client.riding?.beforePlaced(next.eyes);
      client.input.relocate(next.eyes, next.floor, rotation, cause === 'teleport');
      client.sender.placeEyes(next.eyes);
      return events.emit('moved', { position: next.floor, rotation, cause });
    }
    case 'corrected':
      client.riding?.beforePlaced(next.eyes);
      client.sender.placeEyes(next.eyes, true);
      return events.emit('corrected', { position: next.eyes });
    case 'pushed':
      return events.emit('pushed', { velocity: next.velocity });
    case 'answer':
      return client.prediction.answer(next.refusal, next.message);
    case 'probe':
      return client.sender.send({ type: 'echo' });
    case 'pace':
      client.sender.pace = next;
      return;
    case 'watched':
      client.sender.watched = next.watched;
      client.recording = next.recording;
      return client.sender.sendSoon();
    case 'room': {
      const data = dataAfter(client.data, next) ?? client.data;
      if (!sameData(client.data, data)) events.emit('dataChanged', { id: null });
      client.data = data;
      return;
    }
    case 'player':
      return applyPlayer(client, next);
    case 'left': {
      const player = findPlayer(client, next.number);
      if (player && player.number !== me.number) removePlayer(client, player);
      return;
    }
    case 'object':
      return applyObject(client, next, whole);
    case 'placed': {
      let index = -1;
      for (const { skip, pose } of next.objects) {
        index += skip + 1;
        applyObject(client, { type: 'object', index, rest: { jump: false, pose } }, whole);
      }
      return;
    }
    case 'gone': {
      const object = scene.get(next.index);
      if (object) removeObject(client, object);
      return;
    }
    case 'moving': {
      const object = objectAt(client, next.index);
      const coder = new MotionCoder(object.kind, next.coder);
      client.moving.delete(object);
      client.moving.set(object, coder);
      return takeMotion(client, object, coder);
    }
    case 'message':
      return events.emit('message', client.messages.read(world.toClient, next) as RoomEvents['message']);
    case 'snapshot':
    case 'clock':
    case 'pieces':
    case 'skipped':
      return;
    default:
      for (const { records } of client.mechanics) records?.[next.type]?.(next as never);
  }
}

function readTick(client: Client, reader: BitReader, skippedMs: number): void {
  const { moving, roomMs } = client;
  client.playout.observe(roomMs, TICK_MS, client.nowMs, skippedMs);
  client.sender.cadence.tickHeard(roomMs, client.nowMs);
  for (const player of client.players) {
    if (player.number !== client.me.number && reader.readFlag()) readPlayerPacket(client, player, reader, skippedMs);
  }
  for (const [object, coder] of moving) {
    coder.read(reader);
    takeMotion(client, object, coder);
  }
  while (reader.readFlag()) {
    const object = objectAt(client, reader.readUint());
    const coder = new MotionCoder(object.kind);
    coder.read(reader);
    moving.set(object, coder);
    holdStill(object, roomMs - TICK_MS - skippedMs);
    takeMotion(client, object, coder);
  }
}

function takeMotion(client: Client, object: ShownObject, coder: MotionCoder): void {
  coder.get(sample);
  // A sample that has to last for several ticks is reached in even steps.
  const ticksLeft = coder.lateTicks - coder.waited;
  if (ticksLeft > 0 && object.history?.newest(shown)) blendPoses(sample, shown, sample, 1 / (ticksLeft + 1));
  if (object.riding?.untilMs === Infinity) object.riding.history.add(client.roomMs, sample, 0, false);
  else addSample(object, client.roomMs, sample, sample.value, false);
  if (object.confirmed.claim?.player === client.me.number) object.lag = sample.value;
  client.renderPoses.animate(object);
}

function objectAt({ scene }: Client, index: number): ShownObject {
  const object = scene.get(index);
  if (!object) throw new MalformedError(`there is no object ${index}`);
  return object;
}

/** A cycle of parents would hang every walk up them. */
function checkAncestry({ scene }: Client, index: number): void {
  const first = scene.get(index);
  let steps = 0;
  for (let object = first; object; object = scene.get(object.confirmed.mount?.object)) {
    if (++steps <= scene.objects.size) continue;
    object.confirmed.mount = null;
    throw new MalformedError('objects are attached in a cycle');
  }
}
