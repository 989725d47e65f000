import type { Room } from '../../../client-sdk/index.ts';
import { box, defineWorld, type Rules, type ServerRoom, sphere, type World } from '../../../shared/index.ts';
import { type RoomsSimulation, type Simulation, simulateRooms } from '../../../tools/simulator/index.ts';
import { Census } from './census.ts';
import { Dice } from './dice.ts';
import { SABOTAGE } from './sabotage.ts';
import type { Trial } from './trial.ts';

const FRAME_HZ = 8;
const STEPS = 22;
const HOUR_MS = 3_600_000;
/** Time for a few repeats at their longest interval. */
const MAX_HEALING_MS = 200_000;
const ROOMS = { hub: 'hub', arena: 'arena', 'arena~2': 'arena', 'vault-1': 'vault', 'vault-2': 'vault' };

const made = new Map<string, World>();
/** A deploy takes a world's gems away, or brings them back. Only the hub has relics. */
function worldOf(name: string, hasGems: boolean, awayTimeoutMs: number): World {
  const key = `${name} ${hasGems} ${awayTimeoutMs}`;
  const small = { shape: sphere(0.04), grab: {} };
  const world =
    made.get(key) ??
    defineWorld({
      kinds: {
        floor: { shape: box(20, 0.2, 20) },
        coin: { ...small, private: { mark: 0 } },
        wand: { ...small, sockets: { tip: { position: [0, 0.1, 0] } } },
        bead: { ...small, body: { mass: 0.1, gravityScale: 0, damping: 20 } },
        ...(hasGems && { gem: small }),
        ...(name === 'hub' && { relic: small }),
      },
      objects: {
        floor: { kind: 'floor', position: [0, -0.1, 0] },
        wand: { kind: 'wand', position: [2, 1, 0] },
        coin: { kind: 'coin', parent: 'wand', socket: 'tip' },
      },
      holsters: { hip: { position: [0.25, -0.6, 0] } },
      playerData: { mark: '' },
      limits: { maxPlayers: name === 'arena' ? 2 : 4, awayTimeoutMs, idleTimeoutMs: 300 },
    });
  made.set(key, world);
  return world;
}

/** One person, through all their pages. */
interface Traveller {
  readonly name: string;
  readonly ticket: { account: string } | undefined;
  /** Each room that they have been in, with its token. A reloaded page may begin from any. */
  tokens: [room: string, token: string | undefined][];
  page: { room: string; client: Room | null } | null;
  ticketsAlone: number;
}

/** Five rooms of three worlds pass parties and objects about through every fault. */
export function playTransfers(trial: Trial): Promise<void> {
  return new Transfers(trial).play();
}

class Transfers {
  readonly #trial: Trial;
  readonly #dice: Dice;
  readonly #census = new Census();
  readonly #awayMs: number;
  readonly #withoutGems = new Set<string>();
  readonly #travellers: Traveller[];
  /** How often `onTransferDone` has run for each transfer. */
  readonly #ends = new Map<string, number>();
  #sim!: RoomsSimulation;
  #isCalm = false;
  #stalledUntilMs = 0;

