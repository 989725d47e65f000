import { keepGrips } from '../../../client-sdk/controls/keep-grips.ts';
import { JoinError } from '../../../client-sdk/index.ts';
import { combineRules } from '../../../shared/index.ts';
import { DEAD_CONNECTION_MS } from '../../../shared/world/limits.ts';
import type { SimulatedJoinOptions, Simulation } from '../../../tools/simulator/index.ts';
import { differences } from './agreement.ts';
import { checkBodies } from './avatars.ts';
import { Bot } from './bot.ts';
import { checkLedger, Requests, Witness, watchOwners } from './checkers.ts';
import { Cinema } from './cinema.ts';
import { Dice } from './dice.ts';
import { Errands } from './errands.ts';
import { gameRules, nextWorld, type Yard } from './game.ts';
import { PENS } from './pens.ts';
import { redial } from './redialling.ts';
import { saboteur } from './sabotage.ts';
import { Stands } from './stands.ts';
import { checkStatus, glance } from './status.ts';
import type { Fail, Trial } from './trial.ts';
import { annexRules, visitingRules } from './visiting.ts';
import { WALKERS } from './walking.ts';
import { Wiretap } from './wiretap.ts';

const FRAME_HZ = 15;
const PLAY_MS = 10_000;
/** Longer than any timer of the rules. */
const QUIET_MS = 5000;
/** Time enough to notice a dead connection, back off, resume, go idle and let things roll to a stop. */
const MAX_HEALING_MS = 90_000;

/** Honest and dishonest bots play through faults. Then the room heals, and has its final checks. */
export function playFaults(trial: Trial): Promise<void> {
  return new Faults(trial).play();
}

class Faults {
  readonly requests: Requests;
  readonly #witness = new Witness();
  readonly #trial: Trial;
  readonly #fail: Fail;
  readonly #dice: Dice;
  readonly #errands: Errands;
  readonly #wiretap: Wiretap;
  readonly #stands: Stands;
  readonly #cinema: Cinema;
  readonly #bots: Bot[] = [];
  #sim!: Simulation<Yard>;
  /** What a page that is loaded now has. */
  #world: Yard;
  /** When the last stall or outage is over. */
  #troubleUntilMs = 0;

  constructor(trial: Trial) {
    const { seed, fail, counts } = trial;
    this.#trial = trial;
    this.#fail = fail;
    this.#world = trial.world;
    this.#dice = new Dice(seed + 1e9);
    this.requests = new Requests(counts);
    this.#errands = new Errands(seed, fail, counts);
    this.#wiretap = new Wiretap(trial);
    this.#stands = new Stands(seed, fail, counts, this.#wiretap);
    this.#cinema = new Cinema(trial, this.#wiretap);
  }

  get #hasAnnex(): boolean {
    return [3, 4, 11].includes(this.#trial.seed % 16);
  }

