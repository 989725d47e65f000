import { JoinError } from '../../../client-sdk/index.ts';
import { connectVoice } from '../../../client-sdk/voice/index.ts';
import { combineRules } from '../../../shared/index.ts';
import { DEAD_CONNECTION_MS } from '../../../shared/world/limits.ts';
import { type SimulatedJoinOptions, type Simulation, simulate } from '../../../tools/simulator/index.ts';
import { differences } from './agreement.ts';
import { Bot } from './bot.ts';
import { type Checker, checkLedger, type Fail, Requests, Witness, watchOwners } from './checkers.ts';
import { Dice } from './dice.ts';
import { Errands } from './errands.ts';
import { ferryRules } from './ferry.ts';
import { gameRules, nextWorld, world, type Yard } from './game.ts';
import { checkHearing } from './hearing.ts';
import { redial } from './redialling.ts';
import { Stands } from './stands.ts';
import { Wiretap } from './wiretap.ts';

const FRAME_HZ = 20;
/** Time enough to notice a dead connection, back off, resume, go idle and let things roll to a stop. */
const MAX_HEALING_MS = 90_000;

export interface Outcome {
  readonly seed: number;
  readonly failure: { readonly checker: Checker; readonly message: string; readonly atMs: number } | null;
  /** Faults by kind, and answers by request and outcome. */
  readonly counts: Readonly<Record<string, number>>;
}

interface SoakOptions {
  readonly playMs?: number;
  /** Hears what happens, a line at a time. */
  readonly trace?: (line: string) => void;
}

/** Plays one seed: a minute of faults, then healing, then the final checks. */
export async function soak(seed: number, { playMs = 60_000, trace = () => {} }: SoakOptions = {}): Promise<Outcome> {
  const run = new Run(seed, trace);
  await run.play(playMs);
  return { seed, failure: run.failure, counts: run.requests.counts };
}

class Run {
  failure: Outcome['failure'] = null;
  readonly requests = new Requests();
  readonly #witness = new Witness();
  readonly #seed: number;
  readonly #trace: (line: string) => void;
  readonly #dice: Dice;
  readonly #errands: Errands;
  readonly #wiretap: Wiretap;
  readonly #stands: Stands;
  readonly #bots: Bot[] = [];
  #sim!: Simulation<Yard>;
  /** What a page that is loaded now has. */
  #world = world;
  /** When the last stall or outage is over. */
  #troubleUntilMs = 0;

  constructor(seed: number, trace: (line: string) => void) {
    this.#seed = seed;
    this.#trace = trace;
    this.#dice = new Dice(seed);
    this.#errands = new Errands(seed, this.#fail, this.requests.counts);
    this.#wiretap = new Wiretap(seed, this.#fail, this.requests.counts);
    this.#stands = new Stands(seed, this.#fail, this.requests.counts, this.#wiretap);
  }

