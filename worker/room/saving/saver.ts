import {
  CHECKPOINT,
  type CheckpointRow,
  META,
  type MetaRow,
  npcsKey,
  PLAYER,
  type PlayerRow,
  ROOM,
  STORAGE_VERSION,
  TRANSIENT,
} from '../host/storage-format.ts';
import { hasJoints } from '../motion/assemblies.ts';
import type { PoseSaver } from '../motion/ports.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';
import { UndoSet } from '../state/undo.ts';
import type { Allowances } from './allowances.ts';
import { OrphanedState } from './orphaned-state.ts';
import { keyOf, objectRow, ownData, placeOf, playerRow, poseEntry, type Writer } from './rows.ts';
import { transientRow } from './transients.ts';

const CHECKPOINT_MS = 5000;
const REMEMBERED_WORLDS = 20;
/** A row holds 2 MB at most, and this one is rewritten often. */
const MAX_CHECKPOINT_POSES = 2000;

/** Decides what is written and when. State is written at once; poses wait for a checkpoint. */
export class Saver implements PoseSaver {
  revision = 1;
  /** Until someone has been let in, nothing is written, no tick runs and no timer fires. */
  started = false;
  dataVersion = 0;
  /** When the room first ran. One from before format 3 does not know. */
  bornMs: number | undefined;
  worldHashes: readonly number[] = [];
  /** Objects whose pose the checkpoint has, or will have, instead of their own row. */
  readonly checkpointed: Set<LiveObject>;
  readonly orphans: OrphanedState;
  /** NPCs that are still stored in rows of their own, by number. */
  readonly loneNpcs: Set<number>;
  /** The transient row as it is stored. */
  transientText: string | null = null;
  /** When the oldest unwritten pose has to be written. */
  checkpointDueMs: number | null = null;
  readonly poseOf: Writer['poseOf'];
  readonly #room: RoomState;
  readonly #allowances: Allowances;
  /** What has taken on a load since the last checkpoint, and all that it is part of. */
  readonly #boarded = new Set<LiveObject>();
  /** A body has set off or stopped since the last checkpoint, and the rules are waiting to hear of its rest. */
  #owesCheckpoint = false;
  #owesMeta = false;
  readonly #owedPlayers = new Set<Pick<PlayerRow, 'number' | 'npcKey'>>();
  #pending = new Map<string, () => unknown>();

  constructor(room: RoomState, allowances: Allowances, poseOf: Writer['poseOf']) {
    this.checkpointed = new UndoSet(room.undo);
    this.orphans = new OrphanedState(room.undo);
    this.loneNpcs = new UndoSet(room.undo);
    this.poseOf = poseOf;
    this.#room = room;
    this.#allowances = allowances;
  }

