import type { Rules } from 'handhold';
import { describe, expect, test } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { enterForger } from '../poses/forge.ts';
import { at, enter, expectNear, refused, start } from '../support.ts';
import { table } from './table.ts';

const world = table();
const ORDER = [
  'Cooldown',
  'InvalidTarget',
  'InvalidPose',
  'HandBusy',
  'Claimed',
  'NotReachable',
  'Unavailable',
] as const;

describe.each([true, false])('with client checks %s', (clientChecks) => {
  test.each(ORDER)('%s comes before every reason after it', async (reason) => {
    const applies = (cause: (typeof ORDER)[number]) => ORDER.indexOf(cause) >= ORDER.indexOf(reason);
    const sim = await start(world, {
      rules: { canGrab: (_room, { player, object }) => player.name !== 'Eve' || object.id !== 'orb' },
    });
    const [ann, eve] = [await enter(sim), await enter(sim, { clientChecks, name: 'Eve' })];
    if (applies('Claimed')) await ann.take('orb');
    if (applies('NotReachable')) await eve.walk([-4, 0, 0], 500);
    if (applies('HandBusy')) {
      const { id } = sim.server.spawn('orb', { position: eve.where('right') });
      await sim.run(50);
      expect((await sim.settle(eve.right.grab(id))).ok).toBe(true);
    }
    if (!applies('Cooldown')) await sim.run(100);
    if (applies('InvalidPose')) eve.pose({ right: null });
    const rejections = eve.log('rejected');
    const target = applies('InvalidTarget') ? ('nothing' as 'orb') : 'orb';
    expect(await sim.settle(eve.right.grab(target))).toEqual(refused(reason));
    expect(rejections).toEqual([{ request: 'grab', reason, source: 'right', target }]);
    expect(eve.room.objects.get('orb')?.heldBy).not.toBe(eve.id);
  });

  test('what could never be taken is Unavailable, even out of reach', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { clientChecks });
    sim.server.objects.get('far')?.setGrabbable(false);
    await ann.take('ball', 'left');
    for (const id of ['table', 'wall', 'far', 'ball'] as const)
      expect(await sim.settle(ann.right.grab(id)), id).toEqual(refused('Unavailable'));
    expect(await sim.settle(ann.left.interact())).toEqual(refused('Unavailable'));
  });

  test('the cooldown runs from accepted requests only, for each source alone, and spares a release', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { clientChecks });
    const answers = [ann.right.grab('far')];
    await sim.settle(answers[0] as Promise<unknown>);
    answers.push(ann.right.grab('orb'), ann.left.grab('shy'), ann.right.release());
    await sim.run(70);
    answers.push(ann.right.grab('orb'));
    await sim.run(12);
    answers.push(ann.right.grab('orb'));
    const outcomes = (await sim.settle(Promise.all(answers))).map((answer) => answer.ok || answer.reason);
    expect(outcomes).toEqual(['NotReachable', true, true, true, 'Cooldown', true]);
  });

  test('interact triggers what is held with no search, or else what is in focus and unclaimed', async () => {
    const triggered: string[] = [];
    const sim = await start(world, { rules: { onInteract: (_room, { object }) => void triggered.push(object.id) } });
    const [ann, bob] = [await enter(sim, { clientChecks }), await enter(sim, { clientChecks })];
    bob.pose({ right: at([0.7, 1.3, 1]) });
    expect(await sim.settle(bob.right.interact())).toEqual({ ok: true, target: 'orb' });
    await ann.take('orb');
    expect(await sim.settle(bob.right.interact())).toEqual(refused('Claimed'));
    expect(await sim.settle(ann.right.interact())).toEqual({ ok: true, target: 'orb' });
    expect(triggered).toEqual(['orb', 'orb']);
  });
});

test('an honest client refuses by itself, and sends nothing', async () => {
  const sim = await start(world);
  const ann = await enter(sim);
  const sent = ann.link.messagesUp;
  expect(await ann.right.grab('far')).toEqual(refused('NotReachable'));
  await sim.run(100);
  expect(ann.link.messagesUp).toBe(sent);
});

describe('request numbers', () => {
  test('a repeated request never grabs twice', async () => {
    const sim = await start(world);
    const eve = await enterForger(sim);
    await eve.take('orb');
    await sim.settle(eve.right.release());
    eve.edit = (outgoing) => {
      outgoing.number = 1;
    };
    expect(await eve.take('orb')).toEqual(refused('HandBusy'));
    await sim.evict();
    expect(await eve.take('orb')).toEqual(refused('HandBusy'));
    expect(sim.server.claimed).toEqual([]);
  });

  test('a late release never frees a later grab', async () => {
    const sim = await start(world);
    const eve = await enterForger(sim);
    await eve.take('orb');
    await sim.settle(eve.right.release());
    await eve.take('orb');
    eve.forge({ grip: 1 });
    expect((await sim.settle(eve.right.release())).ok).toBe(false);
    expect(sim.server.objects.get('orb')?.heldBy).toBe(eve.id);
  });

  test('a release may follow its grab before the answer', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { latencyMs: 100 });
    const answers = Promise.all([ann.right.grab('orb'), ann.right.release()]);
    await sim.run(400, () => expect(ann.right.held).toBeNull());
    expect((await answers).map(({ ok }) => ok)).toEqual([true, true]);
    expect(sim.server.claimed).toEqual([]);
  });

  test('a source that awaits an answer takes no new focus and makes no new grab', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { latencyMs: 150 });
    const first = ann.left.grab('shy');
    ann.pose({ left: at([0.7, 1.3, 0.3]) });
    await sim.run(150);
    expect(ann.left.focus).not.toBe('orb');
    expect(await ann.left.grab('orb')).toEqual(refused('HandBusy'));
    expect((await sim.settle(first)).ok).toBe(true);
  });

  test('a late refusal never cancels a newer request', async () => {
    const sim = await start(world, { rules: { canGrab: (_room, { object }) => object.id !== 'orb' } });
    const eve = await enter(sim, { latencyMs: 150, clientChecks: false });
    const first = eve.right.grab('orb');
    void eve.right.release();
    await sim.run(100);
    const second = eve.right.grab('ball');
    expect(await sim.settle(first)).toEqual(refused('Unavailable'));
    expect((await sim.settle(second)).ok).toBe(true);
    expect(eve.right.held).toBe('ball');
    expect((await sim.settle(eve.right.release())).ok).toBe(true);
  });

  test('requests that are cut off, or made offline, settle as Disconnected and are not replayed', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { latencyMs: 100 });
    const answers: Promise<unknown>[] = [ann.right.grab('orb'), ann.room.teleport([3, 0, 3])];
    ann.link.cut();
    await sim.run(50);
    answers.push(ann.left.grab('shy'));
    expect(await Promise.all(answers)).toEqual(Array(3).fill(refused('Disconnected')));
    expect(ann.right.held).toBeNull();
    await sim.run(5000);
    expect([ann.room.status, sim.server.claimed]).toEqual(['connected', []]);
    expectNear(ann.onServer.head.position, [0, 1.6, 0]);
  });
});

test('a grip that fails to start is undone and answered with Unavailable', async () => {
  expectErrors('ruleFailed');
  let broken = true;
  const rules: Rules<typeof world> = {
    onGrab() {
      if (broken) throw new Error('broken rule');
    },
  };
  const sim = await start(world, { rules });
  const ann = await enter(sim);
  expect(await ann.take('ball')).toEqual(refused('Unavailable'));
  expect([sim.server.claimed, ann.right.held]).toEqual([[], null]);
  broken = false;
  expect((await ann.take('ball')).ok).toBe(true);
});
