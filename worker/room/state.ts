import type { ServerObject, ServerPlayer } from '../../shared/api/server.ts';
import type { Velocity } from '../../shared/mechanics/grab/throws.ts';
import type { MutablePose } from '../../shared/math/pose.ts';
import type { Quat, Vec3 } from '../../shared/math/vectors.ts';
import type { Stillness } from '../../shared/scene/samples.ts';
import type { Scene } from '../../shared/scene/scene.ts';
import type { SceneObject, ScenePlayer, SceneSource } from '../../shared/scene/state.ts';
import type { CompiledWorld, Start } from '../../shared/world/compiled.ts';
import type { Data } from '../../shared/world/json.ts';
import type { SourceLimits } from '../../shared/world/limits.ts';
import type { BusyWatch } from './busy-watch.ts';
import type { Connection } from './connections/connection.ts';
import type { Grips } from './mechanics/grab/grips.ts';
import type { Handles } from './mechanics/handles/handles.ts';
import type { Journal } from './journal.ts';
import type { Ledger } from './ledger.ts';
import type { Locks } from './mechanics/lock/locks.ts';
import type { Rewind } from './objects/rewind.ts';
import type { Simulation } from './objects/simulation.ts';
import type { Steering } from './mechanics/steering/index.ts';
import type { Allowances } from './players/allowances.ts';
import type { Departed } from './players/departed.ts';
import type { Stamps } from './poses/stamps.ts';
import type { Changes } from './replication/changes.ts';
import type { PlayerStream } from './replication/player-stream.ts';
import type { DataTotals } from './rules/data-totals.ts';
import type { RuleRunner } from './rules/runner.ts';
import type { Timers } from './rules/timers.ts';
import type { Spent } from './saving/format.ts';
import type { Saver } from './saving/saver.ts';
import type { Uses } from './mechanics/use/uses.ts';

/** Something with a game's data on it. The two differ only by transient keys. */
export interface DataHolder {
  data: Data;
  storedData: Data;
}

export interface LiveObject extends SceneObject, Velocity, DataHolder {
  readonly start: Start;
  readonly view: ServerObject;
  /** What is mounted on it. */
  readonly children: Set<LiveObject>;
  /** Its pose may differ from its start. */
  displaced: boolean;
  destroyed: boolean;
  /** When its last throw began, on the tick's clock. */
  releasedMs: number;
  /** How far a physics grip's body is behind the hand. */
  lag: number;
  /** What it lies on while that is carried, and where on it. */
  ride: { readonly carrier: number; readonly offset: MutablePose } | null;
}

export interface LiveSource extends SceneSource, MutablePose {
  readonly position: Vec3;
  readonly rotation: Quat;
  /** As it came off the wire, so that sending it on adds no error. */
  readonly wireRotation: Quat;
  readonly raw: MutablePose;
  valid: boolean;
  limits: SourceLimits;
  overrides: Partial<SourceLimits>;
  held: LiveObject | null;
  lastNumber: number;
  lastRequestMs: number;
  /** By the game's rules. */
  enabled: boolean;
  /** Whether others are shown a pose. */
  present: boolean;
  /** How far beyond a wall its last sample was from its accepted pose. */
  overreach: number;
  contactMs: number;
  untrackedMs: number | null;
}

export interface LivePlayer extends ScenePlayer, DataHolder {
  readonly view: ServerPlayer;
  readonly account: string | null;
  /** The name that the rules gave an NPC. Null for one with a client. */
  readonly npcKey: string | null;
  /** No network lies between it and the room, so it is never timed out for silence. */
  local: boolean;
  name: string;
  token: string | null;
  connection: Connection | null;
  /** When an away player loses the seat. */
  awayUntilMs: number | null;
  /** When the last connection began. */
  connectedMs: number;
  spent: Spent;
  /** The seat has been given up. Rules may still hold its view. */
  gone: boolean;

  readonly head: MutablePose & { readonly wireRotation: Quat };
  readonly floor: Vec3;
  readonly sources: readonly LiveSource[];
  readonly stamps: Stamps;
  readonly stream: PlayerStream;
  readonly stillness: Stillness;
  epoch: number;
  /** How far the eyes may still go beyond their speed. */
  burst: number;
  /** When to tell the client that head and eyes are apart. */
  correctAtMs: number | null;
  /** Of the last movement or request. */
  activeMs: number;
  teleportedMs: number;
  /** Of the last request that no source made. */
  lastNumber: number;
  lastUseKey: number;
  usedMs: number;
  lockTarget: number | null;
  softTarget: number | null;
  targetable: boolean;

  readonly claims: Set<LiveObject>;
  /** What is mounted on the player. */
  readonly children: Set<LiveObject>;
}

/** Everything that the room's parts share. `assembly.ts` builds it. */
export interface Room extends DataHolder {
  readonly world: CompiledWorld;
  readonly scene: Scene<LiveObject>;
  readonly players: Map<number, LivePlayer>;
  readonly departed: Departed;
  readonly allowances: Allowances;
  readonly connections: Map<string, Connection>;
  secrets: Data;
  readonly counts: { nextObject: number; nextPlayer: number; nextSpawn: number };
  readonly random: () => number;

  nowMs: number;
  /** The time that objects have been simulated up to. While the room rests, it is now. */
  tickMs: number;
  awakeUntilMs: number;

  readonly journal: Journal;
  readonly changes: Changes;
  readonly saver: Saver;
  readonly rules: RuleRunner;
  readonly dataTotals: DataTotals;
  readonly timers: Timers;
  readonly busyWatch: BusyWatch;
  readonly ledger: Ledger;
  readonly rewind: Rewind;
  readonly simulation: Simulation;
  readonly steering: Steering;
  readonly grips: Grips;
  readonly mechanisms: Handles;
  readonly uses: Uses;
  readonly locks: Locks;
}

/** Ticks go on this long after the last sign of life, so that a pause in play does not cost a rebuild. */
const LINGER_MS = 1000;

export function stayAwake(room: Room, durationMs: number = LINGER_MS): void {
  room.awakeUntilMs = Math.max(room.awakeUntilMs, room.nowMs + durationMs);
}
