import type { ObjectState, PlayerState } from '../../../shared/scene/state.ts';
import type { DownRecord, RecordOf } from '../../../shared/wire/downstream.ts';
import type { MotionCoder } from '../../../shared/wire/motion.ts';
import type { LiveObject } from './live-object.ts';
import type { LivePlayer } from './live-player.ts';

export type ObjectField = keyof ObjectState | 'kind' | 'rest' | 'jump';
export type PlayerField = keyof PlayerState | 'joined' | 'away';
type Audience = (viewer: number | null) => boolean;

/** What clients have not been told yet. State is only marked here, and read when the frame is written. */
export class Changes {
  /** Rises with every change, so that a caller can tell whether game code made any. */
  revision = 0;
  roomData = false;
  /** As clients were last told. */
  pace: RecordOf<'pace'> | null = null;
  readonly objects = new Map<LiveObject, Set<ObjectField>>();
  readonly players = new Map<LivePlayer, Set<PlayerField>>();
  /** For fields whose audience has changed: who was in it when the last frame was written. */
  readonly audiences = new Map<LiveObject, Map<ObjectField, Audience>>();
  readonly events = new Set<DownRecord>();
  /** These go last, so that the events before them can still name what they remove. */
  readonly removals: DownRecord[] = [];
  /** Objects whose poses are streamed, in the order that clients know them in. */
  readonly moving = new Map<LiveObject, MotionCoder>();
  readonly starting = new Set<LiveObject>();

  get isEmpty(): boolean {
    return !this.roomData && this.objects.size + this.players.size + this.events.size + this.removals.length === 0;
  }

  object(object: LiveObject, field: ObjectField): void {
    this.objects.set(object, (this.objects.get(object) ?? new Set<ObjectField>()).add(field));
    this.revision++;
  }

  /** Who may see a field is changing. Those who were in the audience, and no longer are, lose the value. */
  audience(object: LiveObject, field: ObjectField, before: Audience): void {
    const fields = this.audiences.get(object) ?? new Map<ObjectField, Audience>();
    if (!fields.has(field)) this.audiences.set(object, fields.set(field, before));
    this.object(object, field);
  }

  player(player: LivePlayer, field: PlayerField): void {
    this.players.set(player, (this.players.get(player) ?? new Set<PlayerField>()).add(field));
    this.revision++;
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
    this.moving.delete(object);
    this.starting.delete(object);
    this.object(object, 'rest');
    if (jump) this.object(object, 'jump');
  }

  gone(object: LiveObject): void {
    this.moving.delete(object);
    this.starting.delete(object);
    this.removals.push({ type: 'gone', index: object.index });
    this.revision++;
  }

  left(player: LivePlayer): void {
    this.removals.push({ type: 'left', number: player.number });
    this.revision++;
  }

  /** For everyone. Returns a function that takes it back, until the frame is written. */
  event(record: DownRecord): () => void {
    this.events.add(record);
    return () => this.events.delete(record);
  }

  /** For one player, after everything that the others get. */
  sendTo(player: LivePlayer, record: DownRecord): void {
    player.connection?.viewer.own.push(record);
    this.revision++;
  }

  clear(): void {
    this.roomData = false;
    this.objects.clear();
    this.players.clear();
    this.audiences.clear();
    this.events.clear();
    this.removals.length = 0;
  }
}
