import { quat, vec3 } from 'gl-matrix';
import { joinRoom } from 'handhold/client';
import { expect, onTestFinished } from 'vitest';
import { startFrames } from '../../../../tools/cli/bots/frames.ts';
import { type Motion, standAt } from '../../../../tools/cli/bots/motion.ts';
import { copy, distance, plus } from '../../../scenarios/support.ts';
import { eventually } from '../../game/player.ts';

/** How far the head may stray from its place. Some recordings roam farther than a deck is wide. */
const LEASH = 0.5;
const THROW_SPEED = 0.5;
const LOB_SPEED = 4;
const GRAVITY = 9.81;

/** A real client that replays motion where it spawns. It departs from that only to point at what it grabs. */
export async function joinRider(world, url: string, motion: Motion) {
  const room = await joinRoom(world, url);
  const hand = room.hands.right;
  let [floor, home] = [copy([0, 0, 0]), copy([0, 0, 0])];
  let [seconds, still] = [0, false];
  let pointingAt: string | null = null;
  let onFrame = () => {};

  function bodyAt(time: number) {
    const body = motion(time);
    const [x, , z] = body.head?.position ?? [0, 0, 0];
    return standAt(body, plus(floor, [x, 0, z], Math.min(0, LEASH / Math.hypot(x, z) - 1) || 0));
  }
  const moveHead = ([x, y, z]) => {
    floor = plus(floor, plus([x, y, z], bodyAt(seconds).head.position, -1));
  };
  room.on('moved', ({ position, cause }) => {
    if (cause === 'spawn') home = copy(position);
    moveHead(position);
    floor[1] = position[1];
  });
  room.on('corrected', ({ position }) => moveHead(position));
  room.on('carried', ({ by }) => {
    floor = plus(floor, by);
  });

  room.update();
  const frames = startFrames([
    (now) => {
      if (!still) {
        seconds = now;
        floor = plus(floor, [home[0] - floor[0], 0, home[2] - floor[2]], 0.02);
      }
      const body = bodyAt(seconds);
      if (pointingAt && body.right) {
        const way = plus(room.objects.get(pointingAt).position, body.right.position, -1);
        quat.rotationTo(body.right.rotation, [0, 0, -1], vec3.normalize(way, way));
      }
      room.setPose(body, { timeMs: 1000 * now });
      room.update();
      onFrame();
    },
  ]);
  onTestFinished(() => {
    frames.stop();
    room.leave();
  });

  /** Acts in the first frame in which the condition holds. */
  const when = <T>(ready: () => boolean, act: () => Promise<T>) =>
    new Promise<T>((resolve) => {
      onFrame = () => {
        if (!hand.valid || !ready()) return;
        onFrame = () => {};
        resolve(act());
      };
    });
  const handSpeed = () =>
    distance(bodyAt(seconds).right.position, bodyAt(Math.max(0, seconds - 0.03)).right.position) / 0.03;

  return {
    room,
    id: room.me.id,
    /** Takes one of these out of the list and into the hand. A bag may be hidden by another, so it tries each in turn. */
    async grab(bags: string[]) {
      await eventually(async () => {
        const bag = bags.shift();
        pointingAt = bag;
        const answer = await when(
          () => true,
          () => hand.grab(bag),
        );
        if (!answer.ok) bags.push(bag);
        expect(answer).toEqual({ ok: true, target: bag });
      });
      const bag = pointingAt;
      pointingAt = null;
      return bag;
    },
    /** Lets go when the replayed hand next moves briskly, at the velocity that the client measures. */
    toss() {
      const from = seconds + 0.2;
      return when(
        () => seconds > from && handSpeed() > THROW_SPEED,
        () => hand.release(),
      );
    },
    /** Throws in an arc that ends at this point. */
    lob(target) {
      const from = seconds + 0.2;
      const held = () => room.objects.get(hand.held).position;
      return when(
        () => seconds > from && held()[1] > floor[1] + 0.7,
        () => {
          const [x, y, z] = plus(target, held(), -1);
          const flight = (LOB_SPEED + Math.sqrt(LOB_SPEED ** 2 - 2 * GRAVITY * y)) / GRAVITY;
          return hand.release({ linear: [x / flight, LOB_SPEED, z / flight], angular: [0, 0, 0] });
        },
      );
    },
    eyeHeight: () => motion(seconds).head.position[1],
    standStill() {
      still = true;
    },
  };
}
