import { expect, test } from 'vitest';
import { at, copy, enter, plus } from '../support.ts';
import { BASELINE, ballOf, bot, linkOf, match, TOP } from './court.ts';

const report = (line: string): void => void (process.env.HANDHOLD_SPORTS && process.stdout.write(`${line}\n`));
const SWINGS = process.env.HANDHOLD_SPORTS ? 100 : 7;

test.each([0, 100, 200])('at %i ms, swings that meet the drawn ball return it, and all see it turn', async (ms) => {
  const heard: string[] = [];
  const { sim, near, far, serve } = await match(ms, {
    rules: { onStrike: () => heard.push('strike'), onEnter: () => heard.push('goal') },
  });
  const observer = await enter(sim, linkOf(ms));
  far.pose({ right: at([0.9, 1.1, -BASELINE]) });
  const struck = near.log('struck');
  const beyond = new Map([near, far, observer].map((viewer) => [viewer, -Infinity]));
  let [returned, turned] = [0, 0];
  for (let i = 0; i < SWINGS; i++) {
    // A forehand of 2 to 6 m/s, at a ball of 5 to 8 m/s with topspin.
    const [swingSpeed, ballSpeed] = [2 + (i % 5), 5 + (i % 4)];
    serve([0.1 * ((i % 7) - 3), TOP + 0.35, -1.4], [0, 2.2 - 0.45 * (ballSpeed - 5), ballSpeed], [30, 0, 0]);
    heard.length = struck.length = 0;
    let [aim, z] = [copy(near.where('right')), BASELINE + 0.15];
    await sim.run(1500, () => {
      const { position, velocity } = ballOf(near);
      if (struck.length === 1 && struck.push(struck[0]) && velocity.linear[2] < 0) turned++;
      const seconds = (BASELINE - position[2]) / velocity.linear[2];
      if (struck.length === 0 && velocity.linear[2] > 1) aim = plus(position, velocity.linear, 0.011);
      if (z < BASELINE + 0.15 || (velocity.linear[2] > 1 && seconds < 0.15 / swingSpeed))
        z = Math.max(BASELINE - 0.25, z - swingSpeed / 90);
      near.pose({ right: at([aim[0], Math.max(TOP + 0.1, aim[1]), z]) });
      for (const [viewer, most] of beyond) {
        const paddle = viewer.room.objects.get('near')?.position[2] as number;
        const { position, velocity } = ballOf(viewer);
        if (velocity.linear[2] > 1) beyond.set(viewer, Math.max(most, position[2] - paddle));
      }
    });
    if (heard[0] === 'strike' && !heard.includes('goal')) returned++;
    serve([3, 0.02, 0], [0, 0, 0]);
    await near.move('right', [0, 1.1, BASELINE + 0.15], 600);
  }
  const cm = [...beyond.values()].map((metres) => (metres * 100).toFixed(1));
  report(`${ms} ms: ${returned} of ${SWINGS}, ${turned} turned at once, cm beyond: ${cm}`);
  expect(returned).toBeGreaterThanOrEqual(0.95 * SWINGS);
  expect(turned).toBe(SWINGS);
  expect(beyond.get(near)).toBeLessThan(0.05);
  expect(beyond.get(far)).toBeLessThan(0.3);
  expect(beyond.get(observer)).toBeLessThan(0.3);
});

test('two bots at 150 ms keep up a rally of 50 strokes over the net', async () => {
  const heard: string[] = [];
  const { sim, near, far, serve } = await match(150, {
    rules: {
      onStrike: (_, { bat }) => heard.push(bat.id),
      onImpact: (_, { other, position }) => heard.push(`${other.id} ${position[2] > 0 ? 'near' : 'far'}`),
      onEnter: () => heard.push('goal'),
    },
  });
  const bots = [bot(near, 1), bot(far, -1)];
  const rejected = [near.log('rejected'), far.log('rejected')];
  let beyond = -Infinity;
  serve([0, TOP + 0.3, -1.5], [0, 2, 5.2]);
  for (let seconds = 0; seconds < 70 && heard.length < 100; seconds++) {
    await sim.run(1000, () => {
      for (const play of bots) play();
      const z = (viewer: typeof near, id: 'ball' | 'near' | 'far') =>
        viewer.room.objects.get(id)?.position[2] as number;
      beyond = Math.max(beyond, z(far, 'ball') - z(far, 'near'), z(near, 'far') - z(near, 'ball'));
    });
  }
  report(`rally: ${heard.length / 2} strokes by ${sim.nowMs} ms, ${(beyond * 100).toFixed(1)} cm beyond`);
  const stroke = ['table near', 'near', 'table far', 'far'];
  expect(heard.slice(0, 100)).toEqual(Array.from({ length: 100 }, (_, i) => stroke[i % 4]));
  expect(rejected.flat()).toEqual([]);
  expect(beyond).toBeLessThan(0.3);
});
