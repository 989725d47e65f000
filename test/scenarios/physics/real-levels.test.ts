import { globSync } from 'node:fs';
import { join } from 'node:path';
import { capsule, defineWorld, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { run } from '../../../tools/cli/level/command.ts';
import { printedBy, scratchFolder } from '../../unit/cli/command.ts';
import { walkAtDesk, walkInHeadset } from '../../unit/xr/walkers.ts';
import { copy, distance, plus, start } from '../support.ts';

const scenes = process.env.HANDHOLD_SCENES;
const folder = scratchFolder();
const RADIUS = 0.0213;
const RUN = 1;
const KINDS = {
  golfBall: { shape: sphere(RADIUS), body: { mass: 0.046, restitution: 0.6 } },
  droppedStick: { shape: capsule(0.01, 0.4), body: { mass: 0.05 } },
};

async function worldOf(file) {
  const out = join(folder, `${encodeURIComponent(file).replaceAll('%', '-')}.ts`);
  await printedBy(run, join(scenes, file), '--out', out);
  const { level } = await import(out);
  return { level, world: defineWorld({ ...level, kinds: { ...level.kinds, ...KINDS } }) };
}

/** Starts and headings of stretches that are level to 0.2 mm and clear, looked for from each triangle that lies flat. */
function flatRuns({ vertices, indices }, player) {
  const runs = [];
  const reach = (from, direction) => player.castRay(from, direction, { solid: true })?.distance ?? Infinity;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = indices.slice(at, at + 3).map((index) => vertices.slice(3 * index, 3 * index + 3));
    if (Math.max(a[1], b[1], c[1]) - Math.min(a[1], b[1], c[1]) > 2e-4) continue;
    const from = plus([0, RADIUS, 0], plus(plus(a, b), c), 1 / 3);
    if (runs.some((other) => distance(other.from, from) < RUN)) continue;
    const isFlat = (heading) =>
      [-RADIUS, 0, RADIUS].every((aside) => {
        const origin = plus(plus(from, [heading[2], 0, -heading[0]], aside), heading, -2 * RADIUS);
        const under = (step) => reach(plus(origin, heading, (1.2 * RUN * step) / 100), [0, -1, 0]);
        if (reach(origin, heading) < 1.2 * RUN || reach(origin, [0, 1, 0]) < 0.1) return false;
        return [100, ...Array(100).keys()].every((step) => Math.abs(under(step) - RADIUS) < 2e-4);
      });
    const heading = [0.3, 1.5, 2.7, 3.9, 5.1].map((angle) => [Math.cos(angle), 0, Math.sin(angle)]).find(isFlat);
    if (heading && runs.push({ from, heading }) === 8) break;
  }
  return runs;
}

/** Places with room to stand, spread over the level's triangles, so that they lie where it has most detail. */
function standingPlaces({ vertices, indices }, room, count) {
  const places = [];
  const cast = (from, direction) => room.castRay(from, direction, { solid: true });
  const around = [
    [1, 0, 0],
    [-1, 0, 0],
    [0, 0, 1],
    [0, 0, -1],
    [0, 1, 0],
  ];
  for (let i = 0; i < 100 * count && places.length < count; i++) {
    const at = 3 * indices[Math.floor(((i * 0.618034) % 1) * indices.length)];
    const ground = cast(plus(vertices.slice(at, at + 3), [0.31, 1, 0.17]), [0, -1, 0]);
    if (!ground || ground.normal[1] < 0.9 || cast(plus(ground.position, [0, 0.01, 0]), [0, 1, 0])?.distance < 2)
      continue;
    if (around.every((way) => !(cast(plus(ground.position, [0, 0.7, 0]), way)?.distance < 0.6)))
      places.push(ground.position);
  }
  return places;
}

/** What the ground does in the next 1.5 m from a place, if it is not flat there and no wall is in the way. */
function featureAhead(room, place, heading) {
  const cast = (from, direction, maxDistance) => room.castRay(from, direction, { solid: true, maxDistance });
  if (cast(plus(place, [0, 1.4, 0]), heading, 1.5)) return null;
  let [height, slopes] = [place[1], 0];
  for (let along = 0.25; along <= 1.5; along += 0.25) {
    const ground = cast(plus(plus(place, [0, 1.4, 0]), heading, along), [0, -1, 0], 1000);
    if (!ground) return 'edges';
    const rise = ground.position[1] - height;
    if (rise < -1) return 'drops';
    if (rise > 0.4) return null;
    if (ground.normal[1] > 0.98 && Math.abs(rise) > 0.1) return 'steps';
    if (ground.normal[1] < 0.98 && ++slopes === 3) return 'slopes';
    height = ground.position[1];
  }
  return null;
}

