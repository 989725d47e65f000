import { showRoom } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { PerspectiveCamera, Scene } from 'three';
import { expect, test, vi } from 'vitest';
import { expectNear, start } from '../../scenarios/support.ts';
import { talker, world } from '../../scenarios/voice/talkers.ts';

const banner = vi.hoisted(() => ({ caption: '' }));
// The real one paints on a page's canvas.
vi.mock('../../../client-sdk/three/hud/banner.ts', () => ({
  Banner: class {
    show = (lines) => Object.assign(banner, lines);
    dispose() {}
  },
}));

function show(room, options, xr = { isPresenting: false }) {
  const canvas = Object.assign(new EventTarget(), { style: {}, ownerDocument: { defaultView: new EventTarget() } });
  const renderer = { domElement: canvas, xr };
  return showRoom(room, {
    renderer,
    scene: new Scene(),
    camera: new PerspectiveCamera(),
    avatar: () => ({}),
    ...options,
  });
}

test('one option connects voice, avatars learn who is muted, and the view closes only a voice of its own', async () => {
  const sim = await start(world);
  const ann = await talker(sim);
  const muted = {};
  const avatar = ({ id }) => ({ speak: (_level, is) => Object.assign(muted, { [id]: is }) });
  const room = await sim.join();
  const view = show(room, { voice: connectVoice, avatar });
  ann.onServer.setMuted(true);
  await sim.run(500, view.update);
  expect([ann.hears(), muted]).toEqual([[room.me.id], { [ann.id]: true, [room.me.id]: false }]);
  view.dispose();
  show(ann.room, { voice: ann.voice }).dispose();
  await sim.run(500);
  expect([view.voice, room.me.voice, ann.room.me.voice]).toEqual([null, 'off', 'on']);
});

test('a view that is disposed of late, or before its voice has come, closes its own voice and no other', async () => {
  const sim = await start(world);
  const room = await sim.join();
  const [old, view] = [show(room, { voice: connectVoice }), show(room, { voice: connectVoice })];
  old.dispose();
  await sim.run(200);
  expect(room.me.voice).toBe('on');
  view.dispose();
  show(room, { voice: () => Promise.resolve(room).then(connectVoice) }).dispose();
  await sim.run(200);
  expect(room.me.voice).toBe('off');
});

test('entering VR and its gestures resume the sound, and a headset with no HUD says that it is blocked', async () => {
  const sim = await start(world);
  const session = Object.assign(new EventTarget(), { inputSources: [] });
  const xr = { isPresenting: false, getSession: () => session };
  const view = show(await sim.watch(), { voice: connectVoice }, xr);
  const resume = vi.spyOn(view.voice, 'resume');
  const problem = vi.spyOn(view.voice, 'problem', 'get').mockReturnValue({ reason: 'SoundBlocked' });
  const look = () => view.update() ?? [resume.mock.calls.length, banner.caption];
  expect(look()).toEqual([0, '']);
  xr.isPresenting = true;
  expect([look(), look()]).toEqual(Array(2).fill([1, 'Pull a trigger or pinch to hear the others.']));
  session.dispatchEvent(new Event('select'));
  problem.mockReturnValue(null);
  expect(look()).toEqual([2, '']);
});

test('a spectator listens from the camera', async () => {
  const sim = await start(world);
  const view = show(await sim.watch(), { voice: connectVoice });
  const update = vi.spyOn(view.voice, 'update');
  view.rig.position.set(3, 0, 4);
  view.update();
  expectNear(update.mock.lastCall[0].position, [3, 1.6, 4]);
});
