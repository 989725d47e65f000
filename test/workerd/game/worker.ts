import { defineRules, NonRetryableError } from 'handhold';
import { callRoom, defineDirectory, defineRelay, defineRoom, roomApp } from 'handhold/worker';
import { hole, world } from './world.ts';

/** What both worlds can be asked. */
const travel = {
  /** Sends every player, and with `coin` a new token too. */
  send(room, { payload: { to, overflow, coin } }) {
    const coins = coin ? [room.spawn('token', { position: [1, 1, 0] })] : [];
    return room.transfer([...room.players.values(), ...coins], to, { overflow });
  },
  contents: (room) => ({
    players: [...room.players.values()].map(({ name, account }) => ({ name, account })),
    things: [...room.objects.values()].filter(({ kind }) => kind === 'token' || kind === 'cup').map(({ uid }) => uid),
    ended: room.secrets.ended ?? [],
  }),
};
const onTransferDone = (room, { to, error }) => room.setSecret('ended', [...(room.secrets.ended ?? []), error ?? to]);

const rules = defineRules(world, {
  onTransferDone,
  onJoin: (_room, { player, ticketData }) => player.setData({ ticket: ticketData, account: player.account }),
  onDrop: (room) => room.setData({ drops: room.data.drops + 1 }),
  onLeave: (room) => room.setData({ leaves: room.data.leaves + 1 }),
  onTimer: (room) => room.setData({ rang: room.data.rang + 1 }),
  calls: {
    ...travel,
    start: (room, { payload }) => room.startTask(payload.task, payload.input),
    done: (room) => room.secrets.done ?? null,
  },
  onTaskDone: (room, { id, result, error }) => room.setSecret('done', { id, result, error }),
  messages: {
    // Two changes, which must be kept or lost together.
    score(room) {
      room.setData({ score: room.data.score + 1 });
      room.spawn('token', { position: [-5, 1, 0] });
    },
    ring(room, { payload }) {
      room.setTimer('bell', payload.delayMs);
      room.setData({ armed: true });
    },
  },
});

/** Local workerd lets a chain of requests grow for ever, so each room's depth in its last one is counted here. */
const depths = new Map();
const MAX_DEPTH = 8;

function requestFrom(room) {
  const depth = (depths.get(room) ?? 0) + 1;
  if (depth > MAX_DEPTH) throw new NonRetryableError('Subrequest depth limit exceeded');
  return depth;
}

const tasks = {
  /** Has another room do the same. Its `env` is a copy, as if the request went by some way other than `callRoom`. */
  async pass({ from, to, left }, { env }) {
    if (left === 0) return 'arrived';
    const input = { from: to, to: from, left: left - 1 };
    await callRoom({ ...env }, to, 'start', { task: 'pass', input, from }, {});
    return 'passed';
  },
  /** Is called again and again while it runs. */
  async echo({ from }, { env }) {
    for (let i = 0; i < 2 * MAX_DEPTH; i++) await callRoom(env, from, 'done', { from }, {});
    return 'echoed';
  },
  secondTime(_input, { id, attempt }) {
    if (attempt === 1) throw new Error('not yet');
    return id;
  },
};

/** Logs what the runtime does to it, so that a test can see from outside that it was left alone. */
export class Room extends defineRoom(world, rules, { tasks }) {
  constructor(ctx, env) {
    super(ctx, env);
    this.#trace('built');
  }

  webSocketMessage(socket, message) {
    this.#trace('message');
    return super.webSocketMessage(socket, message);
  }

  alarm() {
    this.#trace('alarm');
    depths.delete(this.ctx.id.name);
    return super.alarm();
  }

  handholdCall(name, args) {
    const from = name === 'call' && JSON.parse(args[1])?.from;
    if (from) depths.set(this.ctx.id.name, requestFrom(from));
    return super.handholdCall(name, args);
  }

  /** A game's own method, named as one of the admin routes is. */
  kick() {
    throw new Error('the game’s own kick');
  }

  #trace(event) {
    if (this.env.TRACE) console.log(JSON.stringify({ event, room: this.ctx.id.name }));
  }
}

/** By room: the moment of a transfer at which it stops for good. Each message has two, before and after its writes. */
const stalls = new Map();

export class Hole extends defineRoom(hole, {
  onTransferDone,
  calls: {
    ...travel,
    name: (room) => `the hole ${room.name}`,
    pen: (room) => room.spawn('pen', { position: [0, 1.3, -0.3] }).id,
  },
}) {
  #moments = 0;

  async handholdCall(name, args) {
    if (name !== 'answer') return super.handholdCall(name, args);
    await this.#pass();
    const reply = super.handholdCall(name, args);
    await this.ctx.storage.sync();
    await this.#pass();
    return reply;
  }

  async #pass() {
    const room = this.ctx.id.name;
    const stops = this.#moments++ >= stalls.get(room);
    if (this.env.TRACE) console.log(JSON.stringify({ event: stops ? 'stalled' : 'moment', room }));
    if (stops) await scheduler.wait(60_000);
  }
}

export class Relay extends defineRelay({ ROOMS: world, HOLES: hole }) {
  constructor(ctx, env) {
    super(ctx, env);
    if (env.TRACE) console.log(JSON.stringify({ event: 'built', room: ctx.id.name }));
  }
}

export class Directory extends defineDirectory() {}

export default roomApp({
  guests: true,
  spectators: true,
  listed: (room) => !room.startsWith('private'),
  binding: (room) => (room.startsWith('hole-') ? 'HOLES' : 'ROOMS'),
}).post('/call/:room/:type', async (c) => {
  const payload = await c.req.json();
  if (payload.stallAt !== undefined) stalls.set(payload.to, payload.stallAt);
  return c.json(await callRoom(c.env, c.req.param('room'), c.req.param('type'), payload, {}));
});
