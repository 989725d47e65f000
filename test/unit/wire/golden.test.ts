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
      "down": "6f5019e0101248745997e4ffbf8ca9ff3f00a52700c008421a00",
      "up": "0990801294878181fcefdbfc01daf471000040482016f4a6bd05f00f403f00c40c00002024",
      "version": 2,
    }
  `);
});
