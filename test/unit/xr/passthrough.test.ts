import { box, defineWorld, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { distance, expectNear, FLOOR, FLOOR_KIND, start, yaw } from '../../scenarios/support.ts';
import { crowd, newBrowser, placed } from './real-room.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    wall: { shape: box(0.2, 3, 60) },
    ferry: { shape: box(3, 0.1, 3), carries: true },
    lever: { shape: sphere(0.1), use: { state: 'up', approach: { to: [1, -1, 0] }, actions: { up: { next: 'up' } } } },
  },
  objects: {
    floor: FLOOR,
    wall: { kind: 'wall', position: [4, 1.5, 0] },
    ferry: { kind: 'ferry', position: [-10, 0.05, 0] },
    lever: { kind: 'lever', position: [1, 1, 1] },
  },
  spawns: [[1, 0, 2]],
});
/** Two corners of a table in the game, a piece on it, and where those really are. */
const CORNERS = [
  [-0.5, 0.75, 0],
  [0.5, 0.75, 0],
];
const PIECE = [0.25, 0.8, -0.5];
const REAL_CORNERS = [
  [1, 0.7, 1],
  [1, 0.7, 0],
];
const REAL_PIECE = [0.5, 0.75, 0.25];
const ELSEWHERE = placed([2, 0, -1], 1.2);

async function open() {
  const sim = await start(world);
  return { sim, ...crowd(sim) };
}

describe('in passthrough', () => {
  test('the rig starts at the spawn, and no stick, approach, push, wall, correction, drop or restart moves it', async () => {
    const { sim, wear, run } = await open();
    const ann = await wear();
    const { room, headset, rig, xr } = ann;
    expectNear(ann.onServer.head.position, [1, 1.6, 2]);
    const before = [...rig];
    const heard = new Set();
    for (const name of ['corrected', 'moved', 'approachStarted']) room.on(name, () => heard.add(name));
    const stays = () => expect([[...rig], xr.fade, xr.teleportAim.count]).toEqual([before, 0, 0]);
    for (const [x, y] of [
      [1, 0],
      [0, 0],
      [0, -1],
      [0, 0],
    ]) {
      headset.left.gamepad.axes = headset.right.gamepad.axes = [0, 0, x, y];
      await run(100, stays);
    }
    void room.use('lever');
    ann.onServer.push([0, 4, 2]);
    await run(500, stays);
    await ann.walkTo([4, 0], 1500);
    await run(1000, stays);
    sim.link(room).cut(1000);
    await ann.walkTo([0, 1], 1500);
    await run(2000, stays);
    await sim.crash();
    await ann.walkTo([1, 1], 1000);
    await run(2000, stays);
    expect([...heard].sort()).toEqual(['approachStarted', 'corrected', 'moved']);
    expectNear(ann.onServer.head.position, [2, 1.6, 3], 0.01);
    expect(ann.onServer.inPassthrough).toBe(true);
    ann.takeOff();
    await run(200);
    expect(ann.onServer.inPassthrough).toBe(false);
  });

  test('the rules can teleport the player, and a deck then leaves without them', async () => {
    const { sim, wear, run } = await open();
    const ann = await wear();
    ann.onServer.teleport([-10, 0.1, 0]);
    await run(500);
    expectNear(ann.room.me.head.position, [-10, 1.7, 0]);
    expect(ann.room.me.standingOn).toBe('ferry');
    const before = [...ann.rig];
    let carried = 0;
    ann.room.on('carried', ({ by }) => (carried += by[2]));
    await run(2000, (share) => sim.server.objects.get('ferry').steer({ position: [-10, 0.05, 6 * share] }));
    await run(1000);
    expect(carried).toBeGreaterThan(1);
    expect([[...ann.rig], ann.room.me.standingOn]).toEqual([before, null]);
    expectNear(ann.onServer.head.position, [-10, 1.7, 0], 0.05);
  });

  test.each([
    ['its transform', { tells: true, anchors: false, step: 0.3 }],
    ["the head's last pose", { tells: false, anchors: false, step: 0 }],
    ['an anchor', { tells: false, anchors: true, step: 0.3 }],
  ])('a recentre is undone by %s', async (_, { tells, anchors, step }) => {
    const { wear, run } = await open();
    const ann = await wear({ browser: anchors ? newBrowser() : undefined });
    const before = ann.drawnAt(PIECE);
    for (const origin of [ELSEWHERE, placed([-1, 0, 0], -2.9)]) {
      ann.headset.head[0] += step;
      ann.headset.recentre(origin, { tells });
      await run(50);
      expectNear(ann.drawnAt(PIECE), before, 1e-4);
    }
  });
});

