import type { Numbers } from '../math/vectors.ts';
import type { Data } from '../world/json.ts';
import type { Limits } from '../world/limits.ts';
import type { Place } from '../world/places.ts';
import type { Shape } from '../world/shapes.ts';
import type { JointDefinition } from './joints.ts';
import type { LockDefinition, TargetDefinition } from './lock.ts';
import type { EraserDefinition, PenDefinition } from './strokes.ts';
import type { UseDefinition } from './use.ts';

/** A pose in some object's own frame. Both parts default to that object's origin. */
export interface OffsetDefinition {
  readonly position?: Numbers;
  readonly rotation?: Numbers;
}

/** How the values of two things that touch become one. Of two different ways, the later in this list is used. */
export type Combine = 'average' | 'min' | 'multiply' | 'max';

/** Makes a kind fall, roll and collide. */
export interface BodyDefinition {
  /** In kilograms. */
  readonly mass: number;
  /** Default 0.6. */
  readonly friction?: number;
  /** From 0 to 1. Default 0.2. */
  readonly restitution?: number;
  /** Default `average`. */
  readonly frictionCombine?: Combine;
  /** Default `max`. */
  readonly restitutionCombine?: Combine;
  /** In its own frame. Default: that of its shape, evenly filled. */
  readonly centerOfMass?: Numbers;
  /** Its moments of inertia about X, Y and Z, in kg·m². No contact turns it about an axis that has 0. Default: those of its shape. */
  readonly inertia?: Numbers;
  /** How quickly it comes to rest after hitting something, from 0 to 100. Flight is not damped. Default 1. */
  readonly damping?: number;
  /** Multiplies the world's gravity. Default 1. */
  readonly gravityScale?: number;
  /** Air resistance. It slows by `drag * speed²`, in m/s². From 0 to 100. Default 0. */
  readonly drag?: number;
  /** How much spin curves its flight: by `magnus * cross(spin, velocity)`, in m/s². From 0 to 1. Default 0. */
  readonly magnus?: number;
}

/** How balls slide, roll and bounce on a kind. A value that is left out is not overridden. */
export interface SurfaceDefinition {
  readonly friction?: number;
  /** From 0 to 1. */
  readonly restitution?: number;
  /**
   * Rolling resistance, from 0 to 1. It holds a ball on any gentler slope, so 0.06 holds one on a slope of 6%. Default:
   * a ball slows, but rolls down nearly any slope.
   */
  readonly rolling?: number;
  /** Default `min` if it has a `friction`. */
  readonly frictionCombine?: Combine;
  /** Default `max`. */
  readonly restitutionCombine?: Combine;
}

/** Makes a held kind hit balls as its holder sees them. */
export interface StrikeDefinition {
  /** Tags or kind names. Each kind is a sphere or a cylinder, with a body. */
  readonly hits: readonly string[];
}

/** A hand's pose on an object. */
export interface GripPointDefinition extends OffsetDefinition {
  /** The only hand that may take it. Default: any source. */
  readonly hand?: 'left' | 'right';
  /** The left hand takes its mirror image, with the object's X flipped. Default false. */
  readonly mirror?: boolean;
}

/** Lets hands take a kind. */
export interface GrabDefinition {
  /** With 2, the holder's other hand can join the first. Default 1. */
  readonly hands?: 1 | 2;
  /** How many players can hold it at once, up to 8. More than one needs a body. Default 1. */
  readonly players?: number;
  /**
   * `direct` (default) follows the hand exactly. `physics` is pulled towards it, so walls stop it. A body that is jointed,
   * or takes several players, is always pulled.
   */
  readonly mode?: 'direct' | 'physics';
  /** `touch` or `ray` allows only that way of taking it. Default `any`. */
  readonly by?: 'any' | 'touch' | 'ray';
  /**
   * Up to 16 named hand poses on the object. The first hand snaps to the nearest. Without any, a hand holds the object
   * where it touched it.
   */
  readonly points?: Readonly<Record<string, GripPointDefinition>>;
  /** The smallest and largest scale that two hands can give it. Default: hands cannot resize it. */
  readonly scale?: readonly [number, number];
  /** `throw` (default), `drop` straight down, or `stay` where it is let go. A kind with no body stays. */
  readonly release?: 'throw' | 'drop' | 'stay';
  /** Whether the grab shows before the server has answered. Default true. */
  readonly predict?: boolean;
  /** A grip that pulls ends when it falls this much further behind than the closest it has been. Default 0.5, or 1 with `players`. */
  readonly breakDistance?: number;
  /** Once a physics grip trails the hand by this many metres, its holder sees only the server's pose. Default 0.1. */
  readonly ownerPredictionTolerance?: number;
  /**
   * One player's pull, in newtons. Default 1000. With `players`, it is their share of 1.5 times the weight, and at
   * least 300.
   */
  readonly maxForce?: number;
}

