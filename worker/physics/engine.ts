import type { EventQueue, RigidBody, World } from '@dimforge/rapier3d-simd-compat';
import { vec3 } from 'gl-matrix';
import { blendPoses, copyPose, newPose, type Pose } from '../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, turnBetween, type Vec3 } from '../../shared/math/vectors.ts';
import { TICK_MS } from '../../shared/world/limits.ts';
import {
  type Body,
  type BodyOptions,
  bodyOf,
  createBody,
  damp,
  drive,
  isDynamic,
  readPose,
  readVelocity,
  resistRolling,
  type Subject,
  setVelocity,
  sweepIfFast,
} from './bodies.ts';
import { slicesNeeded } from './crossings.ts';
import { Meshes } from './meshes.ts';
import { type Rapier, readVector, toRotation, toVector } from './rapier.ts';
import { measureTouch, type Touch } from './touches.ts';

const STEPS_PER_TICK = 2;
const TICK_S = TICK_MS / 1000;
const STEP_S = TICK_S / STEPS_PER_TICK;
const GRAVEYARD: ReadonlyVec3 = [0, -1e5, 0];
const MAX_BURIED = 256;
const INSTANT_S = 1e-5;
const LANDING_SPEED = 0.1;

const between = newPose();
const arm = newVec3();

/** One Rapier world. It holds nothing that the room cannot give it again. */
export class Engine<Item extends Subject> {
  readonly #rapier: Rapier;
  readonly #gravity: ReadonlyVec3;
  readonly #world: World;
  readonly #events: EventQueue;
  readonly #meshes: Meshes;
  readonly #bodies = new Map<Item, Body<Item>>();
  readonly #touches: Touch<Item>[] = [];
  /** Dynamic bodies that are awake. */
  #active = new Set<Body<Item>>();
  /** Bodies that the room moved in the last tick, and those that it moved only in the one before. */
  #carried = new Set<Body<Item>>();
  #paused = new Set<Body<Item>>();
  #buried = 0;

  constructor(rapier: Rapier, gravity: ReadonlyVec3) {
    this.#rapier = rapier;
    this.#gravity = gravity;
    this.#world = new rapier.World(toVector(gravity));
    this.#events = new rapier.EventQueue(true);
    this.#meshes = new Meshes(rapier, gravity);
    // The defaults suit crates. Things held in a hand are a few centimetres across.
    this.#world.lengthUnit = 0.25;
    // At the default of 30, each block of a stack sinks a millimetre into the next.
    this.#world.integrationParameters.contact_natural_frequency = 60;
    this.#world.numSolverIterations = 6;
  }

  /** What was moved in the last tick may have touches that only the next one reports. */
  get carrying(): boolean {
    return this.#carried.size > 0;
  }

  /** It holds so many bodies that are out of play that a new engine would be leaner. */
  get cluttered(): boolean {
    return this.#buried > MAX_BURIED;
  }

  modeOf(item: Item): BodyOptions['mode'] | undefined {
    return this.#bodies.get(item)?.options.mode;
  }

