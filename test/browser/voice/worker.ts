import { defineRoom, roomApp } from 'handhold/worker';
import { rules, world } from './game.ts';

/** One Worker stands for three deployments: a room's name says which secrets are set. */
export class Room extends defineRoom(world, rules) {
  constructor(ctx, env) {
    super(ctx, { ...env, ...JSON.parse(env.SECRETS)[ctx.id.name.split('-')[0]] });
  }
}

export default roomApp({ guests: true })
  .get('/', (c) => c.html('<link rel="icon" href="data:,"><script type="module" src="/page.js"></script>'))
  .get('/page.js', (c) => c.body(c.env.PAGE, 200, { 'Content-Type': 'text/javascript' }));
