import { expect, test } from 'vitest';
import { seededRandom } from '../../../tools/simulator/clock.ts';
import { enter, start } from '../support.ts';
import { benchWorld } from './bench.ts';

const POLICIES = ['all', 'predicted', 'server', 'local'] as const;
const SEEDS = Array.from({ length: 10 }, (_, index) => index + 1);

test.each(SEEDS)(
  'three players and the rules fight over two objects, and all agree in the end (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const pick = <T>(list: readonly T[]) => list[Math.floor(random() * list.length)];
    const step = () => ({ code: 'step', durationMs: pick([0, 60, 250]), runOn: pick(POLICIES) });
    const action = (next: string) => {
      const settings = step();
      return settings.runOn === 'local' ? settings : { ...settings, next };
    };
    const world = benchWorld(
      {
        actions: { up: action('down'), down: action('up') },
        approach: pick([undefined, { ...step(), parallel: random() < 0.5 }]),
        holdMs: pick([0, 0, 100]),
        interruptible: random() < 0.7,
      },
      {},
      { grab: {} },
    );

    /** For each machine and use, one letter an event. */
    const lives = new Map<string, string>();
    const note = (machine: string, player: string, id: number, letter: string) => {
      const key = `${machine} ${player} ${id}`;
      lives.set(key, (lives.get(key) ?? '') + letter);
    };
    const code = (machine: string) => () => ({
      start: ({ player, id }) => note(machine, player.id, id, '('),
      end: ({ player, id }) => note(machine, player.id, id, ')'),
    });
    const sim = await start(world, {
      seed,
      rules: {
        steps: { step: code('server') },
        canUse: () => random() < 0.9,
        onUseStart: (_room, { player, id }) => note('server', player.id, id, 'S'),
        onActionStart: (_room, { player, id }) => note('server', player.id, id, 'A'),
        onUseFinish: (_room, { player, id }) => note('server', player.id, id, 'F'),
      },
    });
    const players = [];
    for (const latencyMs of [5, 60, 150]) {
      const player = await enter(sim, { latencyMs, jitterMs: 30 });
      player.room.addStep('step', code(player.id));
      for (const [name, letter] of [
        ['useStarted', 'S'],
        ['actionStarted', 'A'],
        ['useFinished', 'F'],
      ] as const) {
        player.room.on(name, (event) => note(player.id, event.player, event.id, letter));
      }
      players.push(player);
    }

    for (let move = 0; move < 120; move++) {
      const { room, onServer, link, right } = pick(players);
      const id = pick(['thing', 'thing', 'lever']);
      const object = sim.server.objects.get(id)!;
      const rare = [
        () => onServer.startUse(id),
        () => onServer.cancelUse(),
        () => object.setState(pick(['up', 'down'])),
        () => object.cancel(),
        () => room.cancelUse(),
        () => link.stall(400, pick(['up', 'down'] as const)),
        () => random() < 0.2 && link.cut(100),
        () => (right.held ? right.cancel() : right.grab('thing')),
      ];
      void (random() < 0.6 ? room.use(id) : pick(rare)());
      await sim.run(pick([0, 10, 40, 120]));
    }
    await sim.run(4000);

    const shown = (room: Pick<typeof sim.server, 'objects'> | (typeof players)[number]['room']) =>
      ['thing', 'lever']
        .map((id) => room.objects.get(id)!)
        .map(({ state, usedBy, claimedBy }) => ({ state, usedBy, claimedBy }));
    expect(shown(sim.server)).toMatchObject([{ usedBy: null }, { usedBy: null }]);
    for (const { room } of players) expect([room.using.phase, shown(room)]).toEqual(['none', shown(sim.server)]);
    expect(lives.size).toBeGreaterThan(10);
    for (const [key, life] of lives) {
      expect(life.replace(/[()]/g, ''), key).toMatch(/^SA?F$/);
      expect(life, key).toMatch(/^S.*F$/);
      expect(life.split('(').length, key).toBe(life.split(')').length);
    }
  },
);