describe('align', () => {
  test('takes two points, a place or a bare point, and uses only the turn about +Y', async () => {
    const { wear, run } = await open();
    const ann = await wear({ origin: ELSEWHERE });
    const { xr, headset } = ann;
    expect(xr.aligned).toBe(false);
    await ann.align(CORNERS, REAL_CORNERS);
    expectNear(ann.drawnAt(PIECE), REAL_PIECE, 1e-4);
    expectNear(ann.onServer.head.position, ann.room.me.head.position);
    expect(xr.aligned).toBe(true);
    await xr.align(PIECE, headset.toReference([0, 1, 0]));
    await run(50);
    expectNear(ann.drawnAt([1.25, 0.8, -0.5]), [0, 1, -1], 1e-4);
    const tilted = [0.2, 0, 0, 0.98];
    await xr.align(
      { position: PIECE, rotation: yaw(1.2) },
      { position: headset.toReference([0, 1, 0]), rotation: tilted },
    );
    await run(50);
    expectNear(ann.drawnAt([1.25, 0.8, -0.5]), [1, 1, 0], 1e-4);
  });

  test.each([
    [[0, Number.NaN, 0], [0, 0, 0], {}, 'align place: expected three finite numbers'],
    [PIECE, { position: PIECE, rotation: [1] }, {}, 'align real.rotation: expected a quaternion'],
    [CORNERS, [PIECE, [0.25, 2, -0.5]], {}, 'align real: expected two points at least 0.1 m apart'],
    [CORNERS, [PIECE, null], {}, 'align real[1]: expected three finite numbers'],
    [CORNERS, CORNERS, { code: 'é'.repeat(33) }, 'align code: expected a string of 1 to 64 bytes'],
  ])('refuses %j on %j with %j, and changes nothing', async (place, real, options, message) => {
    const { wear, run } = await open();
    const { xr, rig } = await wear();
    const before = [...rig];
    await expect(xr.align(place as never, real as never, options)).rejects.toThrow(message);
    await run(50);
    expect([[...rig], xr.aligned]).toEqual([before, false]);
  });

  test("an anchor undoes drift, also after being lost, and keeps the game's own move", async () => {
    const { wear, run } = await open();
    const ann = await wear({ browser: newBrowser() });
    await ann.align(CORNERS, REAL_CORNERS);
    ann.rig[13] += 1;
    await run(500, (share) => (ann.headset.origin = placed([0.2 * share, 0.05 * share, 0], 0.1 * share)));
    expectNear(ann.drawnAt(PIECE), [0.5, -0.25, 0.25], 1e-3);
    ann.headset.tracksAnchors = false;
    ann.headset.recentre(ELSEWHERE);
    await run(100);
    ann.headset.tracksAnchors = true;
    await run(50);
    expectNear(ann.drawnAt(PIECE), [0.5, -0.25, 0.25], 1e-3);
    expect(ann.headset.anchors.size).toBe(1);
  });

  test('comes back on the next visit to the same room, and a site never runs out of handles', async () => {
    const { sim, wear } = await open();
    const browser = newBrowser();
    async function visit(url, then?) {
      const room = await sim.join();
      internalsOf(room).dialled = { url, ticket: undefined };
      const player = await wear({ room, browser, origin: placed([browser.handlesMade, 0, 1], browser.handlesMade) });
      const found = player.xr.aligned && distance(player.drawnAt(PIECE), REAL_PIECE) < 1e-4;
      await then?.(player);
      player.takeOff();
      room.leave();
      return found;
    }
    const align = (player) => player.align(CORNERS, REAL_CORNERS);
    expect([await visit('a', align), await visit('a', align), await visit('b')]).toEqual([false, true, false]);
    expect(browser.handles.size).toBe(1);
    for (const url of 'bcde') await visit(url, align);
    expect([browser.handles.size, await visit('a'), await visit('b')]).toEqual([4, false, true]);
    await visit('b', (player) => player.align(CORNERS, REAL_CORNERS, { remember: false }));
    expect([browser.handles.size, await visit('b')]).toEqual([3, false]);
    browser.handles.clear();
    expect(await visit('e')).toBe(false);
  });

  test.each(['blocked storage', 'damaged storage', 'a refused anchor'])('works in spite of %s', async (trouble) => {
    const { wear, run } = await open();
    const browser = newBrowser();
    const refuse = () => expect.fail('blocked');
    if (trouble === 'blocked storage') Object.assign(browser.storage, { getItem: refuse, setItem: refuse });
    if (trouble === 'damaged storage') browser.stored.set('handhold anchors', '[{"room":"local"},null]');
    const ann = await wear({ browser });
    ann.headset.refusesAnchors = trouble === 'a refused anchor';
    await ann.align(CORNERS, REAL_CORNERS);
    ann.headset.origin = ELSEWHERE;
    await run(50);
    expectNear(ann.drawnAt(PIECE), REAL_PIECE, 1e-4);
    expect(browser.handles.size).toBe(trouble === 'damaged storage' ? 1 : 0);
  });

  test('moves the rig once in VR, where the player is not in passthrough and can walk on', async () => {
    const { wear, run } = await open();
    const ann = await wear({ blendMode: 'opaque' });
    await ann.align(CORNERS, REAL_CORNERS);
    expectNear(ann.drawnAt(PIECE), REAL_PIECE, 1e-4);
    ann.headset.left.gamepad.axes = [0, 0, 0, -1];
    await run(500);
    expect(distance(ann.drawnAt(PIECE), REAL_PIECE)).toBeGreaterThan(0.9);
    expect(ann.onServer.inPassthrough).toBe(false);
  });
});

