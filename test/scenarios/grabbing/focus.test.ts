import { box, defineWorld, type KindDefinition, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { enterForger } from '../poses/forge.ts';
import { at, enter, refused, start } from '../support.ts';

const shape = sphere(0.05);
const kinds = {
  orb: { shape, grab: {} },
  tool: { shape, grab: {}, tags: ['metal'] },
  touchOnly: { shape, grab: { by: 'touch' } },
  rayOnly: { shape, grab: { by: 'ray' } },
  pane: { shape: box(2, 2, 0.01) },
} satisfies Record<string, KindDefinition>;

/** Objects by their kind and their place from the right hand, which points along -Z. */
async function scene(things: Record<string, [keyof typeof kinds, number, number]>, limits = {}) {
  const objects = Object.fromEntries(
    Object.entries(things).map(([id, [kind, x, z]]) => [id, { kind, position: [0.25 + x, 1.2, -0.2 + z] }]),
  );
  const sim = await start(defineWorld({ kinds, objects, limits }));
  return { sim, ann: await enter(sim) };
}

test.each<[string, Parameters<typeof scene>[0], string | null]>([
  ['the nearer of two within touch', { a: ['orb', 0.14, 0], b: ['orb', -0.12, 0] }, 'b'],
  ['touch before pointing', { a: ['orb', 0, -0.5], b: ['orb', 0.14, 0] }, 'b'],
  ['nothing whose surface is past nearRadius', { a: ['orb', 0.16, 0] }, null],
  ['the first along the ray', { a: ['orb', 0, -2], b: ['orb', 0, -1] }, 'b'],
  ['what is just within rayReach', { a: ['orb', 0, -3.04] }, 'a'],
  ['nothing past rayReach', { a: ['orb', 0, -3.06] }, null],
  ['nothing behind scenery', { a: ['orb', 0, -0.12], pane: ['pane', 0, -0.04] }, null],
  ['no touch-only kind by pointing', { a: ['touchOnly', 0, -1] }, null],
  ['no pointing-only kind by touch', { a: ['rayOnly', 0.1, 0] }, null],
])('a free hand focuses on %s', async (_name, things, focus) => {
  const { ann } = await scene(things);
  expect(ann.right.focus).toBe(focus);
});

test('a source filters by tag, and its aim need not be its grip pose', async () => {
  const { sim, ann } = await scene({ near: ['orb', 0.1, 0], tool: ['tool', 2, 0] });
  ann.right.tags = ['metal'];
  await sim.run(50);
  expect(ann.right.focus).toBeNull();
  ann.pose({ right: { ...at(ann.where('right')), aim: { origin: ann.where('right'), direction: [3, 0, 0] } } });
  await sim.run(50);
  expect(await sim.settle(ann.right.grab())).toEqual({ ok: true, target: 'tool' });
});

test('focus is found at focusHz, and costs no message', async () => {
  const { sim, ann } = await scene({ a: ['orb', 0, -1] }, { focusHz: 5 });
  const sent = ann.link.messagesUp;
  let changes = 0;
  await sim.run(2000, () => {
    if ((ann.right.focus === null) === ann.where('right')[0] > 0.25) changes++;
    ann.pose({ right: at([ann.right.focus ? 0.6 : 0.25, 1.2, -0.2]) });
  });
  expect(Math.abs(changes - 10)).toBeLessThanOrEqual(1);
  expect(ann.link.messagesUp).toBe(sent);
});

test('turning grabbing off takes the object out of focus, for a later joiner too', async () => {
  const { sim, ann } = await scene({ a: ['orb', 0, -1] });
  sim.server.objects.get('a')?.setGrabbable(false);
  const bob = await enter(sim);
  expect([ann.right.focus, bob.right.focus, bob.room.objects.get('a')?.grabbable]).toEqual([null, null, false]);
});

test.each<[string, [keyof typeof kinds, number, number], boolean]>([
  ['4 cm past touch', ['touchOnly', 0.19, 0], true],
  ['6 cm past touch', ['touchOnly', 0.21, 0], false],
  ['4 cm off the ray', ['orb', 0.09, -2], true],
  ['6 cm off the ray', ['orb', 0.11, -2], false],
  ["4 cm past the ray's end", ['orb', 0, -3.09], true],
  ["6 cm past the ray's end", ['orb', 0, -3.11], false],
  ['on the ray, but touch-only', ['touchOnly', 0, -1], false],
  ['within touch, but pointing-only', ['rayOnly', 0.13, 0], false],
])('the room gives or takes 5 cm, and does not ask what was nearest: %s', async (_name, thing, ok) => {
  const { sim } = await scene({ a: thing, nearer: ['orb', 0, -0.1] });
  const eve = await enterForger(sim);
  eve.forge({ aim: { origin: eve.where('right'), direction: [0, 0, -1] } });
  expect(await sim.settle(eve.right.grab('a'))).toEqual(ok ? { ok, target: 'a' } : refused('NotReachable'));
});

test('an aim ray may start at the eyes', async () => {
  const { sim, ann } = await scene({ a: ['orb', -0.25, -2] });
  ann.pose({ right: { ...at([0.6, 1, 0]), aim: { origin: [0, 1.6, 0], direction: [0, -0.4, -2.2] } } });
  expect(await sim.settle(ann.right.grab())).toEqual({ ok: true, target: 'a' });
});

test('a grab just after turning away does not take, or get refused for, what was in focus before', async () => {
  const { sim, ann } = await scene({ a: ['orb', 0, -1], b: ['orb', 0.5, -1] });
  ann.pose({ right: at([0.75, 1.2, -0.2]) });
  expect(await sim.settle(ann.right.grab())).toEqual({ ok: true, target: 'b' });
});