  readonly #fail: Fail = (checker, message) => {
    this.failure ??= { checker, message, atMs: Math.round(this.#sim.nowMs) };
  };

  async play(playMs: number): Promise<void> {
    const dice = this.#dice;
    const game = gameRules((room) => checkLedger(room, this.#fail), dice.chance(0.5));
    const rules = combineRules(
      game,
      this.#errands.rules,
      this.#wiretap.rules,
      ferryRules(this.#fail, this.requests.counts),
    );
    const sim = await simulate(world, {
      rules,
      tasks: this.#errands.tasks,
      seed: this.#seed,
      frameHz: FRAME_HZ,
      relays: this.#stands.relays,
    });
    this.#sim = sim;
    this.#wiretap.attach(sim);
    try {
      for (let players = 2 + dice.below(7); players > 0; players--)
        this.#bots.push(await this.#join(this.#bots.length === 0 || dice.chance(0.7)));
      const calmMs = dice.pick([1000, 3000, 8000]);
      for (const untilMs = sim.nowMs + playMs; sim.nowMs < untilMs && !this.failure; ) {
        await sim.run(dice.between(0, calmMs), (nowMs) => {
          this.#errands.frame(nowMs);
          for (const bot of this.#bots) if (bot.room.status !== 'closed') bot.frame(nowMs, 1000 / FRAME_HZ);
        });
        await this.#check();
        await this.#injure();
        const [fault, troubleMs] = await this.#stands.injure(sim, this.#world);
        this.#note(fault);
        this.#troubleUntilMs = Math.max(this.#troubleUntilMs, sim.nowMs + troubleMs);
      }
      if (!this.failure) await this.#heal();
    } catch (error) {
      this.#fail('no harm', (error as Error).stack ?? String(error));
    } finally {
      sim.dispose();
    }
  }

  #note(event: string, detail: unknown = ''): void {
    this.#trace(`${Math.round(this.#sim.nowMs)} ${event} ${JSON.stringify(detail)}`);
  }

  async #join(honest: boolean, resumeToken?: string, onWaiting?: SimulatedJoinOptions['onWaiting']): Promise<Bot> {
    const dice = this.#dice;
    const link = { latencyMs: dice.pick([0, 15, 50, 120]), jitterMs: dice.pick([0, 5, 40]) };
    const room = await this.#sim.join({ ...link, clientChecks: honest, resumeToken, world: this.#world, onWaiting });
    const { id } = room.me;
    this.#note('joined', { id, honest, ...link });
    void connectVoice(room);
    watchOwners(room, this.#fail);
    this.#witness.watch(room);
    for (const event of ['dropped', 'resumed'] as const) room.on(event, () => this.#note(event, id));
    room.on('closed', ({ reason, message }) => {
      this.#note('closed', { id, reason });
      const outdated = reason === 'ClientOutOfDate' && room.world !== this.#world;
      if (honest && reason !== 'Left' && !outdated)
        this.#fail('no harm', `${id} is honest and was closed: ${reason}: ${message}`);
    });
    room.on('resumed', () => room.me.id === id || this.#fail('nothing lost', `${id} came back as ${room.me.id}`));
    return new Bot(room, honest, dice, (request, answer) => {
      this.requests.track(id, request, answer, this.#sim.nowMs);
      void answer.then((settled) => {
        this.#note(request, { id, ...settled });
        if (request === 'ask' && settled.ok && !settled.target)
          this.#fail('clients agree', `${id} had a reply too soon`);
      });
    });
  }

  async #check(): Promise<void> {
    this.requests.check(this.#sim.nowMs, this.#fail);
    this.#errands.check(this.#sim.storage);
    await this.#witness.check(this.#sim.storage, this.#fail);
    const error = this.#sim.logs.find(({ level }) => level === 'error');
    if (error) this.#fail('no harm', JSON.stringify(error));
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
        await sim.evict();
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
    const deploys = this.#seed % 8 === 2 && bot.honest && this.#world === world && sim.nowMs > 20_000;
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
    this.#note(fault, { id: room.me.id, durationMs });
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
      while (each.room.status !== 'closed' && !this.failure) {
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
    this.#note('healing');
    await sim.run(Math.max(0, this.#troubleUntilMs - sim.nowMs));
    // An alarm is set for a time of day, so after the clock is set back only a call can bring it nearer.
    if (this.requests.counts.clockJump) await sim.call('nudge');
    // Longer than an away player keeps a seat and the longest timer runs, with nothing happening at all.
    for (let quietMs = 0, untilMs = sim.nowMs + MAX_HEALING_MS; quietMs < 9000; ) {
      const { calls } = sim.totals;
      await sim.run(1000, (nowMs) => this.#errands.frame(nowMs));
      const quiet = sim.asleep && sim.totals.calls === calls && clients().every(({ status }) => status === 'connected');
      quietMs = quiet && this.#errands.areDone && this.#stands.areConnected ? quietMs + 1000 : 0;
      if (sim.nowMs > untilMs) return this.#fail('asleep', `the room is still busy after ${MAX_HEALING_MS} ms of calm`);
    }
    await this.#check();
    this.#checkEnd(clients());
    await this.#stands.checkEnd(sim, this.#world);
    // What is in storage and on the sockets must be the same room.
    await sim.evict();
    this.#checkEnd(clients());
  }

  #checkEnd(clients: readonly Bot['room'][]): void {
    const { server } = this.#sim;
    checkLedger(server, this.#fail);
    this.#witness.checkRoom(server, this.#fail);
    this.requests.checkAtEnd(server, this.#fail);
    const honest = this.#bots.filter((bot) => bot.honest && clients.includes(bot.room)).map(({ room }) => room);
    checkHearing(honest, server, this.#fail);
    const present = new Set(clients.map(({ me }) => me.id));
    for (const id of server.players.keys()) if (!present.has(id)) this.#fail('clients agree', `${id} is a ghost`);
    for (const client of clients) {
      this.#wiretap.checkClient(client, server);
      const found = differences(client, server);
      if (found.length > 0) this.#fail('clients agree', `for ${client.me.id}, ${found.join('; ')}`);
    }
  }
}
