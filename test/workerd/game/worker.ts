import { defineRules } from 'handhold';
import { defineDirectory, defineRelay, defineRoom, roomApp } from 'handhold/worker';
import { world } from './world.ts';

const rules = defineRules(world, {
  onJoin: (_room, { player, ticketData }) => player.setData({ ticket: ticketData, account: player.account }),
  onDrop: (room) => room.setData({ drops: room.data.drops + 1 }),
  onLeave: (room) => room.setData({ leaves: room.data.leaves + 1 }),
  onTimer: (room) => room.setData({ rang: room.data.rang + 1 }),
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

/** Logs what the runtime does to it, so that a test can see from outside that it was left alone. */
export class Room extends defineRoom(world, rules) {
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
    return super.alarm();
  }

  /** A game's own method, named as one of the admin routes is. */
  kick() {
    throw new Error('the game’s own kick');
  }

  #trace(event) {
    if (this.env.TRACE) console.log(JSON.stringify({ event, room: this.ctx.id.name }));
  }
}

export class Relay extends defineRelay(world) {
  constructor(ctx, env) {
    super(ctx, env);
    if (env.TRACE) console.log(JSON.stringify({ event: 'built', room: ctx.id.name }));
  }
}

export class Directory extends defineDirectory() {}

export default roomApp({ guests: true, spectators: true, listed: (room) => !room.startsWith('private') });
