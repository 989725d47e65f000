import { inspect } from 'node:util';
import { defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { start } from '../../scenarios/support.ts';

const world = defineWorld({
  kinds: { gem: { shape: sphere(0.05), grab: {}, data: { carats: 3 } } },
  objects: { gem: { kind: 'gem', position: [0, 1, -1] } },
});

test.each([
  ["a client's object", (_server, client) => client.objects.get('gem'), 'data', { carats: 3 }],
  ["the rules' object", (server) => server.objects.get('gem'), 'destroyed', false],
  ["the rules' player", (server, client) => server.players.get(client.me.id), 'name', 'Ann'],
  ['an NPC', (server) => server.addNpc('robot'), 'left', null],
])('%s shows its fields in a failed match, in JSON and in a log', async (_, find, field, value) => {
  const sim = await start(world);
  const client = await sim.join({ name: 'Ann' });
  const view = find(sim.server, client);
  expect(() => expect(view).toMatchObject({ [field]: 'something else' })).toThrow(/to match object/);
  expect(JSON.parse(JSON.stringify(view))).toMatchObject({ id: view.id, [field]: value });
  expect(inspect(view)).toContain(`${field}: ${inspect(value)}`);
});
