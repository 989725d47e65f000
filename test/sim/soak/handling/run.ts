import { quat } from 'gl-matrix';
import type { Rules, ServerRoom, Vec3 } from '../../../../shared/index.ts';
import { newQuat, UP } from '../../../../shared/math/vectors.ts';
import type { Simulation } from '../../../../tools/simulator/index.ts';
import { Dice } from '../dice.ts';
import type { Trial } from '../trial.ts';
import { plus, show, toRoom, turn } from '../world/geometry.ts';
import type { Piece, Scene } from '../world/scene.ts';
import { play } from './acts.ts';
import { Bot, FRAME_HZ, type Stage } from './bot.ts';
import { checkLevel, checkReturns } from './level.ts';
import { Passing } from './passing.ts';
import { describeStep, type Fail, Sampler, TICK_S } from './samples.ts';
import { Sealed } from './sealed.ts';

const PLAY_MS = 5000;
const MAX_SETTLING_MS = 60_000;
/** How far a steered object goes to each side. */
const STROKE = 0.8;

/** Lets two bots handle the scene's things roughly, and waits for the room to sleep. */
export function playHandling(trial: Trial): Promise<void> {
  return new Handling(trial).play();
}

class Handling implements Stage {
  readonly dice: Dice;
  readonly scene: Scene;
  server!: ServerRoom;
  readonly #trial: Trial;
  readonly #sampler: Sampler;
  readonly #sealed: Sealed;
  readonly #passing: Passing;
  readonly #bots: Bot[] = [];
  readonly #steered = new Map<Piece, { phase: number; speed: number; spins: boolean }>();
  readonly #notes: string[] = [];
  #sim!: Simulation;
  #unseenTick = false;

  constructor(trial: Trial) {
    this.#trial = trial;
    this.dice = new Dice(trial.seed + 0.5e9);
    this.scene = trial.generated.scene;
    this.#sampler = new Sampler(this.scene);
    this.#sealed = new Sealed(this.scene);
    this.#passing = new Passing(this.scene);
  }

  note(event: string, detail = ''): void {
    this.#trial.count(event);
    this.#trial.trace(event, detail);
    this.#notes.push(`${Math.round(this.#sim.nowMs)} ${event} ${detail}`.trim());
  }

  shoot(position: Vec3, linear: Vec3): void {
    const { id } = this.server.spawn('shot', { position, linear });
    this.#sampler.spawned(id, position);
    this.note('shot', `${id} from ${show(position)} at ${show(linear)}`);
  }

  steer(piece: Piece, speed: number): void {
    if (this.#steered.has(piece)) return;
    this.#steered.set(piece, { phase: 0, speed, spins: this.dice.chance(0.3) });
    this.server.stayAwake(100);
    this.note('steer', `${piece.id} at ${speed} m/s`);
  }

  readonly #fail: Fail = (checker, message, ...steps) => {
    const detail = [message, ...steps.map(describeStep), `after ${this.#notes.slice(-6).join('; ')}`];
    this.#trial.fail(checker, detail.join('\n    '));
  };

  play(): Promise<void> {
    const trial = this.#trial;
    const rules: Rules = {
      onTick: () => this.#onTick(),
      onGrab: (_room, { object }) => this.#sealed.taken(object.id),
      onImpact: (_room, { object, other, speed }) => {
        if ([object.id, other.id].includes('vase'))
          this.note('vase hit', `${object.id} on ${other.id} at ${show([speed])}`);
      },
    };
    return trial.inRoom(trial.world, { rules, frameHz: FRAME_HZ }, async (sim) => {
      this.#sim = sim;
      this.server = sim.server;
      for (const prisoner of [false, this.scene.prisoner]) await this.#join(prisoner);
      const plans = this.#bots.map(play);
      for (const untilMs = sim.nowMs + PLAY_MS * trial.length; sim.nowMs < untilMs && !trial.failure; ) {
        await sim.run(100, () => {
          this.#afterTick();
          for (const plan of plans) plan.next();
          for (const bot of this.#bots) bot.send();
          this.#checkPlayers();
        });
      }
      if (!trial.failure) await this.#settle();
    });
  }

  async #join(prisoner: boolean): Promise<void> {
    const link = { latencyMs: this.dice.pick([0, 15, 40]), jitterMs: this.dice.pick([0, 0, 10]) };
    const client = await this.#sim.join({ ...link, clientChecks: this.dice.chance(0.5) });
    if (prisoner) {
      const { piece, inner } = this.scene.vault;
      this.server.players.get(client.me.id)?.teleport(plus(piece.start.position, UP, -inner.half[1]));
      await this.#sim.run(200);
    }
    // A tick ends by sending, and by the next frame a pose may have moved what is held.
    this.#sim.link(client).tap = (direction) => void (direction === 'down' && this.#afterTick());
    this.#bots.push(new Bot(client, this, prisoner));
  }

