import { defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { PROTOCOL_VERSION } from '../../../shared/wire/upstream.ts';
import { at, enter, start, yaw } from '../../scenarios/support.ts';

// If these bytes change after a release, clients that are already out can no longer be understood:
// raise PROTOCOL_VERSION, then update them with `npm test -- golden -u`.
test('a grab with its poses, and the frame that answers it, are these bytes', async () => {
  const kinds = { orb: { shape: sphere(0.05), grab: {} } };
  const sim = await start(defineWorld({ kinds, objects: { orb: { kind: 'orb', position: [0.3, 1.2, -0.4] } } }));
  const ann = await enter(sim);
  const sent: Record<string, string> = {};
  ann.link.tap = (direction, bytes) => {
    sent[direction] ??= Buffer.from(bytes).toString('hex');
    return undefined;
  };
  ann.pose({ right: at([0.32, 1.21, -0.35], yaw(0.5)) });
  expect((await sim.settle(ann.right.grab('orb'))).ok).toBe(true);
  expect({ version: PROTOCOL_VERSION, ...sent }).toMatchInlineSnapshot(`
    {
      "down": "6f5041c0212490e8b22ec9ff7f1953ff7f004a4f00608406424200",
      "up": "2120ec908012944a5020000f060602f0bf6ff30768d3c70100002016f4a6bd05f00f00003103000000",
      "version": 3,
    }
  `);
});
