import { mat4, vec3 } from 'gl-matrix';
import { P_GAMEPAD } from 'iwer';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { wearHeadset } from './wearer.ts';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

const lastPulse = (controller) => controller.inputSource.gamepad.hapticActuators[0][P_GAMEPAD].lastPulse;
const dropped = { object: 'ball', reason: 'Cancelled', linear: [0, 0, 0] };

describe('controllers', () => {
  test('a squeeze takes the ball on that frame with a pulse, and opening the hand throws it', async () => {
    const { room, run, right, left, ball, releases } = await wearHeadset();
    right.updateButtonValue('squeeze', 1);
    await run(12);
    expect(room.hands.right.held).toBe('ball');
    expect(lastPulse(right).value).toBeGreaterThan(0);
    expect(lastPulse(left)).toBeNull();
    await run(150, (t) => right.position.set(0.25, 1.13 + 2 * t, -0.53 - 3 * t));
    expect(ball.heldBy).toBe(room.me.id);
    right.updateButtonValue('squeeze', 0);
    await run(100);
    expect(releases[0].reason).toBe('Released');
    expect(vec3.distance(releases[0].linear, [0, 2, -3])).toBeLessThan(0.15);
  });

  test('one with only a placeholder for a squeeze button grabs with its trigger', async () => {
    const { run, right, ball } = await wearHeadset();
    vi.spyOn(right.inputSource, 'profiles', 'get').mockReturnValue(['oculus-go', 'generic-trigger-touchpad']);
    right.updateButtonValue('trigger', 1);
    await run(400);
    expect(ball.heldBy).not.toBeNull();
    right.updateButtonValue('trigger', 0);
    await run(100);
    expect(ball.heldBy).toBeNull();
  });

  test('a hand that opens during a transfer that fails stays empty', async () => {
    const { sim, room, run, lift, right } = await wearHeadset({ linked: true });
    await lift();
    sim.server.transfer([sim.server.players.get(room.me.id)], 'shut');
    await run(200);
    expect(room.hands.right.held).toBeNull();
    right.updateButtonValue('squeeze', 0);
    await run(1000);
    expect(sim.server.objects.get('ball').heldBy).toBeNull();
  });

  test('nothing pulses with haptics off', async () => {
    const { lift, right, ball } = await wearHeadset({ haptics: false });
    await lift();
    expect([ball.heldBy !== null, lastPulse(right)]).toEqual([true, null]);
  });

  test.each([
    ['tracked-pointer', 0.5],
    ['screen', 0],
  ])("a %s source's axes walk the player %f m in a second at a moveSpeed of 0.5", async (mode, metres) => {
    const { run, left, rig } = await wearHeadset({ moveSpeed: 0.5 });
    vi.spyOn(left.inputSource, 'targetRayMode', 'get').mockReturnValue(mode);
    const before = rig[14];
    left.updateAxes('thumbstick', 0, 1);
    await run(1000);
    expect(rig[14] - before).toBeCloseTo(metres, 1);
  });

  test('the trigger works what is held, or what the pointing ray is on, and never grabs', async () => {
    const { room, run, lift, left, right, interactions } = await wearHeadset();
    await lift(left);
    right.position.set(0.25, 1.8, -0.4);
    await run(100);
    for (const controller of [left, right]) controller.updateButtonValue('trigger', 1);
    await run(150);
    expect(interactions).toEqual(['torch', 'bell']);
    expect(room.hands.right.held).toBeNull();
  });

  test('squeezing at nothing asks for nothing', async () => {
    const { run, right, refusals, ball } = await wearHeadset();
    right.position.set(0.8, 1.4, 0);
    await run(100);
    right.updateButtonValue('squeeze', 1);
    await run(400);
    right.position.set(0.25, 1.13, -0.53);
    await run(200);
    expect(refusals).toEqual([]);
    expect(ball.heldBy).toBeNull();
  });

  test('the primary button offers what is held, unless the game takes the press', async () => {
    const heard = [];
    let taken = true;
    const { run, lift, right, ball } = await wearHeadset({
      onButton(button, down, hand) {
        if (button === 'primary') heard.push([down, hand.name]);
        return button === 'primary' && taken;
      },
    });
    await lift();
    for (const value of [1, 0]) {
      right.updateButtonValue('a-button', value);
      await run(150);
    }
    expect(heard).toEqual([
      [true, 'right'],
      [false, 'right'],
    ]);
    expect(ball.offeredTo).toBeNull();
    taken = false;
    right.updateButtonValue('a-button', 1);
    await run(150);
    expect(ball.offeredTo).toBe('anyone');
  });

  test('something that hits the held object pulses that hand', async () => {
    const { sim, run, lift, right, ball } = await wearHeadset();
    await lift();
    const ofGrab = lastPulse(right);
    const [x, y, z] = ball.position;
    sim.server.spawn('ball', { position: [x, y + 0.8, z] });
    await run(700);
    expect(lastPulse(right).startTime).toBeGreaterThan(ofGrab.startTime);
  });

  test('input sources that change order keep their hands', async () => {
    const { room, headset, run, lift, left, ball, releases } = await wearHeadset();
    await lift();
    await lift(left);
    const before = [...ball.position];
    headset.reverseSources();
    await run(300);
    expect([room.hands.left.held, room.hands.right.held]).toEqual(['torch', 'ball']);
    expect(vec3.distance(ball.position, before as never)).toBeLessThan(0.002);
    expect(releases).toEqual([]);
  });

  test('a controller that disconnects in mid-swing drops the ball and does not throw it', async () => {
    const { room, run, lift, left, right, releases } = await wearHeadset();
    await lift();
    await lift(left);
    await run(60, () => (right.position.z -= 0.03));
    right.connected = false;
    await run(200);
    expect(releases).toEqual([dropped]);
    expect(room.hands.left.held).toBe('torch');
  });
});

