import type { PlayerId } from '../../shared/api/names.ts';
import type { Player, RoomObject } from '../../shared/api/views.ts';
import type { History } from '../../shared/math/history.ts';
import type { MutablePose, Placement, Pose } from '../../shared/math/pose.ts';
import { newPose } from '../../shared/math/pose.ts';
import type { Quat, ReadonlyVec3, Vec3 } from '../../shared/math/vectors.ts';
import { FORWARD, newVec3 } from '../../shared/math/vectors.ts';
import type { Velocity } from '../../shared/math/velocity.ts';
import { Scene } from '../../shared/scene/scene.ts';
import type {
  Claim,
  ObjectState,
  PlayerState,
  SceneObject,
  ScenePlayer,
  SceneSource,
} from '../../shared/scene/state.ts';
import { MalformedError } from '../../shared/wire/bits.ts';
import { wireTime } from '../../shared/wire/downstream.ts';
import type { FingerCoder } from '../../shared/wire/fingers.ts';
import type { MotionCoder } from '../../shared/wire/motion.ts';
import type { PacketCoder } from '../../shared/wire/packets.ts';
import { expected } from '../../shared/world/basic-fields.ts';
import type { CompiledWorld, Start } from '../../shared/world/compiled.ts';
import type { Data } from '../../shared/world/json.ts';
import type { SourceLimits } from '../../shared/world/limits.ts';
import type { packMessage, readPayload } from '../../shared/world/messages.ts';
import type { Hand } from './api.ts';
import { Events } from './events.ts';
import type { ClientMechanic } from './mechanic.ts';
import type { Jumps } from './render/jumps.ts';
import { Playout } from './render/playout.ts';
import type { Pieces } from './replica/pieces.ts';
import { RoomClock } from './room-clock.ts';
import { ThrowMeter } from './throw-meter.ts';

/** An object that poses are measured from, with a copy of its pose. */
export type Frame = MutablePose & { readonly index: number };

/** A seat or a hold that has this player. It moves them in place of their feet. */
export interface Carrier {
  readonly object: ShownObject;
  /** Where they sit or hold on, in its frame. */
  readonly point: ReadonlyVec3;
  /** Whether they turn with it. */
  readonly turns: boolean;
  /** Called on every frame, once the object has carried them. */
  step(frameMs: number): void;
  /** Hears how far the player tried to walk in this frame. */
  walk?(distance: number): void;
}

/** Carries this player along with their deck, seat or hold. Only a world that has any loads it. */
export interface Riding {
  /** Call on every frame, before anything is drawn. `draw` works one object's pose out early. */
  beforeDraw(draw: (object: ShownObject) => ShownObject, frameMs: number): void;
  /** Moves the player on what carries them. */
  shift(by: ReadonlyVec3): void;
  /** The object that a player who stood on this point would move with. */
  frameAt(point: ReadonlyVec3): ShownObject | null;
  /** The room is about to put this player's eyes here. */
  beforePlaced(eyes: ReadonlyVec3): void;
}

/** Draws an object that the physics pulls after a hand. */
export interface PhysicsGrip {
  /** Called once a frame for this player's own grip. */
  advance(object: ShownObject, isNew: boolean, frameMs: number): void;
  /** `out` comes with the room's pose. */
  place(out: Placement, object: ShownObject, claim: Claim, hands: readonly Pose[]): void;
}

/** One of the local player's hands, joint by joint. */
export interface LocalFingers {
  readonly tracked: boolean;
  set(hand: Pose, joints: unknown): void;
  /** Since the last time that this said so. */
  moved(): boolean;
  pack(words: Int32Array): void;
}

/** What an object follows: a hand, or a parent. */
export type Attachment = Readonly<Pick<ObjectState, 'claim' | 'mount'>>;

/** A loose object's poses on something that is carried. They are in the carrier's frame. */
export interface Ride {
  readonly carrier: number;
  readonly history: History;
  /** The room time at which it came off. */
  untilMs: number;
}

/** Motion that this client works out ahead of the room, and draws until the room's own account has caught up. */
export interface Forecast {
  readonly pose: Placement;
  readonly travel: number;
  readonly velocity: Velocity;
  advance(scene: Scene, nowMs: number): void;
  isCaughtUpBy(playoutMs: number): boolean;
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
  forecast: Forecast | null;
  /** Set by a pose driver that draws it at a room time of its own, and so not at its true speed. */
  drawnAs: { readonly timeMs: number; readonly velocity: Velocity } | null;
  readonly jumps: Jumps;
  riding: Ride | null;
  /** How far a physics grip's body is behind this player's hand. */
  lag: number;
}

/** Its own state is the confirmed one, for the local player with pending requests laid over it. */
export interface ShownPlayer extends PlayerState {
  readonly confirmed: PlayerState;
  readonly number: number;
  readonly view: Player;
  name: string;
  away: boolean;
  /** It lives on the server. */
  npc: boolean;
  /** By slot: the sources, then the head. */
  readonly poses: readonly MutablePose[];
  /** One bit for each slot that has a pose. */
  tracked: number;
  /** The object that `histories` are measured from, where it was last drawn. */
  frame: Frame | null;
  /** By slot, the aims' too. */
  readonly histories: readonly History[];
  /** Has no poses. Its values are the room times of the ticks that brought the samples in `histories`. */
  readonly tickTimes: History;
  readonly coder: PacketCoder;
  playout: Playout;
  readonly jumps: Jumps;
  /** Of the newest packet, with whole turns counted. `heading` is the one to draw. */
  newestHeading: number;
  /** Of the newest packet, on this player's own time line. */
  stampMs: number;
}

