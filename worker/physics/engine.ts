import type { EventQueue, World } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Joint } from '../../shared/api/joints.ts';
import { blendPoses, copyPose, newPose, type Pose } from '../../shared/math/pose.ts';
import { clamp, newVec3, ORIGIN, type ReadonlyVec3, turnBetween, type Vec3 } from '../../shared/math/vectors.ts';
import { halt } from '../../shared/math/velocity.ts';
import type { Kind } from '../../shared/world/compiled.ts';
import { Assemblies, type Tie } from './assemblies.ts';
import { Bearings } from './bearings.ts';
import {
  type Body,
  type BodyOptions,
  bodyOf,
  brake,
  configure,
  createBody,
  damp,
  drive,
  isDynamic,
  meetAir,
  type Neighbourhood,
  readPose,
  readVelocity,
  resistRolling,
  STEP_S,
  STEPS_PER_TICK,
  type Subject,
  setVelocity,
  sweepIfFast,
  TICK_S,
} from './bodies.ts';
import { slicesNeeded } from './crossings.ts';
import { Groups } from './groups.ts';
import { Meshes } from './meshes.ts';
import { type Pull, Pulls } from './pulls.ts';
import { type Rapier, readVector, toRotation, toVector } from './rapier.ts';
import { Riders } from './riders.ts';
import { Rolling } from './rolling.ts';
import { Stacks } from './stacks.ts';
import { Sweeps } from './sweeps.ts';
import { measureTouch, type Touch } from './touches.ts';

/** A step's slices times the bodies in each. It bounds what a tick can cost, except that a few slices are always allowed. */
const SLICE_BUDGET = 4000;
const MIN_SLICES = 4;
const MAX_SLICES = 128;
const GRAVEYARD: ReadonlyVec3 = [0, -1e5, 0];
const MAX_BURIED = 256;
const INSTANT_S = 1e-5;
const LANDING_SPEED = 0.1;

const between = newPose();
const arm = newVec3();

/** What the room is doing to its objects in one tick. */
export interface Moves<Item> {
  /** These travel to their own poses. */
  readonly moved: Iterable<Item>;
  readonly held: Iterable<Item>;
  /** Where physics grips pull. */
  readonly targets: ReadonlyMap<Item, Pose>;
  /** The hands of limited grips, each with its object. */
  readonly pulls?: ReadonlyMap<Pull, Item>;
  /** The part of each mover's velocity that what lies on it should not feel, such as its holder's walking. */
  readonly travel: ReadonlyMap<Item, ReadonlyVec3>;
  /** What turns the rest of a mover's sweep into its true speed, if that is known. */
  speedScaleOf?(item: Item): number | undefined;
}

/** What the engine asks the room. */
export interface Setting<Item extends Subject> extends Omit<Neighbourhood<Item>, 'near'> {
  readonly gravity: ReadonlyVec3;
  readonly kinds: readonly Kind[];
  near(point: ReadonlyVec3, radius: number): readonly Item[];
}

/** One Rapier world. It holds nothing that the room cannot give it again. */
export class Engine<Item extends Subject> {
  /** The joints that the last tick broke. They hold until the room takes them away. */
  broken: readonly Joint[] = [];
  readonly #rapier: Rapier;
  readonly #gravity: ReadonlyVec3;
  readonly #world: World;
  readonly #events: EventQueue;
  readonly #groups: Groups;
  readonly #rolling: Rolling;
  readonly #meshes: Meshes;
  readonly #sweeps: Sweeps<Item>;
  readonly #riders: Riders<Item>;
  readonly #stacks: Stacks<Item>;
  readonly #bearings: Bearings<Item>;
  readonly #assemblies: Assemblies<Item>;
  readonly #pulls: Pulls<Item>;
  readonly #bodies = new Map<Item, Body<Item>>();
  readonly #touches: Touch<Item>[] = [];
  /** Dynamic bodies that are awake. */
  #active = new Set<Body<Item>>();
  /** Bodies that the room moved in the last tick, and those that it moved only in the one before. */
  #carried = new Set<Body<Item>>();
  #paused = new Set<Body<Item>>();
  #buried = 0;

