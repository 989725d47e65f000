import { box, defineWorld, mesh, sphere, type WorldDefinition } from 'handhold';
import { expect, test } from 'vitest';

const corners = [0, 0, 0, 0.5, 0, 0, 0, 0.25, 0];
const kinds = { ball: { shape: sphere(0.1), grab: {} }, roof: { shape: mesh(corners, [0, 1, 2]) } };
const objects = { a: { kind: 'ball', position: [0, 1, 0] }, b: { kind: 'roof', position: [0, 3, 0] } };
const hash = (parts: Partial<WorldDefinition>) =>
  defineWorld({ kinds, objects, data: { x: 1, y: 2 }, ...parts } as WorldDefinition).hash;
const withA = (parts: object) => ({ objects: { ...objects, a: { ...objects.a, ...parts } } });

test.each<[string, Partial<WorldDefinition>]>([
  [
    'the order of keys',
    { kinds: { roof: kinds.roof, ball: kinds.ball }, objects: { b: objects.b, a: objects.a }, data: { y: 2, x: 1 } },
  ],
  [
    'defaults that are spelt out',
    { limits: { poseHz: 30 }, spawns: [[0, 0, 0]], ...withA({ scale: 1, rotation: [0, 0, 0, 1] }) },
  ],
  [
    'typed arrays',
    { kinds: { ...kinds, roof: { shape: mesh(new Float32Array(corners), new Uint16Array([0, 1, 2])) } } },
  ],
  ["an engine's last digits, or minus zero", withA({ position: [Math.sin(Math.PI), 1 + 2e-16, -0] })],
])('the hash does not depend on %s', (_name, parts) => {
  expect(hash(parts)).toBe(hash({}));
});

test('the hash differs for every change that the two sides must agree on', () => {
  const changes: Partial<WorldDefinition>[] = [
    {},
    withA({ position: [0, 1.0001, 0] }),
    withA({ position: [1, 0, 0] }),
    withA({ rotation: [0, 1, 0, 0] }),
    withA({ kind: 'roof' }),
    withA({ data: { x: 1 } }),
    { objects: { a: objects.a, c: objects.b } },
    { objects: { a: objects.a } },
    { kinds: { ...kinds, ball: { shape: sphere(0.1) } } },
    { kinds: { ...kinds, ball: { shape: box(0.1, 0.1, 0.1), grab: {} } } },
    { kinds: { ...kinds, roof: { shape: mesh(corners, [0, 2, 1]) } } },
    { limits: { rayReach: 4 } },
    { limits: { maxMoveSpeed: Infinity } },
    { spawns: [[0, 0, 1]] },
    { sources: ['gaze'] },
    { data: { x: '1', y: 2 } },
    { data: { x: [1], y: 2 } },
    { data: { x: null, y: 2 } },
    { messages: { toServer: { chat: { text: 'string' } } } },
    { messages: { toClient: { chat: { text: 'string' } } } },
  ];
  expect(new Set(changes.map(hash)).size).toBe(changes.length);
});