describe('hands and pointers', () => {
  async function bareHands() {
    const worn = await wearHeadset();
    worn.headset.device.primaryInputMode = 'hand';
    const { left, right } = worn.headset.device.hands;
    right.position.set(0.25, 1.05, -0.3);
    left.position.set(-0.25, 1.05, -0.3);
    await worn.run(200);
    return { ...worn, left, right };
  }

  test('a tracked hand grabs with a pinch and lets go when it opens', async () => {
    const { room, run, right, ball, releases, interactions } = await bareHands();
    right.updatePinchValue(1);
    await run(500);
    expect(ball.heldBy).toBe(room.me.id);
    right.updatePinchValue(0);
    await run(150);
    expect(releases).toMatchObject([{ object: 'ball', reason: 'Released' }]);
    expect(interactions).toEqual([]);
  });

  test('a pinch works what cannot be grabbed, and a quick one works what can', async () => {
    const { run, left, right, interactions } = await bareHands();
    right.position.set(0.25, 1.8, -0.4);
    await run(100);
    for (const hand of [right, left]) {
      hand.updatePinchValue(1);
      await run(150);
      hand.updatePinchValue(0);
      await run(150);
    }
    expect(interactions).toEqual(['bell', 'torch']);
  });

  test.each(['right', 'none'])('a transient pointer of handedness %s grabs by gaze and throws', async (handedness) => {
    const { room, headset, run, right, ball, releases } = await bareHands();
    right.position.set(0.6, 1.3, 0);
    await run(100);
    const gaze = mat4.targetTo(mat4.create(), [0, 1.6, 0], [0.25, 1.05, -0.5], [0, 1, 0]);
    const pinch = headset.pinch(handedness, gaze, [0.6, 1.3, 0]);
    await run(400);
    expect(ball.heldBy).toBe(room.me.id);
    await run(150, (t) => pinch.move([0.6, 1.3 + 3 * t, 0]));
    pinch.open();
    await run(200);
    expect(releases[0].reason).toBe('Released');
    expect(vec3.distance(releases[0].linear, [0, 3, 0])).toBeLessThan(0.15);
    expect(room.me.right).not.toBeNull();
  });

  test('a page that draws no frame for three seconds keeps what is squeezed', async () => {
    const { sim, room, run, lift, releases } = await wearHeadset();
    await lift();
    sim.setFrames(room, false);
    await sim.run(3000);
    sim.setFrames(room, true);
    await run(300);
    expect([room.hands.right.held, releases]).toEqual(['ball', []]);
  });

  test.each(['null', 'zeros'] as const)('a lost hand that reports %s leaves the other alone', async (fault) => {
    const { room, watcher, headset, run, lift, left, releases } = await wearHeadset();
    await lift();
    await lift(left);
    headset.faults.set('left', fault);
    await run(300);
    expect(room.hands.left.held).toBe('torch');
    await run(600);
    expect(releases).toMatchObject([{ object: 'torch', reason: 'TrackingLost' }]);
    expect(room.hands.right.held).toBe('ball');
    expect(watcher.players.get(room.me.id).left).toBeNull();
    expect(watcher.players.get(room.me.id).right).not.toBeNull();
  });

  test('the jump when an estimated hand is found again is not a throw', async () => {
    const { headset, run, lift, right, releases } = await wearHeadset();
    await lift();
    headset.faults.set('right', 'emulated');
    await run(200);
    headset.faults.clear();
    right.position.y += 0.4;
    await run(12);
    right.updateButtonValue('squeeze', 0);
    await run(100);
    expect(vec3.length(releases[0].linear)).toBeLessThan(0.1);
  });
});

