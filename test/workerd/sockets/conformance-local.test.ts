import { joinRoom } from 'handhold/client';
import { hostRoom } from 'handhold/local';
import { describe, onTestFinished } from 'vitest';
import { rules, world } from '../../conformance/game.ts';
import { realTimeStage } from '../../conformance/stage.ts';
import { conformance } from '../../conformance/suite.ts';

// No workerd here, but it runs on the real clock like its neighbours.
describe('a local host with guests over a MessageChannel conforms', () => {
  conformance(async () => {
    let host = null;
    return realTimeStage(async () => {
      if (!host) {
        host = await hostRoom(world, { rules });
        return host;
      }
      const { port1, port2 } = new MessageChannel();
      onTestFinished(() => port1.close());
      host.accept(port1);
      return joinRoom(world, port2);
    });
  });
});
