import { defineRelay, defineRoom, roomApp } from 'handhold/worker';
import { rules, world } from './game.ts';

/** One Worker stands for three deployments: a room's name says which secrets are set. */
const withSecrets = (env, room = '') => ({ ...env, ...JSON.parse(env.SECRETS)[room.split('-')[0]] });

export class Room extends defineRoom(world, rules) {
  constructor(ctx, env) {
    super(ctx, withSecrets(env, ctx.id.name));
  }
}
export class Relay extends defineRelay(world) {}

const app = roomApp({ guests: true, spectators: true, origins: ['*'] })
  .get('/', (c) => c.html('<link rel="icon" href="data:,"><script type="module" src="/page.js"></script>'))
  .get('/page.js', (c) => c.body(c.env.PAGE, 200, { 'Content-Type': 'text/javascript' }));

export default {
  fetch: (request, env, ctx) => app.fetch(request, withSecrets(env, new URL(request.url).pathname.split('/')[2]), ctx),
};
