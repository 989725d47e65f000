import { expect, test } from 'vitest';
import { demoWords } from '../../../demo/client/words.ts';
import { STOPS } from '../../../demo/stations/signpost/world.ts';
import { openDesks } from '../../unit/three/desk.ts';

test('the signpost is in reach from the start, and two visitors get to each station, apart and facing it', async () => {
  const { sit, run } = await openDesks(40, 30);
  const words = {};
  const ann = await sit(null, { hud: { words } });
  const bob = await sit(null);
  Object.assign(words, demoWords(ann.room));
  ann.hover('toTennis');
  await run(100);
  expect(ann.view.hud.prompt).toBe('[Click] takes you to the table tennis');
  await ann.click('toTennis');
  expect(ann.room.me.head.position[2]).toBeCloseTo(3.3, 1);

  for (const [stop, { first, second, faces }] of Object.entries(STOPS)) {
    for (const { room } of [ann, bob]) room.send('goTo', { stop });
    await run(600);
    const places = [ann, bob].map(({ room }) => [room.me.head.position[0], room.me.head.position[2]]);
    expect(places, stop).toEqual([first, second].map((spot) => spot.map((at) => expect.closeTo(at, 1))));
    expect(Math.cos(ann.view.rig.rotation.y - Math.atan2(first[0] - faces[0], first[1] - faces[1]))).toBeCloseTo(1);
  }
  const before = [...ann.room.me.head.position];
  ann.room.send('goTo', { stop: 'constructor' });
  await run(300);
  expect(ann.room.me.head.position).toEqual(before);
});