describe.runIf(scenes)('on the levels under HANDHOLD_SCENES', { timeout: 120_000 }, () => {
  const files = scenes ? globSync('**/*.{gltf,glb}', { cwd: scenes }) : [];

  test.for(files)('%s: a ball rolls across flat floors without hopping', async (file, { skip }) => {
    const { level, world } = await worldOf(file);
    const sim = await start(world);
    const runs = flatRuns(level.kinds.scenery.shape, await sim.join());
    if (runs.length === 0) skip('it has no flat floor');
    for (const { from, heading } of runs) {
      const ball = sim.server.spawn('golfBall', { position: from });
      await sim.run(300);
      ball.push({ linear: plus([0, 0, 0], heading, 3) });
      const path = [];
      await sim.run(800, () => path.push(copy(ball.position)));
      const within = path.filter((point) => distance(point, from) < RUN);
      expect(within.length, `stops short from ${from}`).toBeLessThan(path.length);
      expect(Math.max(...within.map(([, y]) => y - from[1])), `hops from ${from}`).toBeLessThan(0.001);
      const last = within.at(-1);
      expect(distance(last, plus(from, heading, distance(last, from))), `veers from ${from}`).toBeLessThan(0.02);
      ball.destroy();
    }
  });

  describe.for([
    ['in a headset', (world) => walkInHeadset(world, { eyeHeight: 1.85 })],
    ['at a desk', walkAtDesk],
  ] as const)('a player %s', ([, enter]) => {
    test.for(files)('%s: roams for two minutes, on the ground and through nothing', async (file) => {
      const { level, world } = await worldOf(file);
      const player = await enter(world);
      const { room } = player;
      const places = standingPlaces(level.kinds.scenery.shape, room, 7);
      const reach = (from, direction) => room.castRay(from, direction, { solid: true })?.distance ?? Infinity;
      let home = player.feet();
      let [last, walked, climbed, stuckFor] = [home, 0, 0, 0];
      const check = () => {
        const feet = player.feet();
        const stride = distance(last, feet);
        const waist = plus(last, [0, 1, 0]);
        if (stride > 1e-5)
          expect(reach(waist, plus(feet, last, -1)), `passes through at ${waist}`).toBeGreaterThan(stride);
        climbed += Math.max(0, feet[1] - last[1]);
        [last, walked] = [feet, walked + stride];
      };
      for (let leg = 0; leg < 48; leg++) {
        if (leg % 6 === 5 && places.length > 0) {
          player.onServer.teleport(places.pop());
          await player.run(300);
          last = home = player.feet();
        }
        const before = walked;
        // The golden angle spreads the headings, and the walk turns back from beyond the level's edge.
        const away = plus(last, home, -1);
        const lost = reach(room.me.head.position, [0, -1, 0]) === Infinity;
        const angle = lost ? Math.atan2(-away[2], -away[0]) : 2.4 * leg;
        await player.walk([Math.cos(angle), Math.sin(angle)], 1000 + 750 * (leg % 5), check);
        await player.run(1500, check);
        // A fall from a height takes longer.
        let height: number;
        do {
          height = last[1];
          await player.run(200, check);
        } while (last[1] < height - 0.001);
        stuckFor = walked - before < 0.1 ? stuckFor + 1 : 0;
        expect(stuckFor, `is stuck at ${last}`).toBeLessThan(5);
        const drops = [...Array(9).keys()].map((i) =>
          reach(
            plus(plus(last, [0, 0.9, 0]), [Math.cos((i * Math.PI) / 4), 0, Math.sin((i * Math.PI) / 4)], i && 0.24),
            [0, -1, 0],
          ),
        );
        if (drops[0] < Infinity) expect(Math.min(...drops), `hovers at ${last}`).toBeLessThan(0.95);
      }
      console.log(`${file}: walked ${walked.toFixed(0)} m and climbed ${climbed.toFixed(1)} m`);
      expect(player.corrections).toEqual([]);
    });

    test.for(files)('%s: takes steps, slopes, drops and edges, and is never corrected', async (file) => {
      const { level, world } = await worldOf(file);
      const player = await enter(world);
      const { room, onServer } = player;
      const tally = { steps: 0, slopes: 0, drops: 0, edges: 0 };
      const visited = [];
      let deepest = 0;
      for (const [i, place] of standingPlaces(level.kinds.scenery.shape, room, 400).entries()) {
        if (visited.some((other) => distance(other, place) < 0.5)) continue;
        for (let turn = i; turn < i + 8; turn++) {
          const [x, z] = [Math.cos((turn * Math.PI) / 4), Math.sin((turn * Math.PI) / 4)];
          const feature = featureAhead(room, place, [x, 0, z]);
          if (!feature || tally[feature] === 12) continue;
          tally[feature]++;
          visited.push(place);
          onServer.teleport({ position: place, rotation: [0, 0, 0, 1] });
          await player.run(300);
          // There and back, so that what is walked down is walked up too.
          for (const way of [1, -1]) {
            await player.walk([way * x, way * z], 1500);
            let height: number;
            do {
              height = player.feet()[1];
              await player.run(300);
            } while (player.feet()[1] < height - 0.001);
            // A player who is alone may send nothing for two seconds.
            await player.run(2200);
            deepest = Math.max(deepest, place[1] - height);
            expect(player.corrections, `${feature} from ${place} towards ${[x, z]}`).toEqual([]);
            expect(distance(onServer.head.position, room.me.head.position), `from ${place}`).toBeLessThan(0.1);
          }
          break;
        }
      }
      console.log(`${file}: ${JSON.stringify(tally)}, and went down ${deepest.toFixed(1)} m at most`);
      expect(visited).not.toEqual([]);
      expect(world.limits).toMatchObject({ groundChecks: true, wallChecks: true });
    });
  });

  test.for(files)('%s: dropped sticks stay on the level and let the room sleep', async (file) => {
    const { level, world } = await worldOf(file);
    const sim = await start(world);
    const sticks = [
      [0.3, 0.1, 0.3, 0.9],
      [0.5, 0.5, 0.5, 0.5],
      [0.1, 0.7, 0.7, 0.1],
    ].map((rotation, i) =>
      sim.server.spawn('droppedStick', { position: plus(level.spawns[0], [0, 0.5 + 0.5 * i, 0]), rotation }),
    );
    do await sim.run(1000);
    while (!sim.asleep && sim.nowMs < 60_000);
    expect(sim.asleep).toBe(true);
    for (const stick of sticks) expect(Math.abs(stick.position[1] - level.spawns[0][1])).toBeLessThan(0.5);
  });
});