  /** Steered objects go once to each side and back, or turn once round. */
  #onTick(): void {
    this.#unseenTick = true;
    for (const [piece, motion] of this.#steered) {
      const { start, form, id } = piece;
      motion.phase = Math.min(2 * Math.PI, motion.phase + (motion.speed * TICK_S) / Math.max(STROKE, form.radius));
      const rotation = quat.multiply(newQuat(), start.rotation, turn(UP, motion.phase));
      const position = toRoom(start, [0, 0, STROKE * Math.sin(motion.phase)]);
      this.server.objects.get(id)?.steer(motion.spins ? { rotation } : { position });
      if (motion.phase === 2 * Math.PI) this.#steered.delete(piece);
    }
  }

  #afterTick(): void {
    if (!this.#unseenTick) return;
    this.#unseenTick = false;
    const { server } = this;
    const jumping = this.#bots.filter(({ jumpingUntilMs }) => jumpingUntilMs > server.nowMs);
    this.#sampler.read(server, new Set(jumping.map(({ client }) => client.me.id)));
    const { steps } = this.#sampler;
    this.#passing.check(server, steps, this.#fail);
    this.#sealed.checkThings(server, steps, this.#fail);
    checkReturns(steps, this.#fail);
    this.#checkPlayers();
  }

  #checkPlayers(): void {
    // The prisoner is in the room before its client knows its id.
    if (this.#bots.length < 2) return;
    const prisoner = this.#bots.find((bot) => bot.prisoner)?.client.me.id ?? null;
    this.#sealed.checkPlayers(this.server, prisoner, this.#fail);
  }

  /** The bots let go, and then stand and watch or leave. */
  async #settle(): Promise<void> {
    const sim = this.#sim;
    const watch = (): void => this.#afterTick();
    do {
      for (const { client } of this.#bots) for (const hand of Object.values(client.hands)) void hand.release();
      await sim.run(400, watch);
    } while (this.#steered.size > 0 || this.server.claimed.some(({ heldBy }) => heldBy));
    const watched = !this.dice.chance(0.5);
    if (!watched) for (const { client } of this.#bots) client.leave();
    this.note('last input');
    // Drawing is much of the cost, and only the room is checked from here on.
    for (const { client } of this.#bots) sim.setFrames(client, false);
    const untilMs = sim.nowMs + MAX_SETTLING_MS;
    do await sim.run(500, watch);
    while (!sim.asleep && sim.nowMs < untilMs && !this.#trial.failure);
    // A body that players are watching go down a slope is left to get there.
    const descends = (): boolean => this.#sampler.steps.some(({ to }) => to.linear[1] < -0.001 && to.position[1] > 0);
    while (watched && !sim.asleep && descends() && sim.nowMs < untilMs + MAX_SETTLING_MS) await sim.run(20_000, watch);
    const moving = this.#sampler.steps.filter(({ to }) => [...to.linear, ...to.angular].some(Boolean));
    if (!sim.asleep)
      return this.#fail('asleep', `the room is awake ${MAX_SETTLING_MS} ms after its last input`, ...moving);
    this.#sampler.read(this.server, new Set());
    checkLevel(this.scene, this.#sampler.steps, this.#fail);
  }
}
