import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOINTS, scoreClip } from './mocap.ts';
import { ACTS, bvhOf } from './performer.ts';

/** Mean errors, in centimetres. */
const BOUNDS = { shoulder: 6, elbow: 7.5, hip: 12, knee: 14 };
const folder = process.env.HANDHOLD_MOCAP;

test('from the head and wrists alone, the other joints are near where they were, and planted feet keep still', () => {
  const clips = folder
    ? readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((name) => /\.bvh$/i.test(name))
        .map((name) => [name, () => readFileSync(join(folder, name), 'utf8')] as const)
    : Object.entries(ACTS).map(([name, act]) => [name, () => bvhOf(act)] as const);
  expect(clips.length, 'BVH files in the folder').toBeGreaterThan(0);
  const scores = clips.map(([name, read]) => ({ name, ...scoreClip(read()) }));
  const mean = (key: string) => scores.reduce((sum, score) => sum + score[key], 0) / scores.length;
  const line = (name: string, figure: (key: string) => number) =>
    `${name}: ${[...JOINTS, 'slide'].map((key) => `${key} ${figure(key).toFixed(1)}`).join(', ')} cm\n`;
  const lines = [...scores.map((score) => line(score.name, (key) => score[key])), line('Mean of the clips', mean)];
  if (folder) process.stdout.write(lines.join(''));
  for (const joint of JOINTS) expect.soft(mean(joint), joint).toBeLessThanOrEqual(BOUNDS[joint]);
  for (const { name, slide } of scores) expect.soft(slide, `the slide in ${name}`).toBeLessThan(2);
  expect(mean('planted'), 'the share of frames with a foot down').toBeGreaterThan(0.7);
}, 600_000);

test("a clip's units and its up are worked out from it", () => {
  const [usual, other] = [{}, { unit: 5.6444, turned: true }].map((options) => scoreClip(bvhOf(ACTS.squat, options)));
  for (const joint of JOINTS) expect(other[joint]).toBeCloseTo(usual[joint], 1);
});
