import { showRoom } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { PerspectiveCamera, Scene } from 'three';
import { expect, test, vi } from 'vitest';
import { expectNear, start } from '../../scenarios/support.ts';
import { talker, world } from '../../scenarios/voice/talkers.ts';

function show(room, options) {
  const canvas = Object.assign(new EventTarget(), { style: {}, ownerDocument: { defaultView: new EventTarget() } });
  const renderer = { domElement: canvas, xr: { isPresenting: false } };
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

test('a spectator listens from the camera', async () => {
  const sim = await start(world);
  const view = show(await sim.watch(), { voice: connectVoice });
  const update = vi.spyOn(view.voice, 'update');
  view.rig.position.set(3, 0, 4);
  view.update();
  expectNear(update.mock.lastCall[0].position, [3, 1.6, 4]);
});
