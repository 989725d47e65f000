import { defineRoom, roomApp } from '../../../worker/cloudflare/index.ts';
import { rules, world } from './doors.ts';

/** Setting or deleting an alarm is billed as a row, and a room's own counter leaves those out. */
let alarms = 0;

export class Room extends defineRoom(world, rules) {
  constructor(ctx, env) {
    for (const name of ['setAlarm', 'deleteAlarm']) {
      const write = ctx.storage[name].bind(ctx.storage);
      ctx.storage[name] = (...given) => ++alarms && write(...given);
    }
    super(ctx, env);
  }
}

export default roomApp({ guests: true }).get('/alarms', (c) => c.json(alarms));
