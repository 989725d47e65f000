import type { PlayerId } from '../../shared/api/names.ts';
import type { Player, RoomObject } from '../../shared/api/views.ts';
import type { History } from '../../shared/math/history.ts';
import type { MutablePose, Placement } from '../../shared/math/pose.ts';
import type { Quat, Vec3 } from '../../shared/math/vectors.ts';
import type { Scene } from '../../shared/scene/scene.ts';
import type { ObjectState, SceneObject, ScenePlayer, SceneSource } from '../../shared/scene/state.ts';
import { wireTime } from '../../shared/wire/downstream.ts';
import type { MotionCoder } from '../../shared/wire/motion.ts';
import type { PacketCoder } from '../../shared/wire/packets.ts';
import type { CompiledWorld, Start } from '../../shared/world/compiled.ts';
import type { Data } from '../../shared/world/json.ts';
import type { SourceLimits } from '../../shared/world/limits.ts';
import type { Events } from './events.ts';
import type { RemoteFingers } from './fingers/remote.ts';
import type { Flight } from './mechanics/grab/flight.ts';
import type { Input } from './input.ts';
import type { Locking } from './mechanics/lock/locking.ts';
import type { RenderPoses } from './render/render-poses.ts';
import type { Pieces } from './replica/pieces.ts';
import type { Playout } from './render/playout.ts';
import type { Prediction } from './prediction.ts';
import type { Sender } from './sender.ts';
import type { ThrowMeter } from './throw-meter.ts';
import type { Pressing } from './mechanics/use/pressing.ts';
import type { Prompts } from './mechanics/use/prompts.ts';
import type { Runs } from './mechanics/use/runs.ts';

/** What an object follows: a hand, or a parent. */
export type Attachment = Readonly<Pick<ObjectState, 'claim' | 'mount'>>;

/** A loose object's poses on something that is carried. They are in the carrier's frame. */
export interface Ride {
  readonly carrier: number;
  readonly history: History;
  /** The room time at which it came off. */
  untilMs: number;
}

/** Its own state is the confirmed one with pending requests laid over it, and its pose is the one to draw. */
export interface ShownObject extends SceneObject {
  readonly start: Start;
  readonly confirmed: ObjectState;
  /** The last pose that the room gave exactly. */
  readonly rest: Placement & { travel: number };
  history: History | null;
  /** Confirmed attachments, oldest first. Others' changes are drawn as late as their hands are. */
  readonly attachments: (Attachment & { readonly fromMs: number })[];
  /** Whether a pending request is laid over it. */
  predicted: boolean;
  flight: Flight | null;
  ride: Ride | null;
  /** How far a physics grip's body is behind this player's hand. */
  lag: number;
}

export interface ShownPlayer {
  readonly number: number;
  readonly view: Player;
  name: string;
  away: boolean;
  /** It lives on the server. */
  npc: boolean;
  lockTarget: number | null;
  softTarget: number | null;
  targetable: boolean;
  data: Data;
  /** By slot: the sources, then the head. */
  readonly poses: readonly MutablePose[];
  /** One bit for each slot that has a pose. */
  tracked: number;
  readonly histories: readonly History[];
  readonly fingers: readonly RemoteFingers[];
  readonly coder: PacketCoder;
  playout: Playout;
  /** Of the newest packet, on this player's own time line. */
  stampMs: number;
}

/** Its pose is the one that the room should accept; `raw` is the one that the device gave. */
export interface LocalSource extends SceneSource, MutablePose {
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly raw: MutablePose;
  readonly aim: { readonly origin: Vec3; readonly direction: Vec3 };
  readonly meter: ThrowMeter;
  tracked: boolean;
  valid: boolean;
  /** By the game's client, and by its rules. */
  enabled: boolean;
  allowed: boolean;
  limits: SourceLimits;
  tags: readonly string[] | null;
  held: ShownObject | null;
  focus: ShownObject | null;
  /** The grab that the game has made and not let go of. */
  wanted: { readonly object: number; readonly number: number } | null;
  lastNumber: number;
}

export interface LocalPlayer extends ScenePlayer {
  number: number;
  readonly head: MutablePose;
  readonly floor: Vec3;
  readonly sources: readonly LocalSource[];
  epoch: number;
  /** Of the last request that no source made. */
  lastNumber: number;
}

/** Everything that the client's parts share. */
export interface Client {
  readonly world: CompiledWorld;
  /** Whether a request that the room would refuse is refused here, unsent. */
  readonly checks: boolean;
  readonly scene: Scene<ShownObject>;
  readonly objectViews: Map<string, RoomObject>;
  /** In the order of their numbers, which is their order in a frame. */
  players: ShownPlayer[];
  readonly playerViews: Map<PlayerId, Player>;
  readonly me: LocalPlayer;
  data: Data;
  token: string | null;
  online: boolean;
  hidden: boolean;

  nowMs: number;
  focusDueMs: number;
  /** The room's time in the last frame, and when that came. */
  roomMs: number;
  roomHeardMs: number;
  /** The large frame that is arriving. */
  pieces: Pieces | null;
  readonly playout: Playout;
  readonly moving: Map<ShownObject, MotionCoder>;

  readonly events: Events;
  readonly input: Input;
  readonly sender: Sender;
  readonly prediction: Prediction;
  readonly picture: RenderPoses;
  readonly prompts: Prompts;
  readonly pressing: Pressing;
  readonly runs: Runs;
  readonly locking: Locking;
  /** Runs something at the current time and sends what it leads to. For step code, which may call back at any moment. */
  reenter: <Result>(action: () => Result) => Result;
}

export function findPlayer({ players }: Client, number: number | null | undefined): ShownPlayer | undefined {
  for (const player of players) if (player.number === number) return player;
  return undefined;
}

/** The local player, as the room has told of them. There is one from the first frame on. */
export function ownPlayer(client: Client): ShownPlayer {
  return findPlayer(client, client.me.number) as ShownPlayer;
}

/** The room time that is being drawn, for a request. It is capped because with no tick yet it is Infinity. */
export function seenTime({ playout, roomMs }: Client): number {
  return wireTime(Math.min(playout.timeMs, roomMs + 1000));
}