  /** The value is read when the transaction is made. Undefined deletes the row. `object` is the one whose row it is. */
  row(key: string, read: () => unknown, object?: LiveObject): void {
    if (!this.#pending.has(key)) this.#allowances.charge(object);
    this.#room.undo.keepEntry(this.#pending, key);
    this.#pending.set(key, read);
  }

  /** Reads a row that is waiting for the next transaction. Undefined if it is not. */
  unwritten(key: string): (() => unknown) | undefined {
    return this.#pending.get(key);
  }

  meta(): void {
    this.row(META, (): MetaRow => {
      this.#owesMeta = false;
      return {
        version: STORAGE_VERSION,
        dataVersion: this.dataVersion,
        worldHashes: this.worldHashes,
        bornMs: this.bornMs,
        ...this.#room.counts,
      };
    });
  }

  roomData(): void {
    this.row(ROOM, () => ownData(this.#room));
  }

  object(object: LiveObject): void {
    const read = (): unknown => {
      const row = objectRow(this.#room, this, object);
      // It may be left behind by its frame without moving itself, so checkpoints go on looking at it.
      if (row?.on) this.checkpointed.add(object);
      else if (object.displaced) this.checkpointed.delete(object);
      return row ?? undefined;
    };
    this.row(keyOf(object), read, object);
    // Its new load is not yet stored in its frame, and a restart would leave that behind.
    // Nor may one member of an assembly be stored at a later pose than the rest.
    if (this.#boarded.has(object) || (object.kind.body && hasJoints(object))) this.checkpoint();
  }

  player({ number, npcKey }: Pick<PlayerRow, 'number' | 'npcKey'>): void {
    const room = this.#room;
    if (npcKey !== null) return this.#npcs(number);
    this.row(PLAYER + number, () => {
      const player = room.players.get(number);
      return player ? playerRow(room, this, player) : room.passersBy.get(number);
    });
  }

  /** For a change that can wait for the next transaction, or else for the next checkpoint. */
  playerSoon(player: Pick<PlayerRow, 'number' | 'npcKey'>): void {
    this.#owedPlayers.add(player);
    this.eyesChanged();
  }

  /** An NPC's row shows that its number is taken, so the counters can wait until some NPC has gone. */
  metaBeforeNpcLeaves(): void {
    this.#owesMeta = true;
  }

  #npcs(number: number): void {
    const room = this.#room;
    const key = npcsKey(number);
    if (this.#owesMeta && !room.players.has(number)) this.meta();
    this.row(key, () => {
      const npcs = [...room.players.values()].filter(
        (player) => player.npcKey !== null && npcsKey(player.number) === key,
      );
      return npcs.length > 0 ? npcs.map((npc) => playerRow(room, this, npc)) : undefined;
    });
    for (const lone of this.loneNpcs)
      if (npcsKey(lone) === key && this.loneNpcs.delete(lone)) this.row(PLAYER + lone, () => undefined);
  }

  poseChanged(object: LiveObject): void {
    this.checkpointed.add(object);
    this.eyesChanged();
  }

  /** Whatever is stored next must be stored with whether this body is moving, or a restart would lose its `onRest`. */
  restChanged(object: LiveObject): void {
    this.poseChanged(object);
    this.#owesCheckpoint = true;
  }

  boarded(carrier: LiveObject): void {
    const parent = this.#room.scene.parentOf(carrier);
    this.#boarded.add(carrier);
    if (parent) this.boarded(parent);
    this.eyesChanged();
  }

  eyesChanged(): void {
    if (this.checkpointDueMs !== null) return;
    this.#room.undo.keep(this);
    this.checkpointDueMs = this.#room.nowMs + CHECKPOINT_MS;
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

  /** A checkpoint has everyone's changes, so it counts against nobody. */
  checkpoint(): void {
    this.#room.undo.onSuccess(
      () => this.checkpointDueMs !== null && this.#allowances.paidBy(null, () => this.#checkpoint()),
    );
  }

  #checkpoint(): void {
    this.checkpointDueMs = null;
    this.#owesCheckpoint = false;
    this.#boarded.clear();
    const room = this.#room;
    for (const object of this.checkpointed) if (object.destroyed) this.checkpointed.delete(object);
    // The poses that have been here longest move to their objects' own rows.
    const posed = [...this.checkpointed].filter(({ displaced }) => displaced);
    for (const object of posed.slice(0, -MAX_CHECKPOINT_POSES)) {
      this.checkpointed.delete(object);
      this.object(object);
    }
    this.row(CHECKPOINT, (): CheckpointRow => {
      const live = [...this.checkpointed].filter((object) => !object.destroyed);
      const entries = live.map((object) => [keyOf(object), poseEntry(room, this, object)] as const);
      return {
        revision: this.revision,
        objects: [...entries.filter(([, entry]) => entry.pose || entry.awake), ...this.orphans.poses],
        players: [...room.players.values()].map((player) => [player.number, placeOf(room, player)]),
      };
    });
  }

  /** Saves in-memory state before hibernation. */
  saveTransients(): void {
    const row = transientRow(this.#room);
    const text = row ? JSON.stringify(row) : null;
    if (text !== this.transientText) this.row(TRANSIENT, () => row);
    this.transientText = text;
  }

  /** One transaction. */
  collect(): Map<string, string | null> {
    const saves = new Map<string, string | null>();
    if (!this.started || this.#pending.size === 0) return saves;
    if (this.#owesCheckpoint) this.#allowances.paidBy(null, () => this.#checkpoint());
    for (const player of this.#owedPlayers) this.#allowances.paidBy(null, () => this.player(player));
    this.#owedPlayers.clear();
    const pending = this.#pending;
    this.#pending = new Map();
    for (const [key, read] of pending) saves.set(key, JSON.stringify(read()) ?? null);
    this.revision++;
    this.#room.journal.count('rowsWritten', saves.size);
    return saves;
  }
}
