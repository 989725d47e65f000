import { vec3 } from 'gl-matrix';
import type { Room } from '../../../client-sdk/index.ts';
import type { Answer, KindDefinition, RoomObject, WorldDefinition } from '../../../shared/index.ts';
import type { Dice } from './dice.ts';
import { FEATURES, type Feature } from './features.ts';
import { lieAboutBodies, shoot } from './ferry.ts';
import type { Yard } from './game.ts';
import { watchStrikes } from './strikes.ts';

type Triple = [number, number, number];
type Side = 'left' | 'right';
/** Yields how many milliseconds to wait. */
export type Plan = Generator<number, void, void>;
export type Track = (request: string, answer: Promise<Answer<unknown>>) => void;

const SIDES = ['left', 'right'] as const;
const WALK_SPEED = 3;
const HAND_SPEED = 5;
/** It teleports to what is farther than this. */
const NEAR = 4.5;

function approach(from: Triple, to: ArrayLike<number>, most: number): void {
  const gap = from.map((value, axis) => (to[axis] as number) - value);
  const share = Math.min(1, most / (Math.hypot(...gap) || 1));
  for (const axis of [0, 1, 2] as const) from[axis] += (gap[axis] as number) * share;
}

/** A player with a body, who goes from one small plan to the next. A dishonest one also asks for the impossible. */
export class Bot {
  readonly room: Room<Yard>;
  readonly honest: boolean;
  readonly #dice: Dice;
  readonly track: Track;
  readonly definition: WorldDefinition;
  readonly #acts: readonly NonNullable<Feature['act']>[];
  readonly #cheats: NonNullable<Feature['cheat']>[];
  readonly #head: Triple = [0, 1.6, 0];
  /** From the head. */
  readonly #hands: Record<Side, Triple> = { left: [-0.2, -0.4, -0.2], right: [0.2, -0.4, -0.2] };
  readonly #reaching: Record<Side, (() => ArrayLike<number>) | null> = { left: null, right: null };
  #goal: Triple = [0, 1.6, 0];
  #yaw = 0;
  #plan: Plan | null = null;
  #dueMs = 0;

