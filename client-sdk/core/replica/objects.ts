import type { RoomObject } from '../../../shared/api/views.ts';
import { History } from '../../../shared/math/history.ts';
import { copyPlacement, copyPose, newPlacement, type Pose } from '../../../shared/math/pose.ts';
import { OBJECT_FIELDS, startingObject } from '../../../shared/scene/field-table.ts';
import { spawnedStart } from '../../../shared/scene/scene.ts';
import { shareOf, sharesOf } from '../../../shared/scene/shares.ts';
import { isHeld, isPulled } from '../../../shared/scene/state.ts';
import { MalformedError } from '../../../shared/wire/bits.ts';
import type { RecordOf } from '../../../shared/wire/downstream.ts';
import { dataAfter } from '../../../shared/wire/patches.ts';
import type { Start } from '../../../shared/world/compiled.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { Client } from '../core.ts';
import { Jumps } from '../render/jumps.ts';
import { type Attachment, findPlayer, type ShownObject } from '../state.ts';
import { ClientObjectView } from './object-view.ts';

/** Changes of hand that may wait to be drawn, should no frames be drawn. */
const MAX_ATTACHMENTS = 8;

export function addObject(client: Client, start: Start): ShownObject {
  const confirmed = OBJECT_FIELDS.initial(start);
  const object: ShownObject & { view: RoomObject } = {
    ...startingObject(start),
    start,
    confirmed,
    rest: { ...newPlacement(start), travel: 0 },
    history: null,
    attachments: [{ claim: null, mount: start.mount, fromMs: -Infinity }],
    predicted: false,
    forecast: null,
    drawnAs: null,
    jumps: new Jumps(),
    riding: null,
    lag: 0,
    view: null as unknown as ShownObject['view'],
  };
  object.view = new ClientObjectView(client, object) as object as RoomObject;
  client.scene.add(object);
  client.objectViews.set(object.id, object.view);
  if (start.mount) client.renderPoses.animate(object);
  return object;
}

export function removeObject(client: Client, object: ShownObject): void {
  client.scene.remove(object);
  client.objectViews.delete(object.id);
  client.moving.delete(object);
  client.renderPoses.forget(object);
  for (const { key, lifetime, initial } of OBJECT_FIELDS.all) {
    if (lifetime === 'memory') Object.assign(object.confirmed, { [key]: initial(object.start) });
  }
  client.prediction.invalidate(object);
  client.events.emit('destroyed', { object: object.view });
}

/** Before a snapshot, which says only what differs from this. */
export function resetObject(client: Client, object: ShownObject): void {
  const { start } = object;
  Object.assign(object.confirmed, OBJECT_FIELDS.initial(start));
  copyPlacement(object.rest, newPlacement(start));
  object.rest.travel = 0;
  object.history = null;
  object.forecast = null;
  object.riding = null;
  noteAttachment(object, -Infinity);
  client.prediction.invalidate(object);
}

/** `whole` is true inside a snapshot, where nothing is drawn late. */
export function applyObject(client: Client, record: RecordOf<'object'>, whole: boolean): void {
  const { scene, world, me, events } = client;
  const kind = world.kinds[record.kind ?? -1];
  const known = scene.get(record.index);
  const object =
    known ?? (kind ? addObject(client, world.starts[record.index] ?? spawnedStart(world, record.index, kind)) : null);
  if (!object) throw new MalformedError(`there is no object ${record.index}`);
  const { confirmed } = object;
  const before = { ...confirmed };

  const data = dataAfter(confirmed.data, record);
  OBJECT_FIELDS.copy(confirmed, { ...record, data });
  if (data && known && !whole) events.emit('dataChanged', { id: object.id });
  if (sharesOf(confirmed.claim).some(({ grips }) => grips.some(({ source }) => source >= world.sources.length)))
    throw new MalformedError('a grip has no source');

  const own = !!(shareOf(before.claim, me.number) ?? shareOf(confirmed.claim, me.number));
  const atOnce = whole || !known || own || object.forecast !== null;
  if (record.rest) {
    // While it followed something, its history stood still.
    const followed = !object.kind.guide && (before.mount !== null || (isHeld(before) && !isPulled(object)));
    // A forecast is ahead of the room's picture, so going back to that first would show a move that never was.
    const overtakes = record.rest.jump && object.forecast !== null;
    applyRest(client, object, record.rest, followed, whole || !known || (followed && atOnce) || overtakes);
  }
  if (record.ride) {
    object.riding = { carrier: record.ride.carrier, history: new History(), untilMs: Infinity };
    object.riding.history.add(client.roomMs, record.ride.offset, 0, false);
  } else if (record.ride === null && object.riding) {
    object.riding.untilMs = client.roomMs;
  }
  if (confirmed.claim !== before.claim || confirmed.mount !== before.mount) {
    const takenMs = whole || !known || before.claim?.others ? null : shownTakingMs(client, before, confirmed);
    noteAttachment(object, takenMs ?? (atOnce ? -Infinity : client.roomMs));
  }
  client.prediction.invalidate(object);
  if (known) return;
  copyPlacement(object, object.rest);
  scene.moved(object);
  events.emit('spawned', { object: object.view });
}

/** If another player's hand has just taken it: the room time at which that hand is drawn where it did so. */
function shownTakingMs(client: Client, before: Attachment, after: Attachment): number | null {
  const taker = findPlayer(client, after.claim?.player);
  const had = before.claim?.player === after.claim?.player ? (before.claim?.grips.length ?? 0) : 0;
  if (!taker || taker.number === client.me.number || (after.claim?.grips.length ?? 0) <= had) return null;
  // The request came up to a tick after `roomMs`, and hands are drawn later than objects.
  return client.roomMs + 2 * TICK_MS + Math.max(0, taker.playout.delayMs - client.playout.delayMs);
}

function applyRest(
  client: Client,
  object: ShownObject,
  rest: NonNullable<RecordOf<'object'>['rest']>,
  followed: boolean,
  atOnce: boolean,
): void {
  const wasMoving = client.moving.delete(object);
  if (!atOnce && !wasMoving) holdStill(object, client.roomMs - TICK_MS);
  if (rest.pose) copyPose(object.rest, rest.pose);
  object.rest.scale = rest.scale ?? object.start.scale;
  object.rest.travel = rest.travel ?? 0;
  if (rest.jump) {
    object.forecast = null;
    object.jumps.add(atOnce ? -Infinity : client.roomMs);
  }
  if (atOnce) object.history = null;
  addSample(object, client.roomMs, object.rest, object.rest.travel, rest.jump || followed);
}

/** Notes that the object was where it last rested until this time. */
export function holdStill(object: ShownObject, untilMs: number): void {
  object.riding?.history.restUntil(untilMs);
  if (object.history) object.history.restUntil(untilMs);
  else addSample(object, untilMs, object.rest, object.rest.travel, false);
}

export function addSample(object: ShownObject, timeMs: number, pose: Pose, value: number, jump: boolean): void {
  object.history ??= new History();
  object.history.add(timeMs, pose, value, jump);
}

function noteAttachment({ attachments, confirmed }: ShownObject, fromMs: number): void {
  if (fromMs === -Infinity) attachments.length = 0;
  if (attachments.push({ claim: confirmed.claim, mount: confirmed.mount, fromMs }) > MAX_ATTACHMENTS)
    attachments.shift();
}