/** Constrains a kind to one line or one axis. Travel is in metres, or in radians for a hinge or wheel. */
export interface HandleDefinition {
  /** A hand drags a hinge, slider or wheel. A button is pushed by touch or by `interact`. */
  readonly type: 'hinge' | 'slider' | 'wheel' | 'button';
  /** In the object's own frame. */
  readonly axis: Numbers;
  /** A point on the axis of a hinge or wheel. Default: the object's origin. */
  readonly pivot?: Numbers;
  /** The least and most travel. It must include 0, where the handle starts. Required, except for a wheel. */
  readonly range?: readonly [number, number];
  /** It settles on the nearest of these when let go. */
  readonly detents?: readonly number[];
  /**
   * It returns to 0 when let go. A button always does. `durationMs` is how long that takes from the far end of its range,
   * or for one turn, up to 60,000. With `true` it takes at most 150 ms.
   */
  readonly spring?: boolean | { readonly durationMs: number };
  /**
   * The room's clock moves it, and nothing else can: round and round, or with a `range` there and back. `speed` is in
   * metres or radians a second, up to 20 either way.
   */
  readonly motor?: { readonly speed: number };
  /** It moves only while both of the holder's hands are on it. Needs `grab.hands` of 2. */
  readonly bothHands?: boolean;
}

/** A place where an object seats when it is let go nearby. */
export interface SocketDefinition extends OffsetDefinition {
  /** Tags or kind names. Default: anything. */
  readonly accepts?: readonly string[];
  /** How near the object's origin must be. Default 0.15. */
  readonly radius?: number;
  /** Whoever holds the socket's object also has a claim on what is seated in it. Default false. */
  readonly reserve?: boolean;
  /** An object that it refuses, by `canAttach` or by being full, goes back to where it was picked up. Default false. */
  readonly sendBack?: boolean;
}

/** Makes a kind stick where it hits point first. */
export interface EmbedDefinition {
  /** The point, in the object's own frame. It faces away from the origin. */
  readonly tip: Numbers;
  /** Slower hits bounce. Default 3 m/s. */
  readonly minSpeed?: number;
  /** The largest angle between the way it points and the way it moves. Default 40. */
  readonly maxAngleDeg?: number;
  /** How far it goes in. Default 0.04. */
  readonly depth?: number;
  /** The tags or kind names of what it sticks in. Default: anything. */
  readonly into?: readonly string[];
}

/** Makes a kind breakable. It is destroyed when its health is gone. */
export interface DamageDefinition {
  /** The health that each object starts with. */
  readonly health: number;
  /** Slower impacts do no harm. Default 3 m/s. */
  readonly minSpeed?: number;
  /** Health lost for each m/s above `minSpeed`. Default 1. */
  readonly perSpeed?: number;
}

/** Makes a kind a volume that blocks nothing, and reports what goes in and out. */
export interface ZoneDefinition {
  /** The tags or kind names of the objects that it notices. Default: all but solid ones. */
  readonly tags?: readonly string[];
  /** Whether it notices players. Default true. */
  readonly players?: boolean;
}