describe('heightOffset', () => {
  test('lasts through a walk, a step, a teleport, a correction and a resume, can change, and ends with the connection', async () => {
    const { sim, wear, run } = await open();
    const xrOptions = { heightOffset: 0.45 };
    const ann = await wear({ blendMode: 'opaque', xrOptions });
    const { headset, rig } = ann;
    const heights = [];
    const note = () => heights.push(Number(ann.room.me.head.position[1].toFixed(2)));
    headset.head[1] = 1.15;
    headset.left.gamepad.axes = [0, 0, -1, 0];
    await run(500).then(note);
    ann.onServer.teleport([-8, 0, 0]);
    await run(1000).then(note);
    headset.left.gamepad.axes = [0, 0, 0, 0];
    ann.onServer.teleport([3.5, 0, 0]);
    await run(200);
    await ann.walkTo([1, 0], 300);
    await run(1000).then(note);
    expect(ann.room.me.head.position[0]).toBeLessThan(4);
    sim.link(ann.room).cut(100);
    await run(1500).then(note);
    xrOptions.heightOffset = 0.2;
    await run(50).then(note);
    expect(heights).toEqual([1.6, 1.7, 1.6, 1.6, 1.35]);
    ann.xr.dispose();
    expect(rig[13]).toBeCloseTo(0);
  });

  test('raises a player in passthrough too, until an alignment gives the real height', async () => {
    const ann = await (await open()).wear({ xrOptions: { heightOffset: 0.4 } });
    expectNear(ann.room.me.head.position, [1, 2, 2]);
    await ann.align(CORNERS, REAL_CORNERS);
    ann.xr.dispose();
    expectNear(ann.drawnAt(PIECE), REAL_PIECE, 1e-4);
  });

  test('must be a number', async () => {
    const { wear } = await open();
    const wearing = wear({ blendMode: 'opaque', xrOptions: { heightOffset: '0.4' } });
    await expect(wearing).rejects.toThrow('heightOffset: expected a finite number');
  });
});