  play(): Promise<void> {
    const [dice, trial] = [this.#dice, this.#trial];
    const rules = combineRules(
      trial.seed % 2 === 0 ? {} : saboteur(trial),
      gameRules((room) => checkLedger(room, this.#fail), dice.chance(0.5), trial.world),
      this.#errands.rules,
      this.#wiretap.rules,
      visitingRules(trial),
      ...trial.generated.features.flatMap((feature) => feature.rules?.(trial) ?? []),
    );
    const options = { rules, tasks: this.#errands.tasks, frameHz: FRAME_HZ, relays: this.#stands.relays };
    const play = async (sim: Simulation<Yard>): Promise<void> => {
      this.#sim = sim;
      this.#wiretap.attach(sim);
      for (let players = 2 + dice.below(trial.length > 1 ? 7 : 3); players > 0; players--)
        this.#bots.push(await this.#join(this.#bots.length === 0 || dice.chance(0.7)));
      const calmMs = dice.pick([1500, 3000, 5000]);
      for (let leftMs = PLAY_MS * trial.length; leftMs > 0 && !trial.failure; ) {
        const spellMs = Math.min(leftMs, dice.between(0, calmMs));
        leftMs -= spellMs;
        await this.#cinema.injure(sim, this.#world);
        await sim.run(spellMs, (nowMs) => {
          this.#cinema.frame(nowMs);
          this.#errands.frame(nowMs);
          for (const bot of this.#bots) if (bot.room.status !== 'closed') bot.frame(nowMs, 1000 / FRAME_HZ);
          if (trial.generated.features.includes(PENS)) for (const bot of this.#bots) this.#cutMidStroke(bot);
          checkBodies(this.#bots[0].room as never, 1 / FRAME_HZ, trial);
        });
        await this.#check();
        if (this.#hasAnnex) await sim.call('visit');
        await this.#injure();
        const [fault, troubleMs] = await this.#stands.injure(sim, this.#world);
        this.#trial.trace(fault);
        this.#troubleUntilMs = Math.max(this.#troubleUntilMs, sim.nowMs + troubleMs);
      }
      if (!this.#trial.failure) await this.#heal();
    };
    return trial.inRoom(this.#world, options as never, play, this.#hasAnnex ? annexRules(trial) : undefined);
  }

  async #join(honest: boolean, resumeToken?: string, onWaiting?: SimulatedJoinOptions['onWaiting']): Promise<Bot> {
    const dice = this.#dice;
    const link = { latencyMs: dice.pick([0, 15, 50, 120]), jitterMs: dice.pick([0, 5, 40]) };
    const room = await this.#sim.join({ ...link, clientChecks: honest, resumeToken, world: this.#world, onWaiting });
    const { id } = room.me;
    this.#trial.trace('joined', { id, honest, ...link });
    const { features } = this.#trial.generated;
    for (const feature of features) feature.onJoin?.(room);
    watchOwners(room, this.#fail);
    this.#witness.watch(room);
    for (const event of ['dropped', 'resumed'] as const) room.on(event, () => this.#trial.trace(event, id));
    room.on('closed', ({ reason, message }) => {
      this.#trial.trace('closed', { id, reason });
      const outdated = reason === 'ClientOutOfDate' && room.world !== this.#world;
      if (honest && reason !== 'Left' && !outdated)
        this.#fail('no harm', `${id} is honest and was closed: ${reason}: ${message}`);
    });
    room.on('resumed', () => room.me.id === id || this.#fail('nothing lost', `${id} came back as ${room.me.id}`));
    // As the adapters do.
    if (this.#trial.seed % 11 === 0) keepGrips(room);
    return new Bot(
      room,
      honest,
      dice,
      (request, answer) => {
        this.requests.track(id, request, answer, this.#sim.nowMs);
        void answer.then((settled) => {
          this.#trial.trace(request, { id, ...settled });
          if (request === 'ask' && settled.ok && !settled.target)
            this.#fail('clients agree', `${id} had a reply too soon`);
        });
      },
      features,
    );
  }

  async #check(): Promise<void> {
    this.requests.check(this.#sim.nowMs, this.#fail);
    this.#errands.check(this.#sim.storage);
    glance(this.#sim, this.#trial);
    await this.#witness.check(this.#sim.storage, this.#world, this.#trial);
  }

  /** Strokes are too brief for the other faults to meet many. */
  #cutMidStroke({ room }: Bot): void {
    const isDrawing = room.status === 'connected' && room.liveStrokes.some(({ player }) => player === room.me.id);
    if (!isDrawing || !this.#dice.chance(0.1)) return;
    this.#trial.count('cutMidStroke');
    this.#sim.link(room).cut(100);
    this.#troubleUntilMs = Math.max(this.#troubleUntilMs, this.#sim.nowMs + 100);
  }

  async #injure(): Promise<void> {
    const sim = this.#sim;
    const dice = this.#dice;
    const bot = dice.pick(this.#bots);
    const { room } = bot;
    const link = sim.link(room);
    const durationMs = Math.round(dice.between(0, dice.pick([300, 2000, 2000, 18_000])));
    const faults = {
      stall: () => link.stall(durationMs, dice.pick(['up', 'down', undefined])),
      cut: () => link.cut(durationMs),
      narrowLink: () => {
        link.downBytesPerSecond = dice.pick([400, 1000, 3000, Infinity]);
      },
      networkChange: () => link.changeNetwork(),
      crash: () => sim.crash(),
      serverStall: () => sim.stallServer(Math.min(durationMs, 5000)),
      clockJump: () => sim.jumpClock(dice.pick([-1, 1]) * dice.pick([durationMs, 70_000, 3_600_000])),
      eviction: async () => {
        for (const each of this.#bots) each.letGo();
        await sim.run(300);
        this.#draw(false);
        await sim.evict();
        this.#draw(true);
        await sim.run(dice.between(0, 500));
      },
      garbage: () => {
        this.requests.excuse(room.me.id);
        for (let left = dice.pick([1, 5, 2000]); left > 0; left--) link.inject(dice.bytes(1 + dice.below(12)));
      },
      redial: () => redial(sim, this.#world, dice.chance(0.5), this.#fail),
      leave: () => room.leave(),
      lateDeploy: () => this.#deployLate(bot),
      rejoin: () => this.#rejoin(bot),
    };
    const usual = ['stall', 'stall', 'cut', 'cut', 'crash', 'serverStall', 'clockJump', 'eviction'] as const;
    const ofLink = dice.pick(['narrowLink', 'networkChange'] as const);
    const closed = room.status === 'closed';
    // A deploy is rare, so one seed in eight is sure to have one.
    const deploys = this.#trial.seed % 8 === 2 && bot.honest && this.#world === this.#trial.world && sim.nowMs > 3000;
    const fault = closed
      ? 'rejoin'
      : deploys
        ? 'lateDeploy'
        : dice.pick([
            ...usual,
            ofLink,
            ofLink,
            'redial',
            bot.honest ? dice.pick(['leave', 'stall', 'lateDeploy'] as const) : 'garbage',
          ]);
    this.#trial.trace(fault, { id: room.me.id, durationMs });
    this.requests.counts[fault] = (this.requests.counts[fault] ?? 0) + 1;
    this.#troubleUntilMs = Math.max(this.#troubleUntilMs, sim.nowMs + durationMs);
    if (fault === 'networkChange')
      this.#troubleUntilMs = Math.max(this.#troubleUntilMs, sim.nowMs + DEAD_CONNECTION_MS);
    await faults[fault]();
  }

  /** As after a reload of the page. Leaving revokes a token, and so may garbage that happens to say "leave". */
  async #rejoin(bot: Bot): Promise<void> {
    try {
      const token = bot.honest ? undefined : bot.room.resumeToken;
      this.#bots[this.#bots.indexOf(bot)] = await this.#join(bot.honest, token);
    } catch (error) {
      if (bot.honest || !(error instanceof JoinError) || error.reason !== 'Unauthorized') throw error;
    }
  }

  /** A new page comes before its room has the new code. After the deploy, the other pages reload. */
  async #deployLate(bot: Bot): Promise<void> {
    const old = this.#bots.filter((each) => each !== bot && each.honest && each.room.status !== 'closed');
    let refusals = 1 + this.#dice.below(3);
    bot.room.leave();
    this.#world = nextWorld(this.#world);
    this.#bots[this.#bots.indexOf(bot)] = await this.#join(true, undefined, () => {
      if (--refusals === 0) void this.#sim.deploy(this.#world);
    });
    for (const each of old) {
      const { me, resumeToken } = each.room;
      while (each.room.status !== 'closed' && !this.#trial.failure) {
        await this.#sim.run(500);
        if (this.#sim.nowMs > this.#troubleUntilMs + MAX_HEALING_MS)
          this.#fail('clients agree', `${me.id} was never told of the deploy`);
      }
      const reloaded = await this.#join(true, resumeToken);
      if (reloaded.room.me.id !== me.id) this.#fail('nothing lost', `${me.id} came back as ${reloaded.room.me.id}`);
      this.#bots[this.#bots.indexOf(each)] = reloaded;
    }
  }

  /** The faults stop, and the players stand still with whatever they have in hand. */
  async #heal(): Promise<void> {
    const sim = this.#sim;
    const clients = (): Bot['room'][] => this.#bots.map(({ room }) => room).filter(({ status }) => status !== 'closed');
    this.#trial.trace('healing');
    this.#cinema.heal(sim);
    // Drawing is much of the cost, so the clients now do it just often enough to keep their grips.
    const idle = (nowMs: number): void => this.#draw(nowMs % 400 < 1000 / FRAME_HZ);
    await sim.run(Math.max(0, this.#troubleUntilMs - sim.nowMs), idle);
    // An alarm is set for a time of day, so after the clock is set back only a call can bring it nearer.
    if (this.requests.counts.clockJump) await sim.call('nudge');
    const { idleTimeoutMs, awayTimeoutMs } = this.#world.limits;
    // A grip keeps the room awake until its player is idle.
    if (idleTimeoutMs > QUIET_MS) for (const bot of this.#bots) bot.letGo();
    const seatsGoMs = sim.nowMs + awayTimeoutMs + 1000;
    const isAnyoneAway = (): boolean => [...sim.server.players.values()].some(({ away }) => away);
    for (
      let quietMs = 0, untilMs = sim.nowMs + MAX_HEALING_MS;
      quietMs < QUIET_MS || (sim.nowMs < seatsGoMs && isAnyoneAway());
    ) {
      const { calls } = sim.totals;
      await sim.run(1000, (nowMs) => {
        this.#errands.frame(nowMs);
        idle(nowMs);
      });
      const quiet = sim.asleep && sim.totals.calls === calls && clients().every(({ status }) => status === 'connected');
      quietMs = quiet && this.#errands.areDone && this.#stands.areConnected ? quietMs + 1000 : 0;
      if (sim.nowMs > untilMs) return this.#fail('asleep', `the room is still busy after ${MAX_HEALING_MS} ms of calm`);
    }
    this.#draw(true);
    await sim.run(500);
    await this.#check();
    this.#checkEnd(clients());
    await this.#stands.checkEnd(sim, this.#world);
    await this.#cinema.checkEnd(sim);
    // What is in storage and on the sockets must be the same room.
    await sim.evict();
    this.#checkEnd(clients());
  }

  #draw(running: boolean): void {
    for (const { room } of this.#bots) this.#sim.setFrames(room, running);
  }

  #checkEnd(clients: readonly Bot['room'][]): void {
    const { server } = this.#sim;
    checkLedger(server, this.#fail);
    checkStatus(this.#sim, clients, this.#trial);
    this.#witness.checkRoom(server, this.#world, this.#fail);
    this.requests.checkAtEnd(server, this.#fail);
    const honest = this.#bots.filter((bot) => bot.honest && clients.includes(bot.room)).map(({ room }) => room);
    for (const feature of this.#trial.generated.features) feature.check?.(this.#trial, server, honest);
    const present = new Set(clients.map(({ me }) => me.id));
    for (const { id, name, npc } of server.players.values())
      if (npc ? !WALKERS.includes(name) : !present.has(id)) this.#fail('clients agree', `${id} is a ghost`);
    for (const client of clients) {
      this.#wiretap.checkClient(client, server);
      const found = differences(client, server);
      if (found.length > 0) this.#fail('clients agree', `for ${client.me.id}, ${found.join('; ')}`);
    }
  }
}