/** What can be hit of a player. It stops nobody's eyes or hands. */
export interface PlayerBodyDefinition {
  /** A sphere round the eyes. Default 0.12. */
  readonly head?: { readonly radius?: number };
  /** An upright capsule under the head. Default: `radius` 0.18 and `height` 0.7. */
  readonly torso?: { readonly radius?: number; readonly height?: number };
  /** An upright capsule under the torso. `{}` gives a `radius` of 0.15, and the `height` that ends 1.6 m below the eyes. */
  readonly legs?: { readonly radius?: number; readonly height?: number };
  /**
   * Lets a hand that holds nothing push loose things and touch other players. It is a sphere, with a `radius` from 0.02
   * to 0.3 that pushes with up to `maxForce` newtons. `{}` gives 0.05 and 300.
   */
  readonly hands?: { readonly radius?: number; readonly maxForce?: number };
  /** A slower touch is no hit. Default 1 m/s. */
  readonly minSpeed?: number;
}

/** What all objects of one kind have in common. */
export interface KindDefinition {
  readonly shape: Shape;
  /** Its earlier name or names. What was stored under those becomes its own. */
  readonly was?: string | readonly string[];
  /** For filters. A kind's own name also counts as a tag. */
  readonly tags?: readonly string[];
  /** Makes it fall, roll and collide. */
  readonly body?: BodyDefinition;
  /** The tags or kind names of what it does not collide with. It is enough for one of the two to say so. */
  readonly ignores?: readonly string[];
  /**
   * Whether it stops eyes, hands and reach. A kind with a body cannot be solid. Default: true for scenery and for all
   * handles but buttons.
   */
  readonly solid?: boolean;
  /** Lets hands take it. `{}` gives the defaults. */
  readonly grab?: GrabDefinition;
  /** Whether `interact` triggers it. */
  readonly interact?: boolean;
  /** Makes it a hinge, a slider, a wheel or a button. */
  readonly handle?: HandleDefinition;
  /** Named places on it where other objects seat. */
  readonly sockets?: Readonly<Record<string, SocketDefinition>>;
  /** Makes it stick where it hits, like an arrow. */
  readonly embed?: EmbedDefinition;
  /** Makes it breakable. */
  readonly damage?: DamageDefinition;
  /** Gives it states, which players change by using it. */
  readonly use?: UseDefinition;
  /** Lets players lock on to it. */
  readonly target?: TargetDefinition;
  /** Makes it a volume that reports what goes in and out. */
  readonly zone?: ZoneDefinition;
  /** Whether players who stand on it move with it. Default false. */
  readonly carries?: boolean;
  /** Whether it stops swings, throws, shots and bare hands while it is held. Default false. */
  readonly blocks?: boolean;
  /** Lets hands hold on to it, and move the body. */
  readonly climb?: Readonly<Record<string, never>>;
  /** Makes it a seat. `position` is where the hips rest, and a sitter faces along the `rotation`'s -Z. */
  readonly sit?: OffsetDefinition;
  /** Makes it a bat. */
  readonly strike?: StrikeDefinition;
  /** Makes it draw. */
  readonly pen?: PenDefinition;
  /** Makes it erase strokes. */
  readonly eraser?: EraserDefinition;
  /** Whether a pen that touches it draws on it. Those strokes then move with it. Default false. */
  readonly canvas?: boolean;
  /** How balls slide, roll and bounce on it. */
  readonly surface?: SurfaceDefinition;
  /** Each object's initial data. */
  readonly data?: Data;
  /** The initial values of data that only some players are shown. Every client has these initial values. */
  readonly private?: Data;
  /** Whether whoever holds the object is shown its private data too. Default false. */
  readonly showToHolder?: boolean;
}

/** An object that the room starts with. */
export interface ObjectDefinition<Kind extends string = string, Id extends string = string> {
  readonly kind: Kind;
  /** Its earlier id or ids. What was stored under those becomes its own. */
  readonly was?: string | readonly string[];
  /** In the room, or in the parent's frame. Required, except for an object in a socket. */
  readonly position?: Numbers;
  /** A quaternion. Default: not rotated. */
  readonly rotation?: Numbers;
  /** From 0.01 to 1000. Default 1. */
  readonly scale?: number;
  /** The velocity that a body starts with, in the room's frame. Default: none. */
  readonly linear?: Numbers;
  /** The same for its spin, in radians a second. */
  readonly angular?: Numbers;
  /** Overrides the kind's data, key by key. */
  readonly data?: Data;
  /** Overrides the kind's initial state. */
  readonly state?: string;
  /** It starts attached to this object. */
  readonly parent?: Id;
  /** The parent's socket that it starts in. */
  readonly socket?: string;
  /** Another handle, which goes through its range as this one goes through its own. */
  readonly drives?: Id;
}