  constructor(trial: Trial) {
    this.#trial = trial;
    this.#dice = new Dice(trial.seed + 3e9);
    this.#awayMs = this.#dice.pick([4000, 2 * HOUR_MS, 2 * HOUR_MS]);
    this.#travellers = ['ann', 'bob', 'cy'].map((name) => {
      const ticket = this.#dice.chance(0.5) ? { account: name } : undefined;
      return { name, ticket, tokens: [['hub', undefined]], page: null, ticketsAlone: 0 };
    });
  }

  async play(): Promise<void> {
    const trial = this.#trial;
    const rules = this.#rules();
    const rooms = Object.keys(ROOMS).map((name) => [name, { world: this.#worldOf(name), rules }]);
    const sim = await simulateRooms(Object.fromEntries(rooms), { seed: trial.seed, frameHz: FRAME_HZ });
    this.#sim = sim;
    await trial.watch(
      sim,
      () => Object.values(sim.rooms).flatMap(({ logs }) => logs),
      async () => {
        this.#upsetNetwork();
        for (const traveller of this.#travellers) await this.#load(traveller);
        for (let step = 0; step < STEPS * trial.length && !trial.failure; step++) {
          await this.#act();
          this.#check();
          if (this.#dice.chance(0.5)) await this.#injure();
          await sim.run(this.#dice.pick([0, 125, 250, 600]), this.#check);
          if (step === 12 && trial.seed % 16 === 1) await this.#outage();
        }
        if (!trial.failure) await this.#heal();
      },
    );
  }

  readonly #check = (): void => this.#census.check(this.#sim.rooms, this.#trial.fail);

  #worldOf(room: string): World {
    return worldOf(ROOMS[room] ?? ROOMS[room.split('~')[0]], !this.#withoutGems.has(room), this.#awayMs);
  }

  #room(name: string): Simulation {
    return this.#sim.rooms[name] as Simulation;
  }

  #rules(): Rules {
    const [dice, trial, census] = [this.#dice, this.#trial, this.#census];
    const sometimes = (share: number): boolean => !this.#isCalm && dice.chance(share);
    const send = (room: ServerRoom, things: Parameters<ServerRoom['transfer']>[0], to: string): void => {
      const id = room.transfer(things, to, { overflow: to === room.name || dice.chance(0.3) });
      if (sometimes(0.1)) {
        trial.count('rule throws');
        throw new Error(SABOTAGE);
      }
      this.#ends.set(id, 0);
      trial.trace('transfer', { id, from: room.name, to, things: things.map((each) => each.uid ?? each.name) });
    };
    return {
      canJoin: (_room, { from }) => from === null || !sometimes(0.04),
      canReceive: () => !sometimes(0.03),
      onJoin(room, { player, from }) {
        if (from === null) player.setData({ mark: player.name });
        else if (player.data.mark !== player.name) trial.fail('nothing lost', `${player.name} came with no data`);
        if (from !== null && sometimes(0.15)) send(room, [player], from);
      },
      onLeave(_room, { player, reason }) {
        for (const [uid, name] of census.worn)
          if (name === player.name && reason !== 'Transferred') census.worn.delete(uid);
      },
      onDestroy: (_room, { object }) => void census.destroyed.add(object.uid),
      onTransferDone: (_room, { id, error }) => {
        trial.count(`transfer ${error?.split(':')[0] ?? 'ok'}`);
        trial.trace('done', { id, error });
        this.#ends.set(id, (this.#ends.get(id) ?? Number.NaN) + 1);
      },
      calls: {
        send(room) {
          const loose = [...room.objects.values()].filter(({ kind, claimedBy }) => kind !== 'floor' && !claimedBy);
          const party = [...room.players.values()].filter(() => dice.chance(0.7));
          const things = [...party, ...loose.filter(({ attachedTo }) => !attachedTo && dice.chance(0.3))];
          if (things.length > 0) send(room, things, dice.pick([...Object.keys(ROOMS), 'arena', 'hub', 'nowhere']));
        },
      },
    };
  }

  #upsetNetwork(): void {
    const [dice, trial] = [this.#dice, this.#trial];
    const trouble = dice.pick([0, 0.2, 0.5]);
    this.#sim.network.tap = (message) => {
      if (this.#isCalm || !dice.chance(trouble)) return undefined;
      const delays = { lost: [], late: [dice.pick([300, 3000, 12_000])], repeated: [5, dice.between(0, 8000)] };
      const fault = dice.pick(['lost', 'late', 'repeated'] as const);
      trial.count(`${message.isReply ? 'reply' : 'message'} ${fault}`);
      trial.trace(fault, message);
      return delays[fault];
    };
  }

  async #act(): Promise<void> {
    const dice = this.#dice;
    const traveller = dice.pick(this.#travellers);
    if (!traveller.page && this.#sim.nowMs >= this.#stalledUntilMs) await this.#load(traveller);
    const name = (dice.chance(0.75) && traveller.page?.room) || dice.pick(Object.keys(this.#sim.rooms));
    const room = this.#room(name);
    if (this.#sim.nowMs < this.#stalledUntilMs) return;
    if (dice.chance(0.55)) return void (await room.call('send').catch(() => {}));
    const { server } = room;
    const kinds = Object.keys(this.#worldOf(name).definition.kinds).filter((kind) => kind !== 'floor');
    const spawn = (kind: string, y: number) => {
      const object = server.spawn(kind, { position: [0.2, y, -0.3] });
      object.setData({ uid: object.uid });
      return object;
    };
    const object = spawn(dice.pick(kinds), 1.2);
    if (object.kind === 'bead') server.addJoint({ type: 'rope', from: object.id, to: spawn('bead', 1).id });
    const client = traveller.page?.room === name ? traveller.page.client : null;
    if (!client || !server.players.has(client.me.id)) return;
    if (dice.chance(0.5) && object.kind !== 'bead' && object.attach(client.me.id, 'hip'))
      return void this.#census.worn.set(object.uid, traveller.name);
    await this.#sim.run(125, this.#check);
    void client.hands[dice.pick(['left', 'right'])]
      .grab(object.id)
      .then(({ ok }) => ok && this.#trial.count('grab ok'));
  }

  async #injure(): Promise<void> {
    const dice = this.#dice;
    const traveller = dice.pick(this.#travellers);
    const client = traveller.page?.client;
    const names = Object.keys(this.#sim.rooms);
    // A room in the middle of an exchange has the most to lose.
    const busy = names.filter((each) => this.#isBusy(this.#room(each)));
    const name = dice.pick(busy.length > 0 ? busy : names);
    const room = this.#room(name);
    const faults = {
      crash: () => room.crash(),
      eviction: () => room.asleep && room.evict(),
      deploy: () => {
        if (!this.#withoutGems.delete(name)) this.#withoutGems.add(name);
        this.#census.worn.clear();
        return room.deploy(this.#worldOf(name));
      },
      reset: () => {
        // What was put on here may go. What has come from another room must stay on.
        for (const uid of this.#census.worn.keys()) if (uid.startsWith(`${name}/`)) this.#census.worn.delete(uid);
        room.server.reset();
      },
      serverStall: () => {
        room.stallServer(1500);
        this.#stalledUntilMs = this.#sim.nowMs + 1500;
      },
      cut: () => client && room.link(client).cut(dice.pick([300, 3000])),
      reload: () => this.#unload(traveller),
    };
    const fault = dice.pick(['crash', 'crash', 'eviction', 'reload', ...Object.keys(faults)]);
    this.#trial.count(fault);
    this.#trial.trace(fault, { room: name, who: traveller.name });
    await faults[fault]();
    this.#census.check(this.#sim.rooms, this.#trial.fail, fault === 'deploy');
  }

  /** A room that has just said yes answers nothing for an hour. */
  async #outage(): Promise<void> {
    const sim = this.#sim;
    const { tap } = sim.network;
    let down: string | undefined;
    sim.network.tap = ({ type, from, to }) => {
      if (type === 'commit') down ??= to;
      return from === down || to === down ? [] : undefined;
    };
    for (let tries = 0; tries < 10 && !down; tries++) await this.#act();
    for (const traveller of this.#travellers) this.#unload(traveller);
    await sim.run(20_000, this.#check);
    if (down) {
      this.#trial.count('down for an hour');
      await this.#room(down).crash();
      for (let minute = 0; minute < 60; minute++) {
        await sim.run(60_000);
        this.#check();
      }
      if (!Object.values(sim.rooms).every(({ asleep }) => asleep))
        this.#trial.fail('asleep', 'a room ticks as it waits');
    }
    sim.network.tap = tap;
  }

  #unload(traveller: Traveller): void {
    const client = traveller.page?.client;
    traveller.page = null;
    if (client) this.#discard(client);
  }

  /** The room hears nothing of it but a closed socket. */
  #discard(client: Room): void {
    const any = this.#room('hub');
    any.link(client).cut(Infinity);
    any.setFrames(client, false);
    client.leave();
  }

  async #load(traveller: Traveller): Promise<void> {
    const { name, ticket, tokens } = traveller;
    const isAlone = !!ticket && traveller.ticketsAlone < 2 && this.#dice.chance(0.3);
    const [room, token] = isAlone ? tokens[0] : this.#dice.pick(tokens);
    traveller.ticketsAlone += Number(isAlone);
    const page = { room, client: null };
    traveller.page = page;
    this.#trial.trace('load', { name, room, isAlone });
    const options = { name, ticket, resumeToken: isAlone ? undefined : token, latencyMs: this.#dice.pick([0, 75]) };
    await this.#enter(traveller, page, this.#room(room).join(options), isAlone || !token);
  }

  async #enter(traveller: Traveller, page: Traveller['page'], joining: Promise<Room>, isFresh = false): Promise<void> {
    const client = await joining.catch((error) => {
      this.#trial.trace('turned away', { name: traveller.name, error: error.message });
      if (!/^(RoomFull|ClientOutOfDate|WorldMismatch|Unreachable)/.test(error.message))
        this.#trial.fail('no harm', `${traveller.name} was turned away: ${error.message}`);
      if (traveller.page === page) traveller.page = null;
    });
    if (!client) return;
    if (traveller.page !== page) return this.#discard(client);
    page.client = client;
    if (client.status === 'connected') {
      if (isFresh) traveller.tokens = [];
      traveller.tokens.push([page.room, client.resumeToken]);
      const at = (x: number, y: number, z: number) => ({ position: [x, y, z], rotation: [0, 0, 0, 1] });
      client.setPose({ head: at(0, 1.6, 0), left: at(0.2, 1.2, -0.3), right: at(0.2, 1.2, -0.3) });
    }
    client.on('transferred', ({ name, join }) => {
      if (traveller.page !== page) return;
      this.#trial.count('followed');
      this.#room('hub').setFrames(client, false);
      traveller.page = { room: name, client: null };
      void this.#enter(traveller, traveller.page, join(this.#worldOf(name)));
    });
    client.on('closed', () => traveller.page === page && this.#unload(traveller));
    // A dial that was still on its way from an earlier page may have replaced it already.
    if (client.status === 'closed' && traveller.page === page) this.#unload(traveller);
  }

  #isBusy({ storage }: Simulation): boolean {
    return [...storage.keys()].some((key) => key.startsWith('transfer:'));
  }

  async #heal(): Promise<void> {
    const [sim, { fail }] = [this.#sim, this.#trial];
    this.#isCalm = true;
    const untilMs = sim.nowMs + MAX_HEALING_MS;
    const wait = async (isOver: () => boolean, what: string, meanwhile?: () => Promise<void>): Promise<void> => {
      while (!isOver() && !this.#trial.failure) {
        await meanwhile?.();
        await sim.run(500, this.#check);
        if (sim.nowMs > untilMs) fail('asleep', `${what} after ${MAX_HEALING_MS} ms of calm`);
      }
    };
    // Nothing but their own alarms wakes the rooms for this.
    await wait(() => !Object.values(sim.rooms).some((room) => this.#isBusy(room)), 'a transfer is unfinished');
    for (const [id, ends] of this.#ends) if (ends !== 1) fail('settles once', `${id} ended ${ends} times`);
    // The last news is still on its way to the pages.
    await sim.run(500, this.#check);
    const seatsOf = ({ name }: Traveller): string[] =>
      Object.keys(sim.rooms).filter((room) =>
        [...this.#room(room).server.players.values()].some((each) => each.name === name),
      );
    // One whose seat ran out may find the room full for good.
    const missing = (): Traveller[] =>
      this.#travellers.filter(
        (each) => each.page?.client?.status !== 'connected' && (this.#awayMs > HOUR_MS || seatsOf(each)[0]),
      );
    await wait(
      () => missing().length === 0,
      'a player is in no room',
      async () => {
        for (const traveller of missing()) if (!traveller.page) await this.#load(traveller);
      },
    );
    for (const traveller of this.#travellers) {
      const seats = seatsOf(traveller).join(' and ');
      if (traveller.page?.client?.status === 'connected' && seats !== traveller.page.room)
        fail('exactly once', `${traveller.name} plays in ${traveller.page.room}, and has seats in ${seats}`);
    }
    for (const room of Object.values(sim.rooms)) await room.crash();
    this.#census.check(sim.rooms, fail, true);
  }
}