/** Its pose is the one that the room should accept; `raw` is the one that the device gave. */
export interface LocalSource extends SceneSource, MutablePose {
  /** Set by controls that swing for the player: the only ball that its bat strikes just now, or null for none. */
  swingsAt?: ShownObject | null | undefined;
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly raw: MutablePose;
  readonly aim: { readonly origin: Vec3; readonly direction: Vec3 };
  /** Its aim's offset. Null if the game gave no aim. */
  aimOffset: MutablePose | null;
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
  /** What it had last, until the game lets go of that. */
  lost?: ShownObject | null;
  /** The game has let go, and has not grabbed since. */
  opened?: boolean;
  lastNumber: number;
}

export interface LocalPlayer extends ScenePlayer {
  number: number;
  readonly head: MutablePose;
  heading: number;
  readonly floor: Vec3;
  /** The object that the player moves with, where it was when they were last carried along. */
  frame: Frame | null;
  readonly sources: readonly LocalSource[];
  epoch: number;
  /** Sequence number of the last request that did not come from a hand. */
  lastNumber: number;
}

/** What a client holds in memory. `Client` adds the services that work on it. */
export class ClientState {
  readonly world: CompiledWorld;
  /** Whether a request that the room would refuse is refused here, unsent. */
  readonly checks: boolean;
  readonly scene: Scene<ShownObject>;
  readonly objectViews = new Map<string, RoomObject>();
  /** In the order of their numbers, which is their order in a frame. */
  players: ShownPlayer[] = [];
  readonly playerViews = new Map<PlayerId, Player>();
  readonly me: LocalPlayer;
  data: Data;
  token: string | null;
  /** The latest try at joining the room that the player has been transferred to. */
  declare onward?: Promise<unknown> | undefined;
  online = false;
  hidden = false;
  /** Each snapshot sets it. */
  declare recording: boolean;
  /** A spectator's `me` is none of the players, and sends nothing. */
  watching = false;

  nowMs: number;
  searchDueMs = 0;
  /** The room's time in the last frame, and when that came. */
  roomMs = 0;
  roomHeardMs: number;
  /** The large frame that is arriving. */
  pieces: Pieces | null = null;
  readonly playout = new Playout();
  readonly roomClock = new RoomClock();
  readonly moving = new Map<ShownObject, MotionCoder>();

  riding: Riding | null = null;
  carrier: Carrier | null = null;
  /** By source. A mechanic may add to what they do. */
  hands: readonly Hand[] = [];
  /** A world that declares no messages does not load their checks. */
  messages: { pack: typeof packMessage; read: typeof readPayload } = {
    pack: (_kinds, type) => expected('message type', "one of the world's messages", type),
    read(): never {
      throw new MalformedError('the world has no messages');
    },
  };

  /** Called after each message, request and frame, once its events have fired. */
  declare onSettled?: () => void;
  /** Set in a world with `fingers`. */
  FingerCoder?: typeof FingerCoder;
  /** Set in a world that has such grips. */
  physicsGrip?: PhysicsGrip;
  readonly events = new Events();
  readonly mechanics: ClientMechanic[] = [];

  constructor(world: CompiledWorld, checks: boolean, token: string | null, nowMs: number) {
    this.world = world;
    this.checks = checks;
    this.scene = new Scene(world);
    this.me = newLocalPlayer(world);
    this.data = world.data;
    this.token = token;
    this.nowMs = this.roomHeardMs = nowMs;
  }
}

function newLocalPlayer(world: CompiledWorld): LocalPlayer {
  const sources = world.sources.map(
    (_, index): LocalSource => ({
      ...newPose(),
      index,
      raw: newPose(),
      aim: { origin: newVec3(), direction: newVec3(FORWARD) },
      aimOffset: null,
      meter: new ThrowMeter(),
      tracked: false,
      valid: false,
      enabled: true,
      allowed: true,
      limits: world.limits,
      allowedTags: null,
      tags: null,
      held: null,
      focus: null,
      wanted: null,
      lastNumber: 0,
    }),
  );
  return { number: -1, head: newPose(), heading: 0, floor: newVec3(), frame: null, sources, epoch: 0, lastNumber: 0 };
}

export function findPlayer({ players }: ClientState, number: number | null | undefined): ShownPlayer | undefined {
  for (const player of players) if (player.number === number) return player;
  return undefined;
}

/** The local player, as the room has told of them. There is one from the first frame on, unless `watching`. */
export function ownPlayer(client: ClientState): ShownPlayer {
  return findPlayer(client, client.me.number) as ShownPlayer;
}

/** The room time that is being drawn, for a request. It is capped because with no tick yet it is Infinity. */
export function seenTime({ playout, roomMs, nowMs, roomHeardMs }: ClientState, object?: ShownObject | null): number {
  return wireTime(Math.min((object?.drawnAs ?? playout).timeMs, roomMs + nowMs - roomHeardMs + 1000));
}
