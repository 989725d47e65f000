import { box, defineWorld, type World } from 'handhold';
import { showRoom } from 'handhold/three';
import { Group, PerspectiveCamera, Scene, Sprite } from 'three';
import { expect, test, vi } from 'vitest';
import { expectNear, start } from '../../scenarios/support.ts';
import { crowd, newBrowser, placed, realHeadset } from '../xr/real-room.ts';
import { world } from '../xr/wearer.ts';

// The real ones paint on a page's canvas.
vi.mock('../../../client-sdk/three/label.ts', async () => {
  const three = await import('three');
  return { nameLabel: (name) => Object.assign(new three.Sprite(), { name }) };
});

const CORNERS = [
  [1.5, 1, 2.6],
  [2.5, 1, 2.6],
] as const;

async function open(chosen: World = world) {
  const sim = await start(chosen);
  const people = crowd(sim);
  async function show(device, options = {}) {
    const room = await sim.join({ name: device.name });
    const canvas = Object.assign(new EventTarget(), {
      style: {},
      ownerDocument: { defaultView: new EventTarget() },
      getBoundingClientRect: () => ({ left: 0, top: 0, width: 2, height: 1 }),
    });
    const headset = realHeadset(device);
    const xr = {
      isPresenting: true,
      getSession: () => headset.session,
      getFrame: () => headset.frame(sim.nowMs),
      getReferenceSpace: () => headset.space,
    };
    const scene = new Scene();
    const avatars = {};
    const view = showRoom(room, {
      renderer: { domElement: canvas, xr } as never,
      scene,
      camera: new PerspectiveCamera(),
      avatar: ({ id }) => (avatars[id] = { head: new Group(), body: new Group(), right: new Group() }),
      hud: true,
      ...options,
    });
    people.frames.add(view.update);
    await people.settle();
    async function touch(point) {
      headset.hand = point;
      await people.run(50);
      headset.trigger();
      await people.settle();
    }
    const drawnAt = (point) => headset.drawnAt(view.rig.matrix.elements, point);
    const said = () => view.hud.notices.filter((notice) => !notice.endsWith('is here.')).join();
    return { room, headset, xr, scene, view, avatars, touch, drawnAt, said };
  }
  return { sim, ...people, show };
}

test('pointing at a real table puts the place on it, facing the player, and the next visit does not ask', async () => {
  const { show, run, settle } = await open();
  const device = { browser: newBrowser(), tableHeight: 0.7, origin: placed([1, 0, 1], Math.PI / 2) };
  const heard = [];
  const options = { align: { place: [2, 1, 2.4] }, onButton: (button, down) => down && heard.push(button) };
  const { headset, scene, drawnAt, said } = await show(device, options);
  Object.assign(headset, { hand: [0.8, 1.3, 1], pitch: -Math.PI / 4 });
  await run(50);
  expect(said()).toMatch(/^Point at the middle of your table/);
  const reticles = scene.getObjectByName('reticles');
  expectNear(drawnAt(reticles.children[1].position.toArray()), [0.2, 0.7, 1], 1e-4);
  headset.trigger();
  await settle();
  expectNear(drawnAt([2, 1, 2.4]), [0.2, 0.7, 1], 1e-4);
  expectNear(drawnAt([2, 1, 3.4]), [1.2, 0.7, 1], 1e-4);
  expect([said(), reticles.visible, headset.hitSources.size, heard]).toEqual(['', false, 0, []]);
  headset.trigger();
  expect(heard).toEqual(['interact']);

  const again = await show({ ...device, origin: placed([0, 0, 2], 1) }, options);
  expectNear(again.drawnAt([2, 1, 3.4]), [1.2, 0.7, 1], 1e-4);
  expect(again.said()).toBe('');
});

test('with no hit test the player touches the table, and B cancels', async () => {
  const { show, run } = await open();
  const { view, xr, headset, touch, drawnAt, said } = await show({});
  const cancelled = view.align([2, 1, 2.4]);
  headset.right.gamepad.buttons[5].pressed = true;
  await run(50);
  const aligning = view.align([2, 1, 2.4]);
  await run(50);
  expect(said()).toMatch(/^Put a ring on the middle of your table/);
  await touch([0, 0.8, -0.5]);
  expect([await cancelled, await aligning]).toEqual([false, true]);
  expectNear(drawnAt([2, 1, 2.4]), [0, 0.8, -0.5], 1e-4);
  xr.isPresenting = false;
  await run(20);
  expect(view.rig.position.y).toBe(0);
});

test('two who touch the same points see only the name and hands of each other, and all of a remote player', async () => {
  const { sim, show } = await open();
  const options = { align: { place: CORNERS } };
  const [ann, bob] = [await show({}, options), await show({ name: 'Bob', origin: placed([2, 0, 0], 1.2) }, options)];
  const remote = await sim.join();
  for (const player of [ann, bob]) {
    expect(player.said()).toMatch(/first point/);
    await player.touch([0.5, 0.7, -0.6]);
    await player.touch([0.52, 0.7, -0.6]);
    expect(player.said()).toMatch(/second point/);
    player.headset.recentre(placed([-1, 0, 3], -1));
    await player.touch([1.5, 0.7, -0.6]);
    expectNear(player.drawnAt(CORNERS[0]), [0.5, 0.7, -0.6], 1e-4);
  }
  const shown = ({ me }) => ['head', 'body'].map((part) => ann.avatars[me.id][part].visible);
  expect([shown(bob.room), shown(remote), ann.avatars[bob.room.me.id].right.visible]).toEqual([
    [false, false],
    [true, true],
    true,
  ]);
  const label = ann.scene.getObjectByName('Bob');
  expect(label).toBeInstanceOf(Sprite);
  expectNear(ann.drawnAt(label.position.toArray()), [2, 1.89, 0], 0.01);
});

test('a player who has walked where the eyes cannot follow is told so, until they are back', async () => {
  const { show, run } = await open(
    defineWorld({
      kinds: { wall: { shape: box(0.1, 50, 500) } },
      objects: { wall: { kind: 'wall', position: [1, 0, 0] } },
    }),
  );
  const { headset, said } = await show({});
  const swayAt = (x) => run(3000, (share) => (headset.head = [x, 1.6, Math.sin(20 * share) / 5]));
  await swayAt(1.2);
  expect(said()).toBe('');
  await swayAt(2);
  expect(said()).toMatch(/^You have walked out of the game/);
  await swayAt(0);
  expect(said()).toBe('');
});

test('a seated player is not raised again by each session, and nothing asks them to align', async () => {
  const { show, run } = await open();
  const { view, xr, said } = await show({ blendMode: 'opaque' }, { heightOffset: 0.4, align: { place: CORNERS } });
  const heights = [];
  for (const isPresenting of [true, false, true]) {
    xr.isPresenting = isPresenting;
    await run(100);
    heights.push(view.rig.position.y);
  }
  expect(heights).toEqual([0.4, 0, 0.4].map((height) => expect.closeTo(height)));
  expect([await view.align(CORNERS), said()]).toEqual([false, '']);
});
