import type { ServerObject, ServerPlayer, ServerRoom } from '../../../shared/api/server.ts';
import { Scene } from '../../../shared/scene/scene.ts';
import type { CompiledWorld } from '../../../shared/world/compiled.ts';
import { completeForRoom } from '../../../shared/world/define.ts';
import type { Data, Json } from '../../../shared/world/json.ts';
import type { RoomOptions } from '../host/contract.ts';
import type { PlayerRow } from '../host/storage-format.ts';
import { Changes } from './changes.ts';
import type { Connection } from './connection.ts';
import { Journal } from './journal.ts';
import type { DataHolder, LiveObject } from './live-object.ts';
import type { LivePlayer } from './live-player.ts';
import type { ServerMechanic } from './mechanic.ts';
import { Undo, UndoMap } from './undo.ts';
import type { Unrest } from './unrest.ts';
import type { Viewer } from './viewer.ts';

/** Ticks go on this long after the last sign of life, so that a pause in play does not cost a rebuild. */
const LINGER_MS = 1000;

export const EVICTED =
  'RoomEvicted: this room is no longer in memory, so the change would be lost. Use startTask for work that takes time';

/** The room, its objects and its players, as the game's rules see them. */
export interface Views {
  readonly room: ServerRoom;
  addObject(object: LiveObject): ServerObject;
  removeObject(object: LiveObject): void;
  readonly sortObjects: () => void;
  addPlayer(player: LivePlayer): ServerPlayer;
  removePlayer(player: LivePlayer): void;
}

export type Onlookers = 'recording' | 'spectators' | null;

/** What a room holds in memory. `Room` adds the services that work on it. */
export abstract class RoomState implements DataHolder {
  abstract readonly mechanics: readonly ServerMechanic[];
  abstract readonly views: Views;

  readonly undo = new Undo();
  readonly name: string;
  readonly world: CompiledWorld;
  readonly random: () => number;
  readonly scene: Scene<LiveObject>;
  /** Loose bodies that have not come to rest. */
  readonly awake = new UndoMap<LiveObject, Unrest>(this.undo);
  readonly players = new Map<number, LivePlayer>();
  /** Guests who left soon after coming, by player number, oldest first. No other departed player is kept in memory. */
  readonly passersBy = new Map<number, PlayerRow>();
  readonly connections = new Map<string, Connection>();
  /** Whoever is sent frames. */
  readonly viewers = new Set<Viewer>();
  /** The spectators that the room serves itself, and how many more its relays have. */
  readonly spectators = new Set<Connection>();
  relayedSpectators = 0;
  /** The id of the recording that is being made. */
  recording: string | null = null;
  /** Who is looking on, as clients were last told. */
  watched: Onlookers = null;
  data: Data;
  storedData: Data;
  ownKeys: readonly string[] = [];
  /** When a player last caused a change of transient data. */
  transientMs = -Infinity;
  /** It has no prototype, so any key is safe. */
  readonly secrets: Record<string, Json> = Object.create(null);
  readonly counts = { nextObject: 0, nextPlayer: 1, nextSpawn: 0 };
  /** Kept free for what is on its way from other rooms, or may have to be taken back. */
  readonly reserved = { seats: 0, objects: 0 };
  /** Players who are being sent to another room, by number. Their seats do not run out. */
  readonly leaving = new Map<number, 'asking' | 'committed'>();

  nowMs: number;
  /** How far `nowMs` is ahead of the host's clock, which has been set back. */
  skewMs = 0;
  /** The time that objects have been simulated up to. While the room rests, it is now. */
  tickMs: number;
  awakeUntilMs = 0;
  /** It is `called` from its building, or from any call of the host's, until the host has drained it. */
  phase: 'called' | 'idle' | 'disposed' = 'called';
  readonly #onLateChange: RoomOptions['onLateChange'];

  readonly #hooked: { -readonly [Hook in keyof ServerMechanic]: readonly ServerMechanic[] } = {};

  readonly journal = new Journal(this.undo);
  readonly changes = new Changes(this.undo);

  constructor({ name = 'room', world, random, nowMs, onLateChange }: RoomOptions) {
    this.name = name;
    this.#onLateChange = onLateChange;
    this.world = completeForRoom(world);
    this.random = random;
    this.scene = new Scene(this.world);
    this.data = this.storedData = this.world.data;
    this.nowMs = this.tickMs = nowMs;
  }

  get spectatorCount(): number {
    return this.spectators.size + this.relayedSpectators;
  }

  get onlookers(): Onlookers {
    return this.recording !== null ? 'recording' : this.spectatorCount > 0 ? 'spectators' : null;
  }

  /** Whether anyone is there to see the room, besides administrators. */
  get hasCompany(): boolean {
    for (const { admission } of this.connections.values()) if (!admission?.admin) return true;
    return this.relayedSpectators > 0;
  }

  /** The mechanics that have a hook. It is for those that run on every pose or move, where asking each one shows. */
  mechanicsWith(hook: keyof ServerMechanic): readonly ServerMechanic[] {
    this.#hooked[hook] ??= this.mechanics.filter((mechanic) => mechanic[hook]);
    return this.#hooked[hook];
  }

  /** Call before anything that game code asks for, so that the host will store and send it. */
  beforeChange(): void {
    if (this.phase === 'disposed') throw new Error(EVICTED);
    if (this.phase === 'idle') this.#onLateChange?.();
  }

  stayAwake(durationMs: number = LINGER_MS): void {
    this.undo.keep(this);
    this.awakeUntilMs = Math.max(this.awakeUntilMs, this.nowMs + durationMs);
  }
}
