import { box } from 'handhold';
import { describe, expect, test } from 'vitest';
import { expectNear } from '../support.ts';
import { onFloor, stage } from './stage.ts';

const FILES = { a: -0.2, b: -0.1, c: 0, d: 0.1 };
const square = (name) => [FILES[name], 1.05, -0.5];
const SPARE = [0.3, 1.04, -0.5];

describe.each(['direct', 'physics'])('a socket that sends back, with a %s grip,', (mode) => {
  /** Nothing may move to square b. */
  async function setUp(sendBack = true) {
    const sockets = Object.entries(FILES).map(([name, x]) => [
      name,
      { position: [x, 0.06, 0], accepts: ['pawn'], sendBack },
    ]);
    const piece = { shape: box(0.04, 0.08, 0.04), body: { mass: 0.05 }, grab: { mode } };
    const world = onFloor({
      kinds: { board: { shape: box(0.8, 0.02, 0.4), sockets: Object.fromEntries(sockets) }, pawn: piece, cup: piece },
      objects: {
        board: { kind: 'board', position: [0, 0.99, -0.5] },
        white: { kind: 'pawn', parent: 'board', socket: 'a' },
        black: { kind: 'pawn', parent: 'board', socket: 'd' },
        spare: { kind: 'pawn', position: SPARE },
        cup: { kind: 'cup', position: [-0.35, 1.04, -0.5] },
      },
    });
    const scene = await stage(world, { rules: { canAttach: (_room, { socket }) => socket !== 'b' } });
    async function lift(id, to, actor = scene.ann) {
      expect(await actor.take(id)).toMatchObject({ ok: true });
      await actor.move('right', [actor.where('right')[0], 1.16, -0.5], 150);
      await actor.move('right', [FILES[to], 1.16, -0.5], 300);
      await scene.sim.run(200);
    }
    async function play(id, to) {
      await lift(id, to);
      await scene.letGo();
    }
    return { ...scene, lift, play };
  }

  test('returns a vetoed piece to the square that it last stood on, for good', async () => {
    const { sim, object, play, survive, expectEverywhere } = await setUp();
    await play('white', 'c');
    await survive();
    await play('white', 'b');
    await sim.crash();
    await survive();
    expect(object('white').socket).toBe('c');
    expectEverywhere('white', square('c'));
  });

  test('refuses when it is full, although a neighbour is free', async () => {
    const { object, play, agree, expectEverywhere } = await setUp();
    await play('white', 'd');
    await agree();
    expect([object('white').socket, object('black').socket]).toEqual(['a', 'd']);
    expectEverywhere('white', square('a'));
  });

  test('returns a loose piece to where it lay, even if the room restarts at once', async () => {
    const { sim, play, survive, expectEverywhere } = await setUp();
    await play('spare', 'b');
    await sim.crash();
    await survive();
    expectEverywhere('spare', SPARE, 0.01);
  });

  test('returns a piece that was passed to where its first holder took it', async () => {
    const { sim, ann, bob, object, lift, letGo } = await setUp();
    await lift('white', 'c');
    await sim.settle(ann.right.offer());
    await sim.run(200);
    await lift('white', 'b', bob);
    await letGo(bob);
    expect(object('white').socket).toBe('a');
  });

  test('lets a piece fall if its square has been taken meanwhile', async () => {
    const { object, lift, letGo, rest } = await setUp();
    await lift('white', 'b');
    object('spare').attach('board', 'a');
    await letGo();
    await rest();
    expect([object('white').socket, object('spare').socket]).toEqual([null, 'a']);
    expectNear(object('white').position, square('b'), 0.06);
  });

  test('ignores what it does not accept, and is off by default', async () => {
    for (const [id, sendBack] of [
      ['cup', true],
      ['white', false],
    ]) {
      const { object, play, rest } = await setUp(sendBack);
      await play(id, 'b');
      await rest();
      expectNear(object(id).position, square('b'), 0.06);
    }
  });
});