  /** Makes the item's body afresh, or with no options takes it away. */
  put(item: Item, options: BodyOptions | null): void {
    const old = this.#bodies.get(item);
    if (old) {
      this.#meshes.remove(old);
      if (old.options.mode === 'fixed') this.#bury(old.rigid);
      else this.#world.removeRigidBody(old.rigid);
      this.#bodies.delete(item);
      this.#active.delete(old);
    }
    if (!options) return;
    const body = createBody(this.#rapier, this.#world, item, options);
    body.rigid.userData = body;
    this.#bodies.set(item, body);
    this.#meshes.add(body);
    if (options.awake) this.#active.add(body);
  }

  /**
   * Call after putting in bodies that are at rest, so that they stay exactly there. Rapier kicks a body that is
   * created asleep, and throws a pile apart if only some of it is put to sleep, even if the rest is the tray that it
   * stands on. So contacts are found, everything sleeps, and then what moves is woken.
   */
  settle(): void {
    this.#meshes.cover([], []);
    this.#world.timestep = INSTANT_S;
    this.#world.step(this.#events);
    // A body that has just arrived at something begins its touch in this step, and would not report it again.
    this.#collect();
    for (const body of this.#bodies.values()) if (body.options.mode !== 'fixed') body.rigid.sleep();
    // Sleep takes hold only in a step.
    this.#world.step();
    for (const body of this.#active) setVelocity(body, body.item);
  }

  /** Wakes a body and gives it the item's velocities. */
  launch(item: Item): void {
    const body = this.#bodies.get(item);
    if (!body) return;
    setVelocity(body, item);
    this.#active.add(body);
  }

  isDamped(item: Item): boolean {
    return !!this.#bodies.get(item)?.gyration;
  }

  damp(item: Item): void {
    const body = this.#bodies.get(item);
    if (body) damp(body);
  }

  /**
   * Runs one tick. `moved` travel to their own poses and `targets` are pulled towards theirs.
   * `report` hears of every dynamic body that was awake in it, with its velocities already written to the item.
   */
  tick(
    moved: Iterable<Item>,
    targets: ReadonlyMap<Item, Pose>,
    report: (item: Item, pose: Pose, awake: boolean) => void,
  ): Touch<Item>[] {
    const carried = this.#prepare(moved);
    this.#meshes.cover(this.#active, carried);
    const flights = new Map<Body<Item>, Vec3>();
    for (const body of this.#active) {
      if (body.gyration) resistRolling(body);
      else if (body.options.mode === 'free') flights.set(body, readVector(newVec3(), body.rigid.linvel()));
    }
    for (let step = 0; step < STEPS_PER_TICK; step++) {
      for (const body of this.#active) {
        body.recent.reverse();
        if (!carried.has(body)) readVelocity(body.recent[0], body);
        sweepIfFast(body);
        const target = targets.get(body.item);
        if (target) drive(body, target, TICK_S - step * STEP_S, STEP_S, this.#gravity);
      }
      this.#step(step, carried);
    }

    for (const [body, before] of flights) if (this.#hasMetSomething(body, before)) damp(body);

    const awake = new Set<Body<Item>>();
    this.#world.forEachActiveRigidBody((rigid) => {
      const body = bodyOf<Item>(rigid);
      if (body && isDynamic(body)) awake.add(body);
    });
    const reported = new Set([...this.#active, ...awake]);
    this.#active = awake;
    for (const body of reported) {
      if (!isDynamic(body)) continue;
      readVelocity(body.item, body);
      report(body.item, readPose(between, body), awake.has(body));
    }
    for (const body of carried) copyPose(body.from, body.item);
    this.#paused = new Set([...this.#carried].filter((body) => !carried.has(body)));
    this.#carried = carried;
    for (const { linear, angular } of [...this.#paused].flatMap((body) => body.recent)) {
      vec3.zero(linear);
      vec3.zero(angular);
    }
    return this.#touches.splice(0);
  }

  free(): void {
    this.#events.free();
    this.#world.free();
  }

  /** After a fixed body is removed, Rapier 0.20 can panic when something fast comes by. So it is only put out of play. */
  #bury(rigid: RigidBody): void {
    rigid.setTranslation(toVector(GRAVEYARD), false);
    rigid.setEnabled(false);
    rigid.userData = undefined;
    this.#buried++;
  }

  #step(step: number, carried: ReadonlySet<Body<Item>>): void {
    const slices = slicesNeeded(this.#active, STEP_S);
    this.#world.timestep = STEP_S / slices;
    for (let slice = 1; slice <= slices; slice++) {
      for (const body of carried) {
        blendPoses(between, body.from, body.item, (step + slice / slices) / STEPS_PER_TICK);
        body.rigid.setNextKinematicTranslation(toVector(between.position));
        body.rigid.setNextKinematicRotation(toRotation(between.rotation));
      }
      this.#world.step(this.#events);
      this.#collect();
    }
  }

  #prepare(moved: Iterable<Item>): Set<Body<Item>> {
    const carried = new Set<Body<Item>>();
    for (const item of moved) {
      const body = this.#bodies.get(item);
      if (!body || isDynamic(body)) continue;
      carried.add(body);
      // A sample that just missed one tick must not make a swing in the next count double.
      const seconds = this.#paused.has(body) ? 2 * TICK_S : TICK_S;
      const [{ linear, angular }] = body.recent.reverse() as Body['recent'];
      vec3.scale(linear, vec3.subtract(linear, item.position, body.from.position), 1 / seconds);
      vec3.scale(angular, turnBetween(angular, body.from.rotation, item.rotation), 1 / seconds);
    }
    return carried;
  }

  /** A body that was set down and rolled hits nothing, so the sign of landing is any force but gravity. */
  #hasMetSomething({ rigid, item }: Body<Item>, before: Vec3): boolean {
    vec3.scaleAndAdd(before, before, this.#gravity, (item.kind.body?.gravityScale ?? 1) * TICK_S);
    return vec3.distance(before, readVector(arm, rigid.linvel())) > LANDING_SPEED;
  }

  #collect(): void {
    const pairs: [number, number][] = [];
    this.#events.drainCollisionEvents((first, second, started) => {
      if (started) pairs.push([first, second]);
    });
    for (const [firstHandle, secondHandle] of pairs) {
      const first = this.#world.getCollider(firstHandle);
      const second = this.#world.getCollider(secondHandle);
      const touch = first && second && measureTouch<Item>(this.#world, first, second);
      if (touch) this.#touches.push(touch);
    }
  }
}
