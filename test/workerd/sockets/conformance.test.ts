import { joinRoom } from 'handhold/client';
import { afterAll, describe } from 'vitest';
import { world } from '../../conformance/game.ts';
import { realTimeStage } from '../../conformance/stage.ts';
import { conformance } from '../../conformance/suite.ts';
import { startWorkerd } from '../../support/workerd.ts';

const server = await startWorkerd({ config: 'test/conformance/wrangler.toml' });
afterAll(server.stop);

describe('a Durable Object in workerd conforms', () => {
  let rooms = 0;
  conformance(async () => {
    const url = server.roomUrl(`room${++rooms}`);
    return realTimeStage(() => joinRoom(world, url));
  });
});