  constructor(rapier: Rapier, { gravity, kinds, near, ...questions }: Setting<Item>) {
    this.#rapier = rapier;
    this.#gravity = gravity;
    this.#world = new rapier.World(toVector(gravity));
    this.#events = new rapier.EventQueue(true);
    const neighbourhood: Neighbourhood<Item> = {
      near: (point, radius) => near(point, radius).flatMap((item) => this.#bodies.get(item) ?? []),
      ...questions,
    };
    const up = vec3.normalize(newVec3(), vec3.negate(arm, gravity)) as Vec3;
    this.#groups = new Groups(kinds);
    this.#rolling = new Rolling(kinds, gravity);
    this.#meshes = new Meshes(rapier, neighbourhood, gravity);
    this.#sweeps = new Sweeps(this.#world, neighbourhood, up);
    this.#bearings = new Bearings(neighbourhood, up);
    this.#riders = new Riders(neighbourhood, up, this.#sweeps.passes);
    this.#stacks = new Stacks(neighbourhood, up);
    this.#assemblies = new Assemblies(rapier, this.#world, this.#bodies);
    this.#pulls = new Pulls(rapier, this.#world, () => this.#assemblies.ground);
    // The defaults suit crates. Things held in a hand are a few centimetres across.
    this.#world.lengthUnit = 0.25;
    // At the default of 30, each block of a stack sinks a millimetre into the next.
    this.#world.integrationParameters.contact_natural_frequency = 60;
    this.#world.numSolverIterations = 6;
  }

  /** What was moved in the last tick may have touches that only the next one reports. */
  get carrying(): boolean {
    return this.#carried.size > 0 || !this.#riders.isEmpty;
  }

  /** It holds so many bodies that are out of play that a new engine would be leaner. */
  get cluttered(): boolean {
    return this.#buried > MAX_BURIED;
  }

  modeOf(item: Item): BodyOptions['mode'] | undefined {
    return this.#bodies.get(item)?.options.mode;
  }

  /** Starts the item's body afresh from its pose, or with no options takes it away. It stays the same rigid body. */
  put(item: Item, options: BodyOptions | null): void {
    const old = this.#bodies.get(item);
    let start: Pose = options?.from ?? item;
    this.#assemblies.untie(item);
    if (old) {
      this.#pulls.forget(old);
      // Nothing would bring scenery back down to where the room has it.
      if (options?.mode !== 'fixed') start = this.#bearings.place(old.to, old, start);
      this.#meshes.remove(old);
      this.#stacks.remove(old);
      this.#riders.forget(old);
      this.#sweeps.forgetPlace(item);
      for (const bodies of [this.#active, this.#carried, this.#paused]) bodies.delete(old);
      if (!options) this.#remove(old);
    }
    if (!options) return;
    const body = old ?? createBody(this.#rapier, this.#world, this.#groups, item, options);
    configure(body, options, start);
    // Shapes are asked about before the next step, which is when Rapier would move them.
    if (old) this.#world.propagateModifiedBodyPositionsToColliders();
    this.#bodies.set(item, body);
    this.#meshes.add(body);
    this.#stacks.add(body);
    if (options.awake) this.#active.add(body);
  }

  /**
   * Adds all the joints of one assembly. `put` takes them away again, and `takeUntied` then gives its members. True if
   * one is a little open. `settle` closes that, where a step would fling its ends together.
   */
  tie(ties: readonly Tie<Item>[]): boolean {
    return this.#assemblies.tie(ties);
  }

  isTied(item: Item): boolean {
    return !!this.#bodies.get(item)?.joined;
  }

  takeUntied(): Item[] {
    const items = [...this.#assemblies.untied];
    this.#assemblies.untied.clear();
    return items;
  }

  /** The bodies that moved in the last tick and that joints tie to a mover. */
  jointedTo(isMover: (item: Item) => boolean): Iterable<Item> {
    return this.#assemblies.movedBy(isMover);
  }

  /**
   * Call after putting in bodies that are at rest, so that they stay exactly there. Rapier kicks a body that is
   * created asleep, and throws a pile apart if only some of it is put to sleep, even if the rest is the tray that it
   * stands on. So contacts are found, everything sleeps, and then what moves is woken.
   */
  settle(): void {
    this.#meshes.cover([], []);
    this.#stacks.rank(this.#bodies.values());
    this.#world.timestep = INSTANT_S;
    this.#world.step(this.#events, this.#sweeps.hooks);
    // A body that has just arrived at something begins its touch in this step, and would not report it again.
    this.#collect();
    for (const body of this.#bodies.values()) if (body.options.mode !== 'fixed') body.rigid.sleep();
    // Sleep takes hold only in a step.
    this.#world.step(this.#events, this.#sweeps.hooks);
    this.#events.clear();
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

  brake(item: Item, braked: boolean): void {
    const body = this.#bodies.get(item);
    if (body && body.braked !== braked) brake(body, braked);
  }

  /** Call after putting in a body that may start inside held things, or has come out of `source`. */
  letOut(item: Item, source: Item | null): void {
    const body = this.#bodies.get(item);
    if (body) this.#sweeps.letOut(body, source);
  }

  /** What rides on the item now. */
  ridersOf(item: Item): Item[] {
    const body = this.#bodies.get(item);
    const lying = body ? [...this.#riders.lyingOn(body)].map((rider) => rider.item) : [];
    return [...lying, ...[...this.#riders.all()].filter(([, carrier]) => carrier === item).map(([rider]) => rider)];
  }

  /** Each rider, with its carrier. */
  get rides(): ReadonlyMap<Item, Item> {
    return this.#riders.all();
  }

  /**
   * Runs one tick. `report` hears of every dynamic body that was awake in it, with its velocities written to the item.
   * The pose that it is given holds until the next tick.
   */
  tick(
    { moved, held, targets, pulls = new Map(), travel, speedScaleOf }: Moves<Item>,
    report: (item: Item, pose: Pose, awake: boolean) => void,
  ): Touch<Item>[] {
    const bodiesOf = (...items: Item[]): Set<Body<Item>> =>
      new Set(items.flatMap((item) => this.#bodies.get(item) ?? []));
    const carried = new Set([...bodiesOf(...moved)].filter((body) => !isDynamic(body)));
    for (const body of bodiesOf(...held))
      if (!isDynamic(body) && !vec3.equals(body.from.position, body.item.position)) carried.add(body);
    for (const body of carried) this.#bearings.place(body.to, body, body.item);
    const movers = new Set([...carried, ...this.#carried, ...bodiesOf(...held, ...this.#sweeps.passed)]);
    for (const body of movers) if (body.options.mode === 'free') movers.delete(body);
    this.#pulls.start(pulls, this.#bodies, this.#wake);
    this.#assemblies.start((body) => this.#active.has(body) || carried.has(body), this.#wake);
    this.#meshes.cover(this.#active, carried);
    this.#riders.update(movers);
    this.#startSweeps(carried, { travel, speedScaleOf });
    this.#wakePiles(carried);
    this.#stacks.rank(this.#active);
    const flights: [Body<Item>, Vec3][] = [];
    let fastest = 0;
    for (const body of this.#active) {
      fastest = Math.max(fastest, vec3.length(body.item.linear));
      meetAir(body);
      if (body.gyration) resistRolling(body);
      else if (body.options.mode === 'free') flights.push([body, readVector(newVec3(), body.rigid.linvel())]);
      this.#rolling.update(body);
    }
    this.#sweeps.watch(movers, fastest);
    for (let step = 0; step < STEPS_PER_TICK; step++) {
      for (const body of this.#active) {
        const { recent } = body;
        const velocity = recent[1];
        recent[1] = recent[0];
        recent[0] = velocity;
        readVelocity(velocity, body);
        sweepIfFast(body, velocity.linear);
        const target = targets.get(body.item);
        if (target) drive(body, target, TICK_S - step * STEP_S, STEP_S, this.#gravity);
      }
      this.#pulls.beforeStep(step);
      this.#riders.keepUp(travel, STEP_S, this.#wake);
      this.#rolling.resist();
      this.#step(step, carried);
      this.#assemblies.afterStep();
    }
    this.#rolling.finish();

    for (const [body, before] of flights) if (this.#hasMetSomething(body, before)) damp(body);

    const awake = new Set<Body<Item>>();
    this.#world.forEachActiveRigidBody((rigid) => {
      const body = bodyOf<Item>(rigid);
      if (body && isDynamic(body)) awake.add(body);
    });
    const reported = this.#active;
    for (const body of awake) reported.add(body);
    this.#active = awake;
    for (const body of reported) {
      readVelocity(body.item, body);
      report(body.item, readPose(body.from, body), awake.has(body));
    }
    for (const body of carried) copyPose(body.from, body.to);
    this.broken = this.#assemblies.finish();
    for (const { recent } of this.#paused) recent.forEach(halt);
    return this.#touches.splice(0);
  }

  free(): void {
    this.#events.free();
    this.#world.free();
  }

  /** After a body that has been fixed is removed, Rapier 0.20 can panic when something fast comes by. So it is buried. */
  #remove({ item, rigid, hasBeenFixed }: Body<Item>): void {
    this.#bodies.delete(item);
    if (!hasBeenFixed) return this.#world.removeRigidBody(rigid);
    rigid.setTranslation(toVector(GRAVEYARD), false);
    rigid.setEnabled(false);
    rigid.userData = undefined;
    this.#buried++;
  }

  /** Takes one step, in as many slices as it needs and the budget allows. */
  #step(step: number, carried: ReadonlySet<Body<Item>>): void {
    const affordable = clamp(
      Math.floor(SLICE_BUDGET / (this.#active.size + this.#sweeps.load)),
      MIN_SLICES,
      MAX_SLICES,
    );
    const longestS = STEP_S / slicesNeeded(this.#active, STEP_S);
    for (let leftS = STEP_S, slices = 0; leftS > 0; slices++) {
      const safeS = this.#sweeps.limit(Math.min(longestS, leftS), this.#wake);
      // Equal parts of what is left, so that the last is never a sliver.
      const parts = clamp(Math.ceil(leftS / safeS - 1e-6), 1, affordable - slices);
      const seconds = leftS / parts;
      leftS -= seconds;
      const share = (step + 1 - leftS / STEP_S) / STEPS_PER_TICK;
      this.#assemblies.beforeSlice(share);
      for (const body of carried) {
        blendPoses(between, body.from, body.to, share);
        body.rigid.setNextKinematicTranslation(toVector(between.position));
        body.rigid.setNextKinematicRotation(toRotation(between.rotation));
      }
      this.#world.timestep = seconds;
      this.#world.step(this.#events, this.#sweeps.hooks);
      this.#assemblies.afterSlice(seconds, this.#pulls.forceOn);
      this.#sweeps.advance(seconds);
      this.#riders.bend(seconds);
      this.#collect();
    }
    // The last slice has to be checked too.
    if (step === STEPS_PER_TICK - 1) this.#sweeps.limit(STEP_S, this.#wake);
  }

  readonly #wake = (body: Body<Item>): void => {
    if (this.#active.has(body)) return;
    body.rigid.wakeUp();
    this.#active.add(body);
  };

  /** Rapier lets a woken body fall for a step before it finds its contacts, and a card is thinner than that fall. */
  #wakePiles(movers: Iterable<Body<Item>>): void {
    const piled = this.#stacks.pilesToWake([...this.#active, ...movers]);
    if (piled.length === 0) return;
    for (const body of piled) {
      body.rigid.wakeUp();
      this.#active.add(body);
    }
    this.#world.timestep = INSTANT_S;
    this.#world.step(this.#events, this.#sweeps.hooks);
    this.#collect();
  }

  /** Works out the velocities of what the room moves in this tick, and of what it has stopped moving. */
  #startSweeps(carried: Set<Body<Item>>, { travel, speedScaleOf }: Pick<Moves<Item>, 'travel' | 'speedScaleOf'>): void {
    for (const body of carried) {
      const { from, to, sweep } = body;
      vec3.scale(sweep.linear, vec3.subtract(sweep.linear, to.position, from.position), 1 / TICK_S);
      vec3.scale(sweep.angular, turnBetween(sweep.angular, from.rotation, to.rotation), 1 / TICK_S);
      // A sample that just missed one tick must not make a swing in the next count double.
      const speedScale = speedScaleOf?.(body.item);
      const share = speedScale ?? (this.#paused.has(body) ? 0.5 : 1);
      const [{ linear, angular }] = body.recent.reverse() as Body['recent'];
      vec3.lerp(linear, (speedScale && travel.get(body.item)) || ORIGIN, sweep.linear, share);
      vec3.scale(angular, sweep.angular, share);
    }
    this.#paused = new Set([...this.#carried].filter((body) => !carried.has(body)));
    for (const { sweep } of this.#paused) halt(sweep);
    this.#carried = carried;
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
