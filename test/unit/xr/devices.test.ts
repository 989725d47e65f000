import { globSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { defineRules, defineWorld, sphere } from 'handhold';
import { connectXR } from 'handhold/webxr';
import { describe, expect, test, vi } from 'vitest';
import { start } from '../../scenarios/support.ts';

const registry = dirname(createRequire(import.meta.url).resolve('@webxr-input-profiles/registry/package.json'));
const PROFILES = globSync(join(registry, 'dist/profiles/**/*.json'))
  .map((file) => JSON.parse(readFileSync(file, 'utf8')))
  .filter(({ layouts }) => layouts);

const world = defineWorld({
  kinds: { gem: { shape: sphere(0.05), grab: {} }, drone: { shape: sphere(0.3), target: {} } },
  objects: { gem: { kind: 'gem', position: [0, 1.2, -0.4] }, drone: { kind: 'drone', position: [0, 1.6, -5] } },
});

const layoutOf = ({ layouts }) =>
  (Object.entries(layouts).find(([sides]) => sides.includes('right')) ?? Object.entries(layouts)[0])[1];
const profileNamed = (id) => PROFILES.find(({ profileId }) => profileId === id);
const isHand = ({ profileId }) => profileId.includes('hand');

/** A right hand's source, as a browser that follows the registry reports it. */
function sourceOf(profile, extras = {}) {
  const { mapping, buttons, axes } = layoutOf(profile).gamepad;
  return {
    handedness: 'right',
    targetRayMode: 'tracked-pointer',
    targetRaySpace: {},
    profiles: [profile.profileId, ...profile.fallbackProfileIds],
    gamepad: { mapping, buttons: buttons.map(() => ({ pressed: false })), axes: axes.map(() => 0), ...extras },
  };
}

async function hold(source) {
  const releases = [];
  const rules = defineRules(world, { onRelease: (_room, { reason }) => releases.push(reason) });
  const sim = await start(world, { rules });
  const room = await sim.join({ latencyMs: 20 });
  const heard = [];
  const xr = connectXR(room, { onButton: (button, down) => void heard.push(`${button} ${down ? 'down' : 'up'}`) });
  const session = Object.assign(new EventTarget(), { visibilityState: 'visible', inputSources: [source] });
  const [space, rig] = [new EventTarget(), [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]];
  const pose = (y, z) => () => ({ transform: { position: { x: 0, y, z }, orientation: { x: 0, y: 0, z: 0, w: 1 } } });
  const frame = { session, getViewerPose: pose(1.6, 0), getPose: pose(1.2, -0.4) };
  const run = (ms) =>
    sim.run(ms, (time) => xr.update({ ...frame, predictedDisplayTime: time } as never, space as never, rig));
  const fire = (type, fields = {}) =>
    session.dispatchEvent(Object.assign(new Event(type), { inputSource: session.inputSources[0] }, fields));
  function swap(...added) {
    const removed = session.inputSources;
    session.inputSources = added;
    fire('inputsourceschange', { added, removed });
  }
  async function press(index, padY = 0) {
    const { buttons, axes } = source.gamepad;
    for (const pressed of [true, false]) {
      buttons[index].pressed = pressed;
      if (index === 2) axes[1] = pressed ? padY : 0;
      await run(150);
    }
  }
  await run(200);
  return { room, xr, session, gem: sim.server.objects.get('gem'), run, fire, swap, press, releases, heard };
}

describe('in the input profiles registry', () => {
  const controllers = PROFILES.filter(
    (profile) => !isHand(profile) && layoutOf(profile).gamepad.mapping === 'xr-standard',
  );
  const hasButtons = (profile) =>
    layoutOf(profile).gamepad.buttons.some((id, index) => id && (index === 2 || index > 4));

  test('only generic fallbacks lack both a touchpad and face buttons', () => {
    expect(controllers.map(({ profileId }) => profileId)).toEqual(
      expect.arrayContaining(['valve-index', 'htc-vive', 'microsoft-mixed-reality']),
    );
    for (const profile of controllers) if (!hasButtons(profile)) expect(profile.profileId).toMatch(/^generic-/);
  });

  test.for(controllers.filter(hasButtons).map(({ profileId }) => profileId))(
    '%s grabs, offers and locks',
    async (id) => {
      const source = sourceOf(profileNamed(id));
      const { room, gem, run, fire, press } = await hold(source);
      fire(source.profiles.some((name) => name.includes('squeeze')) ? 'squeezestart' : 'selectstart');
      await run(150);
      expect(gem.heldBy).toBe(room.me.id);
      const hasBoth = source.gamepad.buttons.length > 5;
      await (hasBoth ? press(4) : press(2, 0.4));
      expect([gem.offeredTo, room.me.lockTarget]).toEqual(['anyone', null]);
      await (hasBoth ? press(5) : press(2, -0.4));
      expect(room.me.lockTarget).toBe('drone');
    },
  );

  test.for(PROFILES.filter(isHand).map(({ profileId }) => profileId))(
    '%s grabs with a pinch, even with no joints',
    async (id) => {
      const { room, gem, run, fire } = await hold(sourceOf(profileNamed(id)));
      fire('selectstart');
      await run(150);
      expect(gem.heldBy).toBe(room.me.id);
    },
  );

  test("a click on the rim of a Vive wand's touchpad is left to walking and turning", async () => {
    const { press, heard } = await hold(sourceOf(profileNamed('htc-vive')));
    await press(2, 0.9);
    expect(heard).toEqual([]);
  });
});

test('a pulse plays once, on whichever actuator the browser has', async () => {
  const [playEffect, pulse] = [vi.fn().mockRejectedValue(new Error('blurred')), vi.fn().mockResolvedValue(true)];
  const source = sourceOf(profileNamed('valve-index'), { vibrationActuator: { playEffect } });
  const { xr } = await hold(source);
  xr.pulse('right', 1.5, 40);
  Object.assign(source.gamepad, { hapticActuators: [{ pulse }] });
  xr.pulse('right', 0.5, 20);
  expect(playEffect.mock.calls).toEqual([['dual-rumble', { duration: 40, strongMagnitude: 1, weakMagnitude: 1 }]]);
  expect(pulse.mock.calls).toEqual([[0.5, 20]]);
});

describe.for(['before', 'after', 'never'])('a pinching hand that is removed, with its end event %s', (when) => {
  const newHand = () => ({ ...sourceOf(profileNamed('generic-hand')), hand: new Map() });

  async function goneFor(ms) {
    const inputSource = newHand();
    const worn = await hold(inputSource);
    worn.fire('selectstart');
    await worn.run(400);
    if (when === 'before') worn.fire('selectend');
    worn.swap();
    if (when === 'after') worn.fire('selectend', { inputSource });
    await worn.run(ms);
    return worn;
  }

  test('keeps its grip if it is back within the grace, and then lets go as usual', async () => {
    const { room, gem, run, fire, swap, releases, heard } = await goneFor(350);
    swap(newHand());
    await run(50);
    fire('selectstart');
    await run(1000);
    expect([gem.heldBy, releases]).toEqual([room.me.id, []]);
    for (const type of ['select', 'selectend']) fire(type);
    await run(100);
    expect([releases, heard]).toEqual([['Released'], ['grab down', 'grab up']]);
  });

  test('loses it after the grace, and can grab again', async () => {
    const { room, gem, run, fire, swap, releases } = await goneFor(700);
    expect(releases).toEqual(['TrackingLost']);
    swap(newHand());
    fire('selectstart');
    await run(300);
    expect(gem.heldBy).toBe(room.me.id);
  });

  test('drops it if it comes back open', async () => {
    const { run, swap, releases } = await goneFor(100);
    swap(newHand());
    await run(300);
    expect(releases).toEqual(['Cancelled']);
  });

  test('drops it at once for a controller, or for the system menu', async () => {
    for (const menu of [false, true]) {
      const { session, run, fire, swap, releases } = await goneFor(20);
      if (menu) session.visibilityState = 'visible-blurred';
      if (menu) fire('visibilitychange');
      else swap(sourceOf(profileNamed('oculus-touch')));
      await run(80);
      expect(releases).toEqual(['Cancelled']);
    }
  });
});