/** The type of one field of a message. */
export type FieldType = 'string' | 'number' | 'boolean' | 'vec3' | 'json';

/** Everything that both sides must agree on. */
export interface WorldDefinition<Kind extends string = string, Id extends string = string> {
  /** The types of object, by name. */
  readonly kinds: Readonly<Record<string, KindDefinition>>;
  /** The objects that a new room starts with, by id. */
  readonly objects: Readonly<Record<string, ObjectDefinition<Kind, Id>>>;
  /** The joints that a new room starts with, by id. */
  readonly joints?: Readonly<Record<string, JointDefinition<Id>>>;
  /** Where new players arrive. They are used in turn. Default: the origin. */
  readonly spawns?: readonly Place[];
  /** Whether a new player passes over spawn points where someone stands. Default false. */
  readonly skipOccupiedSpawns?: boolean;
  /** Overrides for the default limits. */
  readonly limits?: Partial<Limits>;
  /** Default `[0, -9.81, 0]`. */
  readonly gravity?: Numbers;
  /** A loose object that leaves this box returns to its starting place. Default: 50 m round everything. */
  readonly bounds?: { readonly min: Numbers; readonly max: Numbers };
  /** Up to six sources besides `left` and `right`, such as a gaze. */
  readonly sources?: readonly string[];
  /** Whether tracked hands' joints are sent to the other players. Default false. */
  readonly fingers?: boolean;
  /** Sockets on every player, placed from the eyes and turned with the body's heading. */
  readonly holsters?: Readonly<Record<string, Omit<SocketDefinition, 'reserve'>>>;
  /** Lock-on is on if this is given or any kind has `target`. */
  readonly lock?: LockDefinition;
  /** Lets players talk, with `handhold/voice`. */
  readonly voice?: {
    /** How far a voice carries, in metres. Default 15. */
    readonly range?: number;
    /** How many voices one player hears at once, up to 32. Default 8. */
    readonly maxVoices?: number;
    /** Lets a deployed room connect players without a relay, which shows them one another's IP addresses. Default false. */
    readonly direct?: boolean;
  };
  /** Gives each player a head and a torso that shots, throws and swings can hit. */
  readonly playerBody?: PlayerBodyDefinition;
  /** The room's initial data. Default `{}`. */
  readonly data?: Data;
  /** Each player's initial data. Default `{}`. */
  readonly playerData?: Data;
  /** The initial values of each player's private data, which only that player is sent. */
  readonly playerPrivate?: Data;
  /** The game's own messages, each with its fields. Both ends check them. */
  readonly messages?: {
    readonly toServer?: Readonly<Record<string, Readonly<Record<string, FieldType>>>>;
    readonly toClient?: Readonly<Record<string, Readonly<Record<string, FieldType>>>>;
    /** From a user to the object that they are using. */
    readonly toObject?: Readonly<Record<string, Readonly<Record<string, FieldType>>>>;
    /** What a client may `ask`, for `rules.answers` to reply to. */
    readonly questions?: Readonly<Record<string, Readonly<Record<string, FieldType>>>>;
  };
}

/** What `defineWorld` returns. A plain `World`, and so a plain `Room` or `Player`, stands for that of any game. */
// biome-ignore lint/suspicious/noExplicitAny: ids are both given and taken, so only `any` fits every game's.
export interface World<Definition extends WorldDefinition = any> {
  readonly definition: unknown extends Definition ? WorldDefinition : Definition;
  /** With the defaults filled in. */
  readonly limits: Limits;
  /** Of the world's data. Client and server must agree on it. */
  readonly hash: number;
}
