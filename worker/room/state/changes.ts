import type { ObjectState, PlayerState } from '../../../shared/scene/state.ts';
import type { DownRecord, RecordOf } from '../../../shared/wire/downstream.ts';
import type { RoomMotionCoder } from '../../../shared/wire/room-motion.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { DataHolder, LiveObject } from './live-object.ts';
import type { LivePlayer } from './live-player.ts';
import { type Undo, UndoMap, UndoSet } from './undo.ts';
import type { Viewer } from './viewer.ts';

export type ObjectField = keyof ObjectState | 'kind' | 'rest' | 'jump';
export type PlayerField = keyof PlayerState | 'joined' | 'away';
type Audience = (viewer: number | null) => boolean;

/** What clients have not been told yet. State is only marked here, and read when the frame is written. */
export class Changes {
  /** Rises with every change, so that a caller can tell whether game code made any. */
  revision = 0;
  /** The data that has changed, as clients have it. */
  readonly sentData: Map<DataHolder, Data>;
  /** As clients were last told. */
  pace: RecordOf<'pace'> | null = null;
  readonly objects = new Map<LiveObject, Set<ObjectField>>();
  readonly players = new Map<LivePlayer, Set<PlayerField>>();
  /** For fields whose audience has changed: who was in it when the last frame was written. */
  readonly audiences = new Map<LiveObject, Map<ObjectField, Audience>>();
  readonly events: Set<DownRecord>;
  /** These go last, so that the events before them can still name what they remove. Objects go by their index. */
  readonly removals: Map<number | LivePlayer, DownRecord>;
  /** Objects whose poses are streamed, in the order that clients know them in. */
  readonly moving = new Map<LiveObject, RoomMotionCoder>();
  readonly starting: Set<LiveObject>;
  readonly #undo: Undo;

  constructor(undo: Undo) {
    this.#undo = undo;
    this.sentData = new UndoMap(undo);
    this.events = new UndoSet(undo);
    this.removals = new UndoMap(undo);
    this.starting = new UndoSet(undo);
  }

  get isEmpty(): boolean {
    return this.sentData.size + this.objects.size + this.players.size + this.events.size + this.removals.size === 0;
  }

  /** Call before the data of an object, a player or the room changes. */
  data(holder: LiveObject | LivePlayer | DataHolder): void {
    if (!this.sentData.has(holder)) this.sentData.set(holder, holder.data);
    if ('start' in holder) this.object(holder, 'data');
    else if ('head' in holder) this.player(holder, 'data');
    else this.revision++;
  }

  object(object: LiveObject, field: ObjectField): void {
    this.#mark(this.objects, object, field);
  }

  /** Who may see a field is changing. Those who were in the audience, and no longer are, lose the value. */
  audience(object: LiveObject, field: ObjectField, before: Audience): void {
    const fields = this.audiences.get(object) ?? new Map<ObjectField, Audience>();
    if (!fields.has(field)) this.audiences.set(object, fields.set(field, before));
    this.object(object, field);
  }

  player(player: LivePlayer, field: PlayerField): void {
    this.#mark(this.players, player, field);
  }

  /** Streams the object's pose until `rest` is called. */
  motion(object: LiveObject): void {
    if (!this.moving.has(object)) this.starting.add(object);
    this.revision++;
  }

  isMoving(object: LiveObject): boolean {
    return this.moving.has(object) || this.starting.has(object);
  }

  rest(object: LiveObject, jump: boolean): void {
    this.#endStream(object);
    this.object(object, 'rest');
    if (jump) this.object(object, 'jump');
  }

  gone(object: LiveObject): void {
    this.#endStream(object);
    this.revision++;
    this.removals.set(object.index, { type: 'gone', index: object.index });
  }

  /** For one of the world's objects. Clients that have not heard that it was gone never will. */
  back(object: LiveObject): void {
    this.removals.delete(object.index);
    this.object(object, 'kind');
  }

  left(player: LivePlayer): void {
    this.revision++;
    this.removals.set(player, { type: 'left', number: player.number });
  }

  /** For everyone. */
  event(record: DownRecord): void {
    this.events.add(record);
  }

  /** For one player, after everything that the others get. */
  sendTo(player: LivePlayer, record: DownRecord): void {
    this.#push(player.connection?.viewer.own ?? [], record);
  }

  /** The same for anyone who is sent frames. */
  show(viewer: Viewer, record: DownRecord): void {
    this.#push(viewer.own, record);
  }

  clear(): void {
    this.sentData.clear();
    this.objects.clear();
    this.players.clear();
    this.audiences.clear();
    this.events.clear();
    this.removals.clear();
  }

  #mark<Holder, Field>(marks: Map<Holder, Set<Field>>, holder: Holder, field: Field): void {
    this.revision++;
    const fields = marks.get(holder) ?? new Set<Field>();
    if (fields.has(field)) return;
    marks.set(holder, fields.add(field));
    this.#undo.onFailure(() => fields.delete(field) && fields.size === 0 && marks.delete(holder));
  }

  #push(records: DownRecord[], record: DownRecord): void {
    this.revision++;
    records.push(record);
    this.#undo.onFailure(() => records.pop());
  }

  #endStream(object: LiveObject): void {
    this.starting.delete(object);
    // Its place in the order is lost, so clients must hear that the stream ended. The next tick begins another.
    if (this.moving.delete(object)) this.#undo.afterFailure(() => this.object(object, 'rest'));
  }
}
