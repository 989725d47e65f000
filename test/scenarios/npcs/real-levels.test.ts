import { globSync } from 'node:fs';
import { join } from 'node:path';
import { defineWorld } from 'handhold';
import { describe, expect, test } from 'vitest';
import { Walker } from '../../../client-sdk/controls/walk.ts';
import { run } from '../../../tools/cli/level/command.ts';
import { seededRandom } from '../../../tools/simulator/clock.ts';
import { printedBy, scratchFolder } from '../../unit/cli/command.ts';
import { distance, plus } from '../support.ts';
import { misplacement, open } from './yard.ts';

const scenes = process.env.HANDHOLD_SCENES;
const folder = scratchFolder();
const LEGS = 800;
const PLACES = 60;
const STRIDE = 0.1;

/** Where a player's own controls take them from the spawn, never off a drop. Each leg sets out from an earlier one's end. */
function placesOnFoot(room, spawn) {
  const random = seededRandom(1);
  const groundUnder = (point) => room.castRay(plus(point, [0, 1.2, 0]), [0, -1, 0], { solid: true, maxDistance: 2 });
  const places = [groundUnder(spawn).position];
  const taken = new Set<string>();
  for (let leg = 0; leg < LEGS; leg++) {
    const walker = new Walker(room);
    const angle = 2 * Math.PI * random();
    let [rig, end] = [places[Math.floor(places.length * Math.sqrt(random()))], null];
    let groundY = rig[1];
    for (let left = leg % 20 === 0 ? 1500 : 30 * random(); left > 0; left--) {
      const step: [number, number, number] = [STRIDE * Math.cos(angle), 0, STRIDE * Math.sin(angle)];
      walker.move(step, plus(rig, [0, 1.6, 0]), rig[1], 0.05);
      rig = plus(rig, step);
      const ground = groundUnder(rig);
      if (!ground || groundY - ground.position[1] > 0.405 || Math.hypot(step[0], step[2]) < 0.01) break;
      // Going down what is too steep to go up is a fall too.
      if (ground.normal[1] < 0.5 && (end?.[1] ?? groundY) - ground.position[1] > 0.405) break;
      groundY = ground.position[1];
      if (ground.normal[1] >= 0.5) end = ground.position;
    }
    for (const unsubscribe of walker.subscriptions) unsubscribe();
    const cell = end?.map((value) => Math.floor(2 * value)).join();
    if (end && !taken.has(cell)) places.push(end);
    taken.add(cell);
  }
  return places;
}

describe.runIf(scenes)('on the levels under HANDHOLD_SCENES', { timeout: 600_000 }, () => {
  test.for(scenes ? globSync('**/*.{gltf,glb}', { cwd: scenes }) : [])(
    '%s: NPCs reach where a player walks',
    async (file) => {
      const out = join(folder, `${encodeURIComponent(file).replaceAll('%', '-')}.ts`);
      await printedBy(run, join(scenes, file), '--out', out);
      const { level } = await import(out);
      const [spawn] = level.spawns;
      const { sim, arrival } = await open(defineWorld(level));
      const player = await sim.join();
      const places = placesOnFoot(player, spawn);
      player.leave();
      const count = Math.min(PLACES, places.length);
      const missed = [];
      const npc = sim.server.addNpc('walker');
      for (let i = 0; i < count; i++) {
        const place = places[Math.floor((i * places.length) / count)];
        npc.teleport(spawn);
        npc.walkTo(place, { speed: 6 });
        const { reached, feet } = await arrival(1, () => expect(misplacement(sim.server, npc)).toBe(null), 300_000);
        if (!reached || distance(feet, place) > 0.75) missed.push([place, !!sim.server.findPath(spawn, place), feet]);
      }
      const farthest = Math.max(...places.map((place) => distance(place, spawn)));
      const paths = places.filter((place) => sim.server.findPath(spawn, place)).length;
      console.log(
        `${file}: walked to ${count - missed.length} of ${count}; paths to ${paths} of ${places.length}, up to ${farthest.toFixed(0)} m away`,
      );
      expect(
        missed.length,
        JSON.stringify(missed, (_, value) => value?.toFixed?.(2) ?? value),
      ).toBeLessThanOrEqual(0.05 * count);
      expect(paths).toBeGreaterThanOrEqual(0.95 * places.length);
    },
  );
});