describe.each([true, false])('the session, with end events %s', (endEvents) => {
  test('the system menu drops what is held with no throw, and the hand works afterwards', async () => {
    const { room, headset, run, lift, left, right, releases } = await wearHeadset({ endEvents });
    await lift();
    await run(60, () => (right.position.z -= 0.03));
    headset.setVisibility('visible-blurred');
    await run(300);
    expect(releases).toEqual([dropped]);
    headset.setVisibility('visible');
    await run(100);
    await lift(left);
    expect(room.hands.left.held).toBe('torch');
  });

  test('ending with the grip still down frees the ball, though no frame follows', async () => {
    const { room, watcher, headset, run, lift, releases } = await wearHeadset({ endEvents });
    await lift();
    await headset.end();
    await run(300);
    expect(releases).toEqual([dropped]);
    expect(watcher.objects.get('ball').heldBy).toBeNull();
    expect(room.hands.right.held).toBeNull();
  });
});

describe('a headset that nobody wears', () => {
  test('goes on reporting poses with tracker noise, and the room still sleeps', async () => {
    const { sim, room, headset, run, right } = await wearHeadset();
    const tremble = (t) => {
      headset.device.position.set(0.0004 * Math.sin(t * 91), 1.6 + 0.0004 * Math.sin(t * 57), 0);
      right.position.x = 0.25 + 0.0004 * Math.sin(t * 73);
    };
    await run(4000, tremble);
    const sent = sim.link(room).bytesUp;
    let awake = false;
    await run(3000, (t) => {
      tremble(t);
      awake ||= !sim.asleep;
    });
    expect(awake).toBe(false);
    expect(sim.link(room).bytesUp - sent).toBeLessThan(10);
  });

  test('gets no frames for 60 s while messages arrive, and then carries on as the same player', async () => {
    const { sim, room, watcher, headset, run, lift, left, releases } = await wearHeadset();
    const { id } = room.me;
    await lift();
    headset.setVisibility('hidden');
    sim.setFrames(room, false);
    const rotation = [0, 0, 0, 1];
    await run(60_000, (t) => watcher.setPose({ head: { position: [2 + Math.sin(t), 1.6, 1.6], rotation } }));
    sim.setFrames(room, true);
    expect(releases).toEqual([dropped]);
    headset.setVisibility('visible');
    await run(400);
    expect([room.status, room.me.id]).toEqual(['connected', id]);
    const { position } = sim.server.players.get(watcher.me.id).head;
    expect(vec3.distance(room.players.get(watcher.me.id).head.position, position)).toBeLessThan(0.01);
    await lift(left);
    expect(sim.server.objects.get('torch').heldBy).toBe(id);
  });

  test('still streams while the page counts as hidden, as it may during a session', async () => {
    const { room, run, lift, ball } = await wearHeadset();
    room.hidden = true;
    await lift();
    await run(1500);
    expect(ball.heldBy).toBe(room.me.id);
  });
});
