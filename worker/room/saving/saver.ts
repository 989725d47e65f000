import type { LiveObject, Room } from '../state.ts';
import {
  CHECKPOINT,
  type CheckpointRow,
  META,
  type MetaRow,
  type ObjectRow,
  PLAYER,
  type PoseEntry,
  ROOM,
  STORAGE_VERSION,
  TRANSIENT,
  type TransientRow,
} from './format.ts';
import { diffData, keyOf, objectRow, playerRow, poseEntry } from './rows.ts';

const CHECKPOINT_MS = 5000;
const REMEMBERED_WORLDS = 20;

/** Decides what is written and when. State is written at once; poses wait for a checkpoint. */
export class Saver {
  revision = 1;
  /** Nothing is written before the room has started. */
  started = false;
  dataVersion = 0;
  worldHashes: readonly number[] = [];
  /** Objects whose pose the checkpoint has, or will have, instead of their own row. */
  readonly checkpointed = new Set<LiveObject>();
  /** Rows and checkpoint entries that fit nothing in this world. They are kept for one that they do fit. */
  readonly asideRows: ObjectRow[] = [];
  readonly asidePoses: (readonly [string, PoseEntry])[] = [];
  /** The transient row as it is stored. */
  transientText: string | null = null;
  /** When the oldest unwritten pose has to be written. */
  checkpointDueMs: number | null = null;
  readonly #room: Room;
  #pending = new Map<string, () => unknown>();

  constructor(room: Room) {
    this.#room = room;
  }

  /** The value is read when the transaction is made. Undefined deletes the row. */
  row(key: string, read: () => unknown): void {
    this.#pending.set(key, read);
  }

  meta(): void {
    this.row(META, (): MetaRow => {
      return {
        version: STORAGE_VERSION,
        dataVersion: this.dataVersion,
        worldHashes: this.worldHashes,
        ...this.#room.counts,
      };
    });
  }

  roomData(): void {
    this.row(ROOM, () => diffData(this.#room.world.data, this.#room.storedData));
  }

  object(object: LiveObject): void {
    this.row(keyOf(object), () => {
      if (object.displaced) this.checkpointed.delete(object);
      return objectRow(this.#room, object) ?? undefined;
    });
  }

  player({ number }: { readonly number: number }): void {
    const room = this.#room;
    this.row(PLAYER + number, () => {
      const player = room.players.get(number);
      return player ? playerRow(room, player) : room.absent.get(number);
    });
  }

  poseChanged(object: LiveObject): void {
    this.checkpointed.add(object);
    this.eyesChanged();
  }

  eyesChanged(): void {
    this.checkpointDueMs ??= this.#room.nowMs + CHECKPOINT_MS;
  }

  knewWorld(hash: number): boolean {
    return this.worldHashes.includes(hash);
  }

  /** Returns whether this world differs from the one that the room last ran. */
  adoptWorld(): boolean {
    const { hash } = this.#room.world;
    if (this.worldHashes.at(-1) === hash) return false;
    this.worldHashes = [...this.worldHashes.filter((known) => known !== hash), hash].slice(-REMEMBERED_WORLDS);
    this.meta();
    return true;
  }

  checkpoint(): void {
    if (this.checkpointDueMs === null) return;
    this.checkpointDueMs = null;
    const room = this.#room;
    this.row(CHECKPOINT, (): CheckpointRow => {
      const live = [...this.checkpointed].filter((object) => !object.destroyed);
      const entries = live.map((object) => [keyOf(object), poseEntry(room, object)] as const);
      return {
        revision: this.revision,
        objects: [...entries.filter(([, entry]) => entry.pose || entry.awake), ...this.asidePoses],
        eyes: [...room.players.values()].map(({ number, head }) => [number, head.position]),
      };
    });
  }

  /** Before an eviction becomes possible. */
  saveTransients(): void {
    const { scene, players } = this.#room;
    const holders = [
      [ROOM, this.#room] as const,
      ...[...players.values()].map((player) => [PLAYER + player.number, player] as const),
      ...[...scene.objects.values()]
        .filter(({ data, storedData }) => data !== storedData)
        .map((object) => [keyOf(object), object] as const),
    ];
    const claimed = [...players.values()].flatMap((player) => [...player.claims]);
    const row: TransientRow = {
      data: holders.filter(([, { data, storedData }]) => data !== storedData).map(([key, { data }]) => [key, data]),
      links: claimed.flatMap((child) => {
        const parent = scene.get(child.claim?.parent);
        return parent ? [[child.id, parent.id] as const] : [];
      }),
      hosted: [...this.#room.rules.views.room.hostedPlayers].map(([key, player]) => [
        key,
        Object.fromEntries([['head', player.head], ...scene.world.sources.map((name) => [name, player.pose(name)])]),
      ]),
      buttons: [...scene.buttons].filter(({ travel }) => travel > 0).map(({ id, travel }) => [id, travel]),
    };
    const empty = Object.values(row).every((entries) => entries.length === 0);
    const text = empty ? null : JSON.stringify(row);
    if (text !== this.transientText) this.row(TRANSIENT, () => (empty ? undefined : row));
    this.transientText = text;
  }

  /** One transaction. */
  collect(): Map<string, string | null> {
    const saves = new Map<string, string | null>();
    if (!this.started || this.#pending.size === 0) return saves;
    const pending = this.#pending;
    this.#pending = new Map();
    for (const [key, read] of pending) saves.set(key, JSON.stringify(read()) ?? null);
    this.revision++;
    this.#room.journal.count('rowsWritten', saves.size);
    return saves;
  }
}
