import * as fc from 'fast-check';
import { box } from 'handhold';
import { simulate } from 'handhold/testing';
import { expect, it } from 'vitest';
import { onFloor } from '../scenarios/manipulation/stage.ts';
import { at, enter } from '../scenarios/support.ts';

const HANDS = ['left', 'right'];
const shape = box(0.08, 0.08, 0.08);
const body = { mass: 1, gravityScale: 0, damping: 20 };
const sockets = { seat: { position: [0, 0.12, 0], reserve: true } };
const kinds = {
  one: { shape, body, grab: {}, sockets },
  two: { shape, grab: { hands: 2, points: { a: {}, b: { position: [0.04, 0, 0] } } }, sockets },
  heavy: { shape, body, grab: { hands: 2, mode: 'physics' }, sockets },
  knob: { shape, solid: false, grab: {}, handle: { type: 'slider', axis: [0, 0, 1], range: [0, 0.1], spring: true } },
};
const KINDS = Object.keys(kinds);
const place = (n) => [(n % 4) * 0.2 - 0.3, 1.2, -0.3];
const world = onFloor({
  kinds,
  objects: Object.fromEntries(KINDS.map((kind, n) => [kind, { kind, position: place(n) }])),
  holsters: { seat: { position: [0.25, -0.6, 0] } },
  limits: { minActionIntervalMs: 0 },
});

const grab = ({ actor, hand, object }) => {
  actor.pose({ [hand]: at(actor.room.objects.get(object.id)?.position ?? object.position) });
  void actor[hand].grab(object.id);
};
const OPERATIONS = {
  grab,
  grabAgain: grab,
  grabOnceMore: grab,
  release: ({ actor, hand }) => void actor[hand].release({}),
  seat({ actor, hand, other: { position } }) {
    actor.pose({ [hand]: at([position[0], position[1] + 0.12, position[2]]) });
    actor.room.update();
    void actor[hand].release({});
  },
  offer: ({ actor, hand }) => void actor[hand].offer(),
  cancel: ({ object }) => object.cancel(),
  link: ({ object, other }) => object.link(other.id),
  unlink: ({ object }) => object.unlink(),
  attach: ({ object, other, n }) => object.attach(other.id, other.kind === 'knob' || n % 2 ? undefined : 'seat'),
  holster: ({ object, actor, n }) => object.attach(actor.id, n % 2 ? undefined : 'seat'),
  detach: ({ object }) => object.detach(),
  move: ({ object, n }) => object.move({ position: place(n) }),
  toggle: ({ object, n }) => object.setGrabbable(n % 3 > 0),
  replace({ sim, object, n }) {
    object.destroy();
    sim.server.spawn(KINDS[n % 4], { position: place(n) });
  },
  async leave({ sim, actors, actor, n }) {
    if (n % 2) actor.room.leave();
    else sim.server.players.get(actor.id).kick();
    actors[actors.indexOf(actor)] = await enter(sim, { latencyMs: 20, clientChecks: false });
  },
};

function expectSound({ objects, players, claimed }) {
  const faults = [];
  const check = (holds, fault) => holds || faults.push(fault);
  const hands = [...players.values()].flatMap((player) =>
    HANDS.map((hand) => ({ player, hand, held: player.held(hand) })),
  );
  for (const { held } of hands) check(!held || objects.get(held.id) === held, 'a hand holds what does not exist');
  for (const object of claimed) check(objects.get(object.id) === object, 'a claim has no object');
  check(new Set(claimed).size === claimed.length, 'two players claim one object');
  for (const object of objects.values()) {
    const { id, claimedBy, heldBy, heldWith, linkedTo, attachedTo } = object;
    const holding = hands.filter(({ held }) => held === object);
    check(!claimedBy || players.has(claimedBy), `${id}: a claim has no player`);
    check(claimed.includes(object) === (claimedBy !== null), `${id}: the list of claims is wrong`);
    check(
      holding.every(({ player }) => player.id === heldBy),
      `${id}: two owners`,
    );
    check(`${holding.map(({ hand }) => hand)}` === `${[...heldWith].sort()}`, `${id}: grips and hands disagree`);
    check(!linkedTo || objects.get(linkedTo)?.claimedBy === claimedBy, `${id}: its parent has another owner`);
    check(!claimedBy || heldBy || linkedTo || attachedTo === claimedBy, `${id}: a claim has no cause`);
    check(!attachedTo || objects.has(attachedTo) || attachedTo === claimedBy, `${id}: it follows nothing, or no owner`);
    check(!heldBy || !attachedTo || object.kind === 'knob', `${id}: two writers`);
    check(object.position.every(Number.isFinite), `${id}: it is nowhere`);
    for (const field of ['linkedTo', 'attachedTo']) {
      let above = object;
      for (let steps = 0; above && steps <= objects.size; steps++) above = objects.get(above[field]);
      check(!above, `${id}: a cycle of ${field}`);
    }
  }
  expect(faults).toEqual([]);
}

const ledgerOf = ({ objects }) =>
  [...objects.values()].map(({ id, claimedBy, heldWith, linkedTo, attachedTo, socket, offeredTo }) =>
    [id, claimedBy, heldWith, linkedTo, attachedTo, socket, offeredTo].join(' '),
  );

const step = fc.record({
  name: fc.constantFrom(...Object.keys(OPERATIONS)),
  who: fc.nat(3),
  first: fc.nat(3),
  second: fc.nat(3),
  n: fc.nat(11),
  waitMs: fc.constantFrom(0, 12, 60),
});

it('random ledger operations never make two owners, a cycle, or a claim with no object or no player', async () => {
  let grips = 0;
  const property = fc.asyncProperty(fc.array(step, { maxLength: 60, size: 'max' }), async (steps) => {
    const held = new Set();
    const rules = {
      onGrab(_, { object }) {
        expect(held.has(object.id), 'grabbed twice').toBe(false);
        held.add(object.id);
        grips++;
      },
      onRelease: (_, { object }) => expect(held.delete(object.id), 'released twice').toBe(true),
    };
    const sim = await simulate(world, { rules });
    try {
      const actors = [];
      for (const latencyMs of [0, 20]) actors.push(await enter(sim, { latencyMs, clientChecks: false }));
      for (const { name, who, first, second, n, waitMs } of steps) {
        const things = [...sim.server.objects.values()].slice(1);
        const [object, other] = [first, second].map((index) => things[index % things.length]);
        await OPERATIONS[name]({ sim, actors, actor: actors[who % 2], hand: HANDS[who >> 1], object, other, n });
        expectSound(sim.server);
        await sim.run(waitMs);
        expectSound(sim.server);
      }
      await sim.run(100);
      // A physics grip may break at any moment, and news of that takes a moment to arrive.
      let truth = [];
      do {
        truth = ledgerOf(sim.server);
        await sim.run(100);
      } while (`${truth}` !== `${ledgerOf(sim.server)}`);
      for (const { room } of actors) expect(ledgerOf(room)).toEqual(truth);
      expect(sim.logs.filter(({ level }) => level === 'error')).toEqual([]);
      await sim.crash();
      expectSound(sim.server);
    } finally {
      sim.dispose();
    }
  });
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.LEDGER_RUNS ?? 100) });
  expect(grips).toBeGreaterThan(100);
});