  constructor(
    room: Room<Yard>,
    honest: boolean,
    dice: Dice,
    track: Track,
    features: readonly Feature[] = Object.values(FEATURES),
  ) {
    this.definition = room.world.definition;
    this.#acts = features.flatMap(({ act, odds = 1 }) => (act ? Array.from({ length: odds }, () => act) : []));
    this.#cheats = honest ? [] : features.flatMap(({ cheat }) => cheat ?? []);
    this.standAt([...room.me.head.position]);
    this.room = room;
    this.honest = honest;
    this.#dice = dice;
    this.track = track;
    watchStrikes(room as never, honest, dice, (answer) => track('strike', answer));
    room.on('moved', ({ position: [x, y, z] }) => this.standAt([x, y + 1.6, z]));
    room.on('carried', ({ by }) => {
      for (const point of new Set([this.#head, this.#goal])) vec3.add(point, point, by);
    });
    room.on('corrected', ({ position }) => this.standAt([...position]));
  }

  frame(nowMs: number, deltaMs: number): void {
    const head = this.#head;
    approach(head, this.#goal, (WALK_SPEED * deltaMs) / 1000);
    const rotation = [0, Math.sin(this.#yaw / 2), 0, Math.cos(this.#yaw / 2)];
    const [left, right] = SIDES.map((side) => {
      const hand = this.#hands[side];
      const target = this.#reaching[side]?.();
      if (target) {
        const wanted: Triple = [0, 0, 0];
        const fromHead = head.map((value, axis) => (target[axis] as number) - value);
        approach(wanted, fromHead, this.honest ? 1 : 5);
        approach(hand, wanted, (HAND_SPEED * deltaMs) / 1000);
      }
      const position = head.map((value, axis) => value + (hand[axis] as number));
      const joints = this.definition.fingers
        ? Array.from({ length: 75 }, (_, i) => (position[i % 3] as number) + i / 2000)
        : undefined;
      // The left is a controller. The right's ray wanders as it reaches, and a liar's starts far away.
      const direction = side === 'left' ? [0, -0.6, -0.8] : [hand[0], 0.1, -0.5];
      const origin = position.map((value) => value + (this.honest || side === 'left' ? 0.02 : 9));
      return { position, rotation, joints, aim: { origin, direction } };
    });
    const eyes = { position: head, rotation };
    const others = Object.fromEntries((this.definition.sources ?? []).map((name) => [name, eyes]));
    this.room.setPose({ head: eyes, left, right, ...others });
    if (nowMs < this.#dueMs) return;
    this.#plan ??= this.#choose();
    const { done, value } = this.#plan.next();
    if (done) this.#plan = null;
    this.#dueMs = nowMs + (value ?? this.#dice.between(0, 300));
  }

  letGo(): void {
    for (const hand of Object.values(this.room.hands)) if (hand.held) this.track('release', hand.release());
    if (this.room.me.lockTarget) this.track('unlock', this.room.unlock());
  }

  standAt(head: Triple): void {
    Object.assign(this.#head, head);
    this.#goal = head;
  }

  #choose(): Plan {
    const dice = this.#dice;
    if (dice.chance(0.2) && this.definition.messages?.toServer) (this.honest ? shoot : lieAboutBodies)(this.room, dice);
    const cheat = this.#cheats.pop();
    if (cheat) return cheat(this, dice);
    if (!this.honest && dice.chance(0.5)) return this.#cheat();
    const offered = this.#objects().find(({ offeredTo, heldBy }) => offeredTo && heldBy !== this.room.me.id);
    if (offered && dice.chance(0.7)) return this.carry(offered);
    const roll = dice.next();
    if (roll < 0.4) return this.carry(this.any(({ grab }) => grab));
    if (roll < 0.55)
      return this.#press(dice.chance(0.6) ? this.room.objects.get('mint') : this.any(({ interact }) => interact));
    return roll < 0.9 && this.#acts.length > 0 ? dice.pick(this.#acts)(this, dice) : this.#wander();
  }

  #objects(): RoomObject<Yard>[] {
    return [...this.room.objects.values()];
  }

  /** An object of such a kind, and most often one that is near. */
  any(accepts: (kind: KindDefinition) => unknown): RoomObject<Yard> | undefined {
    const all = this.#objects().filter(({ kind }) => accepts(this.definition.kinds[kind] as KindDefinition));
    const near = all.filter(({ position }) => vec3.distance(position, this.#head) < NEAR);
    return this.#dice.pick(near.length > 0 && this.#dice.chance(0.85) ? near : all);
  }

  *goTo({ position }: RoomObject<Yard>): Plan {
    const within = (value: number): number => Math.max(-15, Math.min(15, value));
    const goal: Triple = [within(position[0]), position[1] < 0.7 ? 0.8 : 1.6, within(position[2] + 0.5)];
    this.#yaw = 0;
    if (vec3.distance(goal, this.#head) > NEAR) {
      this.track('teleport', this.room.teleport([goal[0], 0, goal[2] + 0.5]));
      yield 300;
    }
    this.#goal = goal;
    yield Math.min(1500, (1000 * vec3.distance(goal, this.#head)) / WALK_SPEED) + 150;
  }

  *carry(object: RoomObject<Yard> | undefined): Plan {
    if (!object) return;
    const dice = this.#dice;
    const sides = dice.chance(0.2) ? SIDES : [dice.pick(SIDES)];
    for (const side of sides) this.#reaching[side] = () => object.position;
    yield* this.goTo(object);
    for (const side of sides) {
      const hand = this.room.hands[side];
      if (hand.held) this.track('release', hand.cancel());
      this.track('grab', hand.grab(object.id));
      yield dice.between(0, 100);
    }
    const hand = this.room.hands[sides[0]];
    const head = this.#head;
    const tray = this.any(({ sockets }) => sockets) ?? object;
    const lift = dice.between(-0.5, 0.2);
    for (const side of sides) {
      this.#reaching[side] = dice.pick([
        () => [head[0] + 0.25, head[1] - 0.6, head[2]],
        () => [head[0] - 0.2, head[1] + lift, head[2] - 0.4],
        () => (object === tray ? head : tray.position),
      ]);
    }
    this.#goal = [dice.between(-1.5, 1.5), 1.6, dice.between(-1, 1)];
    yield dice.between(0, 800);
    if (hand.held && dice.chance(0.35)) {
      this.track('offer', hand.offer());
      yield dice.between(500, 2000);
    }
    for (const side of sides) {
      this.#reaching[side] = null;
      const linear = [dice.between(-2, 2), dice.between(0, 2), dice.between(-2, 2)];
      if (dice.chance(0.9))
        this.track('release', this.room.hands[side].release(dice.chance(0.4) ? { linear } : undefined));
    }
  }

  /** Pulls itself up by one hand and then the other, and may be left hanging. */
  *climb(object: RoomObject<Yard> | undefined): Plan {
    if (!object) return;
    const head = this.#head;
    yield* this.goTo(object);
    for (const side of SIDES) {
      this.#reaching[side] = () => [
        object.position[0],
        object.position[1] + (side === 'left' ? 0 : 0.7),
        object.position[2],
      ];
      yield 300;
      if (this.room.hands[side].held) this.track('release', this.room.hands[side].cancel());
      this.track('climb', this.room.hands[side].grab(object.id));
      this.#reaching[side] = () => [head[0], head[1] - 0.5, head[2] - 0.4];
      yield this.#dice.between(100, 800);
      this.#reaching[side] = null;
    }
    for (const side of SIDES) if (this.#dice.chance(0.8)) this.track('letGo', this.room.hands[side].release());
  }

  /** Takes a bat, and swings it from side to side through the ball for as long as it can keep up. */
  *strike(): Plan {
    const [bat, ball] = [this.any(({ strike }) => strike), this.any(({ tags }) => tags?.includes('round'))];
    if (!bat || !ball) return;
    const hand = this.room.hands.right;
    this.#reaching.right = () => bat.position;
    yield* this.goTo(bat);
    if (hand.held) this.track('release', hand.cancel());
    this.track('grab', hand.grab(bat.id));
    for (let swings = 0; swings < 6 && hand.held; swings++) {
      const beyond = swings % 2 === 0 ? 0.3 : -0.3;
      this.#reaching.right = () => [ball.position[0], Math.max(0.16, ball.position[1]), ball.position[2] + beyond];
      yield* this.goTo(ball);
    }
    this.#reaching.right = null;
    this.track('release', hand.release());
  }

  *#press(object: RoomObject<Yard> | undefined): Plan {
    if (!object) return;
    const side = this.#dice.pick(SIDES);
    this.#reaching[side] = () => object.position;
    yield* this.goTo(object);
    this.track('interact', this.room.hands[side].interact(object.id));
    this.#reaching[side] = null;
  }

  *#wander(): Plan {
    const dice = this.#dice;
    this.#yaw = dice.between(-3, 3);
    if (this.definition.messages?.toServer) this.room.send('say', { text: `${dice.below(100)}` });
    if (this.definition.messages?.questions) this.track('ask', this.#ask());
    this.track('teleport', this.room.teleport([dice.between(-3, 3), 0, dice.between(-2, 3)]));
    yield dice.between(0, 500);
  }

  /** The target says whether the reply came together with the state that it changed. */
  async #ask(): Promise<Answer<boolean>> {
    const answer = await this.room.ask('count', {});
    return answer.ok ? { ok: true, target: Number(answer.reply) <= (this.room.me.private?.asked ?? 0) } : answer;
  }

  *#cheat(): Plan {
    const dice = this.#dice;
    const { room } = this;
    for (let tries = 1 + dice.below(6); tries > 0; tries--) {
      const taken = this.#objects().filter(({ claimedBy }) => claimedBy);
      const { id, position } = dice.pick(taken.length > 0 && dice.chance(0.7) ? taken : this.#objects());
      const hand = dice.pick(Object.values(room.hands));
      dice.pick([
        () => this.track('grab', hand.grab(id)),
        () => this.track('interact', hand.interact(id)),
        () => this.track('use', room.use(id)),
        () => this.track('lock', room.lock(id)),
        () => this.track('offer', hand.offer()),
        () => this.track('release', hand.release({ linear: [900, dice.between(-900, 900), 0] })),
        () => this.track('teleport', room.teleport([dice.between(-40, 40), dice.between(-2, 5), 0])),
        () => this.standAt([position[0], position[1] + 0.3, position[2]]),
      ])();
      yield dice.between(0, 80);
    }
  }
}
