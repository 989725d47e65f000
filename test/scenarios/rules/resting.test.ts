import { box } from 'handhold';
import { describe, expect, test } from 'vitest';
import { onFloor, stage } from '../manipulation/stage.ts';
import { copy, expectNear } from '../support.ts';

const HOME = [0, 1.025, -0.5];
const world = onFloor({
  kinds: {
    table: { shape: box(2, 0.1, 2) },
    die: { shape: box(0.05, 0.05, 0.05), body: { mass: 0.02 }, grab: {}, data: { rests: 0 } },
  },
  objects: {
    table: { kind: 'table', position: [0, 0.95, -1.3] },
    die: { kind: 'die', position: HOME },
    neighbour: { kind: 'die', position: [0.052, 1.025, -0.5] },
  },
});

async function setUp() {
  const rests = [];
  const onRest = (_room, { object }) => {
    rests.push({ id: object.id, position: copy(object.position), rotation: [...object.rotation] });
    object.setData({ rests: object.data.rests + 1 });
  };
  return { rests, ...(await stage(world, { rules: { onRest } })) };
}

describe('onRest', () => {
  test('runs once for a thrown die, at its final pose, and not for a neighbour that was only woken', async () => {
    const { ann, rests, object, letGo, survive } = await setUp();
    await ann.take('die');
    await ann.move('right', [0, 1.3, -0.5], 300);
    await ann.sim.run(1500);
    expect(rests).toEqual([]);
    await letGo(ann, 'right', { linear: [0, 0, -1], angular: [9, 3, 5] });
    await survive();
    expect(rests).toEqual([
      { id: 'die', position: copy(object('die').position), rotation: [...object('die').rotation] },
    ]);
    expect(rests[0].position[2]).toBeLessThan(-0.6);
  });

  test('runs for a die that is put down without moving, and for one that the rules push', async () => {
    const { ann, rests, object, letGo, rest } = await setUp();
    await ann.take('die');
    await letGo();
    await rest();
    object('neighbour').push({ linear: [1, 1, 0] });
    await rest();
    expect(rests.map(({ id }) => id)).toEqual(['die', 'neighbour']);
  });

  test.each(['in mid-roll', 'just after it'])('counts a roll once if the room restarts %s', async (when) => {
    const { sim, rests, object, rest } = await setUp();
    object('die').move({ position: [0, 1.5, -1] });
    object('die').push({ angular: [9, 3, 5] });
    sim.server.stayAwake(10_000);
    do await sim.run(100);
    while (when !== 'in mid-roll' && rests.length === 0 && !sim.asleep);
    await sim.crash();
    await sim.run(2000);
    await rest();
    expect(object('die').data.rests).toBe(1);
    expectNear(object('die').position, rests.findLast(({ id }) => id === 'die').position, 0.0001);
  });

  test('waits until a die that fell out of the world is back', async () => {
    const { rests, object, rest } = await setUp();
    object('die').move({ position: [40, 0, 0] });
    await rest();
    const own = rests.filter(({ id }) => id === 'die');
    expect(own).toHaveLength(1);
    expectNear(own[0].position, HOME);
  });
});
