import { afterEach, describe, expect, it, vi } from 'vitest';
import { box, compound, sphere, type WorldDefinition } from '../../shared/index.ts';
import { Simulation } from '../../worker/room/simulation/simulation.ts';
import { playScene } from './scenes/run.ts';

afterEach(() => void vi.restoreAllMocks());

describe('a generated scene', () => {
  it.each([1, 2, 3, 4, 5, 6])('holds for seed %i', async (seed) => {
    const { failure, counts } = await playScene(seed);
    expect(failure, `replay with: npm run soak -- --only scenes --from ${seed} --seeds 1 --trace`).toBeNull();
    expect(counts['grab ok']).toBeGreaterThan(0);
  });

  it('is the same every time for one seed', async () => {
    const traces: string[][] = [[], []];
    for (const lines of traces) await playScene(3, { trace: (line) => lines.push(line) });
    expect(traces[0]?.length).toBeGreaterThan(20);
    expect(traces[1]).toEqual(traces[0]);
  });
});

describe('the checkers of scenes', () => {
  type Tamper = (definition: WorldDefinition) => WorldDefinition;
  const { tick } = Simulation.prototype;
  const frozen = () => void vi.spyOn(Simulation.prototype, 'tick').mockImplementation(() => []);
  const throwing = () =>
    void vi.spyOn(Simulation.prototype, 'tick').mockImplementation(function (this: Simulation, ...given) {
      if (this.busy) throw new Error('planted');
      return tick.apply(this, given);
    });
  const noWalls = (): Tamper => (world) => ({ ...world, limits: { wallChecks: false } });
  const bounds =
    (half: number, height = half): Tamper =>
    (world) => ({ ...world, bounds: { min: [-half, -height, -half], max: [half, height, half] } });
  const cellar = (): Tamper => (world) => ({
    ...world,
    kinds: { ...world.kinds, cellar: { shape: box(24, 0.2, 24) } },
    objects: { ...world.objects, cellar: { kind: 'cellar', position: [0, -7, 0] } },
  });
  /** Leaves nothing of a kind but a speck, far below. */
  const without =
    (name: string): Tamper =>
    (world) => {
      const shape = compound([{ shape: sphere(0.01), position: [0, -7, 0] }]);
      return world.kinds[name]
        ? { ...world, kinds: { ...world.kinds, [name]: { ...world.kinds[name], shape } } }
        : world;
    };

  const bugs: [string, string, RegExp, () => Tamper | undefined][] = [
    ['asleep', 'bodies never come to rest', /is awake/, frozen],
    ['no error', 'a part of the room throws', /planted/, throwing],
    ['no passing', 'the floor stops nothing', /other side of part 0 of floor/, () => without('floor')],
    ['no passing', 'held things push nothing', /went untouched through part \d of thing/, frozen],
    ['in the level', 'the bounds are ignored', /ended outside the bounds/, () => bounds(1000)],
    ['in the level', 'the level is taken to go on below', /ended under the level/, cellar],
    ['in the level', 'things are sent back for no reason', /went back to its start/, () => bounds(7, 2.5)],
    ['in the level', 'a gate closes over things', /ended buried in gate/, () => without('gate')],
    ['sealed', 'walls do not stop eyes', /the head of \S+ got into/, noWalls],
    ['sealed', 'walls do not stop hands', /the right of \S+ got into/, noWalls],
    ['sealed', 'walls do not stop reach', /took \S+ through a wall/, noWalls],
    ['sealed', 'walls do not stop things', /got (into|out of) vault/, () => without('vault')],
    ['sealed', 'a drawer leaves its contents behind', /got out of drawer/, () => without('drawer')],
  ];

  it.each(bugs)('fail "%s" when %s', async (checker, _bug, only, plant) => {
    // A bug shows only in a scene that gets to it, and counts only if that scene is sound without it.
    for (let seed = 1; seed <= 40; seed++) {
      const { failure } = await playScene(seed, { only, tamper: plant() });
      vi.restoreAllMocks();
      if (failure && !(await playScene(seed, { only })).failure) return expect(failure.checker).toBe(checker);
    }
    expect.fail('40 scenes did not show it');
  });
});
