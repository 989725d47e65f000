import { globSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { motionsFor } from '../../../tools/cli/bots/motion.ts';
import { readRecordings } from '../../../tools/cli/bots/recording.ts';
import { run } from '../../../tools/cli/level/command.ts';
import { read, root } from '../../package/project.ts';
import { copy, distance, expectNear, plus } from '../../scenarios/support.ts';
import { startWorkerd } from '../../support/workerd.ts';
import { printedBy, scratchFolder } from '../../unit/cli/command.ts';
import { eventually } from '../game/player.ts';
import { BAG, CRATE, DECK, liftGame, RISE } from './lift/game.ts';
import { joinRider } from './lift/rider.ts';
import { findSite } from './lift/site.ts';

const ADMIN_SECRET = 'x'.repeat(32);
const scenes = process.env.HANDHOLD_SCENES ?? join(root, 'examples/escape-room/public');
const files = globSync('**/*.{gltf,glb}', { cwd: scenes }).sort();
const recordings = process.env.HANDHOLD_MOTION ? readRecordings(process.env.HANDHOLD_MOTION, console.log) : [];
const motions = motionsFor(2 * files.length, recordings, 1);
const scratch = scratchFolder();

/** Imports a level, adds the lift and serves it from workerd. */
async function serve(file: string) {
  const folder = mkdtempSync(join(scratch, 'level-'));
  await printedBy(run, join(scenes, file), '--out', join(folder, 'level.ts'));
  const imported = (await import(join(folder, 'level.ts'))).level;
  // A level may mark objects whose kinds it leaves to its own game.
  const objects = Object.entries(imported.objects).filter(([, { kind }]) => kind in imported.kinds);
  const level = { ...imported, objects: Object.fromEntries(objects) };
  const { deck, landing } = await findSite(level);
  writeFileSync(
    join(folder, 'worker.ts'),
    `import { defineRoom, roomApp } from ${JSON.stringify(join(root, 'worker/cloudflare/index.ts'))};
    import { liftGame } from ${JSON.stringify(join(import.meta.dirname, 'lift/game.ts'))};
    const { world, rules } = liftGame(${JSON.stringify(level)}, [${deck}]);
    export class Room extends defineRoom(world, rules) {}
    export default roomApp({ guests: true });`,
  );
  writeFileSync(
    join(folder, 'wrangler.toml'),
    `${read('test/workerd/game/wrangler.toml').split('[vars]')[0]}
    durable_objects.bindings = [{ name = "ROOMS", class_name = "Room" }]
    migrations = [{ tag = "v1", new_sqlite_classes = ["Room"] }]`,
  );
  const server = await startWorkerd({ config: join(folder, 'wrangler.toml'), vars: { ADMIN_SECRET } });
  onTestFinished(server.stop);
  return { server, world: liftGame(level, deck).world, deck, landing };
}

test.runIf(process.env.HANDHOLD_SCENES)('HANDHOLD_SCENES names a folder of levels', () => {
  expect(files).not.toEqual([]);
});

test.for(files)(
  '%s: two players grab, throw and ride a lift through a kill -9, and the room then sleeps',
  { timeout: 180_000 },
  async (file, { annotate }) => {
    const { server, world, deck, landing } = await serve(file);
    const enter = (i: number) => joinRider(world, server.roomUrl('lift'), motions[2 * files.indexOf(file) + i]);
    const riders = [await enter(0), await enter(1)];
    const [ann, bob] = riders;
    const { room } = ann;
    const [crate, lift] = [room.objects.get('crate'), room.objects.get('lift')];
    const crateStart = copy(crate.position);
    const allBags = [...room.objects.keys()].filter((id) => id.startsWith('bag'));
    const bags = [...allBags];
    const crossings = (zone: string) => room.data.crossings.filter((each) => each.endsWith(zone)).sort();
    const everyone = (did: string) => [ann.id, bob.id, 'crate'].map((id) => `${id} ${did}`).sort();

    /** What lies under it, or under the bag that it is on. */
    const under = (id: string) =>
      room.castRay(room.objects.get(id).position, [0, -1, 0], { ignore: allBags, maxDistance: 2 * BAG })?.object.id;
    const liesOnLevel = (id: string) =>
      under(id) === 'scenery' && Math.hypot(...room.objects.get(id).velocity.linear) < 0.001;
    let thrown = 0;

    /** Each rider makes a throw as recorded, which may end anywhere, and one aimed at the ground. */
    const playRound = () =>
      Promise.all(
        riders.map(async (rider, i) => {
          const tossed = await rider.grab(bags);
          expect(await rider.toss()).toMatchObject({ ok: true });
          await eventually(() => expect(room.data.throws[tossed]).toBeGreaterThan(0.1));
          thrown++;
          // A throw that meets the other rider's bag, or the edge of the lift, is made again.
          for (let tries = 0; tries < 3; tries++) {
            const bag = await rider.grab(bags);
            expect(await rider.lob(plus(landing, [1, 0, 1], 0.3 * i - 0.15))).toMatchObject({ ok: true });
            await eventually(() => expect(room.data.throws[bag]).toBeGreaterThan(3));
            thrown++;
            await eventually(() => expect(liesOnLevel(bag) || under(bag) === 'lift').toBe(true));
            // It may only be passing over the lift, or still be drawn where it lay.
            await eventually(() => expect(liesOnLevel(bag)).toBe(true), 5000).catch(() => {});
            if (liesOnLevel(bag)) return bag;
          }
          expect.fail('Three throws in a row did not come to rest on the level');
        }),
      );

    await eventually(() => expect(riders.map(({ room }) => room.me.standingOn)).toEqual(['lift', 'lift']));
    const before = await playRound();
    await Promise.all(riders.map((rider) => rider.grab(bags)));
    room.send('up', {});

    // The kill comes just after some crossings, which a restart from an older pose would repeat, and before others.
    await eventually(() => expect(crossings('left lower')).toEqual(everyone('left lower')));
    const killedAt = lift.travel;
    expect([crossings('hatch'), crossings('left upper')]).toEqual([['crate entered hatch'], []]);
    const lost = riders.map(({ room }) => eventually(() => expect(room.status).toBe('reconnecting')));
    await Promise.all([server.crash(), ...lost]);
    const isOnItsWay = (travel: number) => travel > 0.6 * RISE && travel < RISE - 0.1;
    await eventually(
      () => expect(riders.some(({ room }) => isOnItsWay(room.objects.get('lift').travel))).toBe(true),
      60_000,
    );
    await eventually(() => expect(riders.map(({ room }) => room.status)).toEqual(['connected', 'connected']), 60_000);
    expect(riders.map(({ room }) => [room.me.id, room.hands.right.held])).toEqual(riders.map(({ id }) => [id, null]));

    const after = await playRound();
    await eventually(() => expect(lift.travel).toBeCloseTo(RISE, 3));
    for (const rider of riders) rider.standStill();
    const headers = { Authorization: `Bearer ${ADMIN_SECRET}` };
    const inspect = async () => (await fetch(`${server.url}/admin/rooms/lift`, { headers })).json();
    await eventually(async () => expect((await inspect()).asleep).toBe(true), 60_000);

    const { data } = await inspect();
    expect(data.arrivals).toBe(1);
    expect(Object.keys(data.throws)).toHaveLength(thrown);
    expect(data.crossings.toSorted(), data.crossings.join(', ')).toEqual(
      [
        ...['entered lower', 'left lower', 'entered upper', 'left upper'].flatMap(everyone),
        ...['crate entered hatch', 'crate left hatch'],
      ].sort(),
    );
    await eventually(() => expect([...before, ...after].filter((id) => !liesOnLevel(id))).toEqual([]));
    const top = plus(deck, [0, RISE, 0]);
    expect(crate.position[1]).toBeCloseTo(top[1] + CRATE / 2, 2);
    expectNear(crate.position, plus(crateStart, [0, RISE, 0]), 0.1);
    for (const [rider, watcher] of [riders, [bob, ann]]) {
      const { standingOn, head } = watcher.room.players.get(rider.id);
      expect(standingOn).toBe('lift');
      expectNear(head.position, rider.room.me.head.position, 0.05);
      expect(head.position[1] - top[1]).toBeCloseTo(rider.eyeHeight(), 1);
      expect(distance([head.position[0], top[1], head.position[2]], top)).toBeLessThan(DECK / 2);
    }
    expect(server.logs.filter((line) => line.includes('"level":"error"'))).toEqual([]);
    await annotate(
      `Killed with the lift drawn at ${killedAt.toFixed(2)} m of ${RISE}. The lift starts at ${deck.map((value) => value.toFixed(1))}.`,
    );
  },
);
