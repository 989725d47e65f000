import { box, capsule, compound, defineWorld, hull, mesh, sphere, type WorldDefinition } from 'handhold';
import { expect, test } from 'vitest';

const shape = sphere(0.1);
const triangle = mesh([0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, 2]);
const ball = { kind: 'ball', position: [0, 1, 0] };
const world = (parts: object) => ({ kinds: { ball: { shape } }, objects: { ball }, ...parts });
const kind = (parts: object) => world({ kinds: { ball: { shape, ...parts } } });
const object = (parts: object) => world({ objects: { ball: { ...ball, ...parts } } });
const cyclic: Record<string, unknown> = {};
cyclic.self = cyclic;

test.each<[string, RegExp, unknown]>([
  ['the world', /an object/, null],
  ['kinds', /an object/, { objects: {} }],
  ['objects', /an object/, world({ objects: [] })],
  ['limit', /unknown key.*limits/, world({ limit: {} })],
  ['objects.ball.position', /three finite numbers/, object({ position: [0, 1] })],
  ['objects.ball.position', /three finite numbers/, object({ position: [0, Number.NaN, 0] })],
  ['objects.ball.position', /three finite numbers/, object({ position: undefined })],
  ['objects.ball.position', /within/, object({ position: [1e9, 0, 0] })],
  ['objects.ball.rotation', /quaternion/, object({ rotation: [0, 0, 0, 0] })],
  ['objects.ball.rotation', /quaternion/, object({ rotation: [0, 90, 0] })],
  ['objects.ball.scale', /number/, object({ scale: [1, 2, 1] })],
  ['objects.ball.kind', /ball.*bal/, object({ kind: 'bal' })],
  ['objects.ball.kind', /one of/, object({ kind: 'constructor' })],
  ['objects.ball.postion', /unknown key/, object({ postion: [0, 0, 0] })],
  ['objects.ball.parent', /object's id/, object({ parent: 'nobody' })],
  ['objects.ball.parent', /cycle/, object({ parent: 'ball' })],
  ['objects.ball.data.when', /./, object({ data: { when: new Date(0) } })],
  ['objects.#1', /start with/, world({ objects: { '#1': ball } })],
  ['objects.@1', /start with/, world({ objects: { '@1': ball } })],
  ['objects', /maxObjects/, world({ objects: { a: ball, b: ball }, limits: { maxObjects: 1 } })],
  ['objects', /maxTriangles/, { ...kind({ shape: triangle }), limits: { maxTriangles: 0 } }],
  ['kinds.ball.shape', /a shape from/, kind({ shape: 'sphere' })],
  ['kinds.ball.shape.radius', /above 0/, kind({ shape: sphere(0) })],
  ['kinds.ball.shape.depth', /above 0/, kind({ shape: box(1, 1, -1) })],
  ['kinds.ball.shape.height', /twice the radius/, kind({ shape: capsule(1, 1) })],
  [
    'kinds.ball.shape',
    /one plane/,
    kind({
      shape: hull([
        [0, 0, 0],
        [1, 0, 0],
        [0, 1, 0],
        [1, 1, 0],
      ]),
    }),
  ],
  [
    'kinds.ball.shape',
    /one plane/,
    kind({
      shape: hull([
        [0, 0, 0],
        [1, 0, 0],
        [2, 0, 0],
        [3, 0, 0],
      ]),
    }),
  ],
  ['kinds.ball.shape.indices[2]', /below 3/, kind({ shape: mesh([0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, 3]) })],
  ['kinds.ball.shape.vertices', /threes/, kind({ shape: mesh([0, 0], [0, 0, 0]) })],
  ['kinds.ball.shape.parts', /at least 1/, kind({ shape: compound([]) })],
  ['kinds.ball.shape.parts[1].shape.radius', /above 0/, kind({ shape: compound([{ shape }, { shape: sphere(-1) }]) })],
  ['kinds.ball.shape', /no mesh/, kind({ shape: compound([{ shape: triangle }]), body: { mass: 1 } })],
  ['kinds.ball.body.mass', /above 0/, kind({ body: {} })],
  ['kinds.ball.body.restitution', /0 to 1/, kind({ body: { mass: 1, restitution: 2 } })],
  ['kinds.ball.grab.hands', /1, 2/, kind({ grab: { hands: 3 } })],
  ['kinds.ball.grab', /an object/, kind({ grab: true })],
  ['kinds.ball.body', /physics grip/, kind({ grab: { mode: 'physics' } })],
  ['spawns', /at least 1/, world({ spawns: [] })],
  ['spawns[0]', /three finite numbers/, world({ spawns: [0, 0, 0] })],
  ['limits.nearRadius', /0 to 0.3/, world({ limits: { nearRadius: 0.31 } })],
  ['limits.maxPlayers', /whole number/, world({ limits: { maxPlayers: 2.5 } })],
  ['limits.maxMoveSpeed', /number/, world({ limits: { maxMoveSpeed: Number.NaN } })],
  ['bounds.max', /more than/, world({ bounds: { min: [0, 0, 0], max: [1, 0, 1] } })],
  ['sources', /different names/, world({ sources: ['head'] })],
  ['sources', /0 to 6/, world({ sources: [...'abcdefg'] })],
  ['data', /32/, world({ data: cyclic })],
  ['messages.toServer.chat.text', /string/, world({ messages: { toServer: { chat: { text: 'text' } } } })],
])('a mistake at %s is reported with that path and %s', (path, what, definition) => {
  const define = () => defineWorld(definition as WorldDefinition);
  expect(define).toThrow(new RegExp(`^${path.replace(/[.[\]]/g, '\\$&')}${path === 'data' ? '' : ': '}`));
  expect(define).toThrow(what);
});

test('limits have their documented defaults', () => {
  expect(defineWorld({ kinds: {}, objects: {}, limits: { maxPlayers: undefined } as object }).limits).toMatchObject({
    maxOriginDistance: 1.5,
    minActionIntervalMs: 80,
    poseTimeoutMs: 750,
    maxThrowSpeed: 25,
    maxAngularSpeedDeg: 3600,
    trackingLossGraceMs: 500,
    poseHz: 30,
    focusHz: 30,
    nearRadius: 0.1,
    rayReach: 3,
    maxMoveSpeed: 10,
    maxTeleportDistance: 15,
    maxRewindMs: 600,
    maxPlayers: 32,
    maxObjects: 10_000,
    maxTriangles: 200_000,
  });
});
