import { directionToLocal, type Pose, pointToRoom } from '../../../shared/math/pose.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import { isBorneBy } from '../../../shared/scene/decks.ts';
import { isWalledOff } from '../../../shared/scene/sight.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import type { Side } from '../../physics/assemblies.ts';
import type { BodyOptions } from '../../physics/bodies.ts';
import { Engine } from '../../physics/engine.ts';
import type { Rapier } from '../../physics/rapier.ts';
import { assemblyOf, bearerOfEnd, hasJoints, tiesOf } from '../motion/assemblies.ts';
import { isDynamic, isFree } from '../motion/carriers.ts';
import type { Moves } from '../motion/moves.ts';
import { ridesOn } from '../motion/self-carrying.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';
import { UndoSet } from '../state/undo.ts';
import { Dormant } from './dormant.ts';

type Parts = Pick<RoomState, 'scene' | 'world' | 'players' | 'awake' | 'undo'> & { readonly moves: Moves };

const hand = newVec3();

/** Builds a physics world when one is needed, and keeps its bodies in step with the room's objects. */
export class EngineSync {
  engine: Engine<LiveObject> | null = null;
  /** Objects whose bodies are out of date. */
  readonly stale = new Set<LiveObject>();
  /** Bodies that have been given velocities. */
  readonly launched = new Set<LiveObject>();
  /** New bodies that may be inside held things, each with what it has come out of. */
  readonly emerging = new Map<LiveObject, LiveObject | null>();
  /** Loose bodies that a mechanic moves in place of the engine. */
  readonly lent: Set<LiveObject>;
  readonly #room: Parts;
  readonly #rapier: Rapier;
  readonly #dormant = new Dormant();
  #hasPutBack = false;

  constructor(room: Parts, rapier: Rapier) {
    this.#room = room;
    this.#rapier = rapier;
    this.lent = new UndoSet(room.undo);
  }

  /** For an object that a failed rule had changed. Its body is started afresh, which must wake nothing that rests. */
  putBack(object: LiveObject): void {
    if (!this.engine) return;
    this.stale.add(object);
    this.#hasPutBack = true;
  }

  /** `movers` may be about to meet bodies that the engine has not been given. */
  prepare(movers: readonly LiveObject[]): Engine<LiveObject> {
    const { awake, moves } = this.#room;
    const { stale, launched, emerging } = this;
    const fresh = !this.engine || this.engine.cluttered;
    const engine = this.engine && !fresh ? this.engine : this.#newEngine();
    for (const object of movers) if (engine.modeOf(object) === 'fixed' && moves.sweptFrom(object)) stale.add(object);
    for (const object of [...stale, ...launched]) if (this.#dormant.remove(object)) stale.add(object);
    const near: LiveObject[] = [];
    for (const objects of [awake.keys(), movers]) for (const object of objects) this.#dormant.takeNear(object, near);
    for (const object of [...stale, ...near]) engine.put(object, this.#optionsOf(object, moves.sweptFrom(object)));
    const ajar = [...stale, ...engine.takeUntied()].filter((object) => hasJoints(object) && this.#tie(engine, object));
    for (const [object, source] of emerging) engine.letOut(object, source);
    if (fresh || near.length + ajar.length > 0 || this.#hasPutBack) engine.settle();
    this.#hasPutBack = false;
    for (const object of launched) if (awake.has(object)) engine.launch(object);
    for (const done of [stale, launched, emerging]) done.clear();
    return engine;
  }

  free(): void {
    try {
      this.engine?.free();
    } catch {
      // An engine that has panicked cannot always be freed.
    }
    this.engine = null;
    for (const kept of [this.stale, this.launched, this.#dormant]) kept.clear();
  }

  #newEngine(): Engine<LiveObject> {
    const { scene, world, players, awake } = this.#room;
    this.engine?.free();
    this.#dormant.clear();
    this.engine = new Engine<LiveObject>(this.#rapier, {
      gravity: world.gravity,
      kinds: world.kinds,
      near: (point, radius) => scene.shapes.near(point, radius),
      carriesBearer: (mover, loose) =>
        [...players.values()].some((player) => ridesOn(scene, player, loose) && isBorneBy(scene, mover, player.number)),
      reachesThroughWall(object, at, point): boolean {
        const grip = object.claim?.grips[0];
        if (!grip) return false;
        pointToRoom(hand, at, directionToLocal(hand, grip.offset, grip.offset.position), -1);
        return isWalledOff(scene, hand, point, object, null);
      },
    });
    for (const object of scene.objects.values()) {
      const rests = isFree(object) && !awake.has(object) && !hasJoints(object);
      if (!rests || !this.#dormant.keep(object, scene.objects.size)) this.stale.add(object);
    }
    return this.engine;
  }

  /** Gives the engine the assembly that an object is in, or those that are tied to it. True if one needs settling. */
  #tie(engine: Engine<LiveObject>, object: LiveObject): boolean {
    const { scene } = this.#room;
    const root = scene.rootOf(object);
    const bodies = isDynamic(root) ? [root] : tiesOf(scene, object, isDynamic).flatMap(([, other]) => other ?? []);
    const sideOf = (id: string | null): Side<LiveObject> | null => {
      const item = bearerOfEnd(scene, id, isDynamic);
      return item && { item, part: scene.byId.get(id as string) as LiveObject };
    };
    let isAjar = false;
    for (const member of bodies) {
      if (!isDynamic(member) || engine.isTied(member)) continue;
      const joints = [...assemblyOf(scene, member, isDynamic).joints];
      const ties = joints.map((joint) => ({
        joint,
        from: sideOf(joint.from),
        to: sideOf(joint.to) as Side<LiveObject>,
      }));
      if (ties.length > 0 && engine.tie(ties)) isAjar = true;
    }
    return isAjar;
  }

  /** How the engine should move an object now. Null if it should have no body. `from` is where its sweep began. */
  #optionsOf(object: LiveObject, from: Pose | undefined): BodyOptions | null {
    const root = this.#room.scene.rootOf(object);
    // What rides on a loose object or a player would only push its own carrier about.
    const rides = root.mount?.player || (root !== object && !root.kind.guide && (root.kind.body || root.kind.portable));
    if (object.destroyed || rides || this.lent.has(object)) return null;
    const unrest = this.#room.awake.get(object);
    const options = { awake: !!unrest, flying: unrest?.flying ?? false };
    if (isFree(object)) return { ...options, mode: 'free' };
    if (!isHeld(object) || object.kind.guide) return { ...options, from, mode: from ? 'moved' : 'fixed' };
    return isDynamic(object) ? { ...options, mode: 'driven', awake: true } : { ...options, from, mode: 'held' };
  }
}
