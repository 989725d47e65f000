import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { ROUND_TRIPS, visit } from './visit.ts';

describe.each(ROUND_TRIPS)('at %i ms round trip', (roundTripMs) => {
  test('the valve turns through a turn and a half and raises its gauge half way', async () => {
    const { run, holder, join, server, finish } = await visit(roundTripMs, [-4, -2.55]);
    const rim = (angle) => [-4 + 0.2 * Math.sin(angle), 1.4 + 0.2 * Math.cos(angle), -3.26];
    await holder.take('right', 'valve', rim(0));
    await run(2000, (t) => (holder.poses.right.position = rim(3 * Math.PI * t)));
    const late = await join();
    expect(late.room.objects.get('valve').heldBy).toBe(holder.id);
    expect(late.room.objects.get('valve').travel).toBeCloseTo(3 * Math.PI, 1);
    await holder.letGo('right');
    await finish();
    expect(server('valve').travel).toBeCloseTo(3 * Math.PI, 1);
    expect(server('gauge').position[1]).toBeCloseTo(1.5, 2);
  });

  test('the piston seats upright in its cylinder, and another player can pull it out', async () => {
    const { run, holder, observer, join, server, finish } = await visit(roundTripMs, [-3.4, -2.5]);
    await holder.take('right', 'piston');
    await holder.move('right', [-3.14, 1.2, -3.07], [0, 0, 0, 1]);
    await holder.letGo('right');
    const late = await join();
    expect(late.room.objects.get('piston')).toMatchObject({ attachedTo: 'cylinder', socket: 'bore' });
    expect(vec3.distance(late.room.objects.get('piston').position, [-3.1, 1.12, -3.1])).toBeLessThan(0.001);
    await observer.take('left', 'piston');
    await observer.move('left', [-2.8, 1.2, -3]);
    await observer.letGo('left');
    await run(500);
    await finish();
    expect(server('piston').attachedTo).toBeNull();
    expect(server('piston').position[1]).toBeLessThan(1.02);
  });

  test('the gem cannot be reached until its drawer is pulled out, and the drawer stops at its end', async () => {
    const { holder, join, server, finish } = await visit(roundTripMs, [-2.55, -2.1]);
    expect(await holder.ask(holder.room.hands.left.grab('gem'))).toEqual({ ok: false, reason: 'NotReachable' });
    await holder.take('right', 'drawer', [-2.55, 0.75, -2.75]);
    await holder.move('right', [-2.55, 0.75, -2.2]);
    const late = await join();
    expect(late.room.objects.get('drawer').travel).toBeCloseTo(0.42, 2);
    expect(late.room.objects.get('gem').position[2]).toBeCloseTo(-2.66, 2);
    await holder.letGo('right');
    await holder.take('left', 'gem', [-2.55, 0.8, -2.64]);
    await holder.move('left', [-2.55, 1.1, -2.64]);
    await holder.move('left', [-2.55, 1.05, -3]);
    await holder.letGo('left');
    await finish();
    expect(server('drawer').travel).toBeCloseTo(0.42, 3);
    expect(server('gem').position[1]).toBeGreaterThan(0.9);
  });

  test('buttons light their lamps by touch or by pointing, and the last one tidies up', async () => {
    const { run, holder, observer, join, server, finish } = await visit(roundTripMs, [-2.6, -2.6]);
    const pressed = [];
    observer.room.on('pressed', ({ object }) => pressed.push(object));
    await holder.move('right', [-2.68, 1.36, -3.3]);
    await holder.move('right', [-2.68, 1.36, -3.41]);
    await holder.move('right', [-2.68, 1.36, -3.2]);
    expect(await holder.ask(holder.room.hands.right.interact('greenButton'))).toMatchObject({ ok: true });
    const late = await join();
    const lamps = ['redButton', 'amberButton', 'greenButton'].map((id) => late.room.objects.get(id).data.lit);
    expect(lamps).toEqual([true, false, true]);

    server('ball').push({ linear: [2, 2, 0] });
    server('gem').move({ position: [0, 1, 2] });
    await run(1000);
    await holder.ask(holder.room.hands.right.interact('tidyButton'));
    await finish();
    expect(pressed).toEqual(['redButton', 'greenButton', 'tidyButton']);
    expect(vec3.distance(server('ball').position, [0.15, 0.97, 0.22])).toBeLessThan(0.01);
    expect(server('gem').attachedTo).toBe('drawer');
  });

  test('a holstered mallet goes where its player goes, and only that player can draw it', async () => {
    const { run, holder, observer, join, server, finish } = await visit(roundTripMs, [0.5, 0.9]);
    await holder.take('right', 'mallet');
    await holder.move('right', [0.76, 0.95, 0.88]);
    await holder.letGo('right');
    expect(server('mallet')).toMatchObject({ attachedTo: holder.id, socket: 'hip', claimedBy: holder.id });
    expect(await observer.ask(observer.room.hands.left.grab('mallet'))).toEqual({ ok: false, reason: 'Claimed' });

    await run(500, (t) => {
      for (const { position } of Object.values(holder.poses)) position[2] = 0.9 + t;
    });
    const late = await join();
    expect(vec3.distance(late.room.objects.get('mallet').position, [0.7, 0.92, 1.92])).toBeLessThan(0.01);
    await holder.take('right', 'mallet');
    expect(server('mallet').attachedTo).toBeNull();
    await holder.letGo('right');
    await finish();
    expect(server('mallet').socket).toBe('hip');
  });
});
