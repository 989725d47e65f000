import { afterEach, describe, expect, it, vi } from 'vitest';
import { Prediction } from '../../client-sdk/core/prediction.ts';
import { OBJECT_FIELDS, PLAYER_FIELDS } from '../../shared/scene/field-table.ts';
import { Mirror } from '../../worker/relay/mirror.ts';
import { RuleRunner } from '../../worker/room/rules/runner.ts';
import { Saver } from '../../worker/room/saving/saver.ts';
import { Simulation } from '../../worker/room/simulation/simulation.ts';
import { Changes } from '../../worker/room/state/changes.ts';
import { Ledger } from '../../worker/room/state/ledger.ts';
import { soak } from './soak/run.ts';

afterEach(() => void vi.restoreAllMocks());

describe('a minute of faults', () => {
  it('harms nothing, with every kind of fault and request', async () => {
    const unseen = new Set([
      ...['stall', 'cut', 'crash', 'eviction', 'clockJump', 'serverStall', 'lateDeploy', 'narrowLink', 'networkChange'],
      ...['redial', 'relayCrash', 'relayEviction', 'spectator checked', 'shot head', 'hit swung', 'riding'],
      ...['grab', 'offer', 'release', 'interact', 'use', 'lock', 'ask', 'task'].map((request) => `${request} ok`),
      ...[
        'grab Claimed',
        'grab Disconnected',
        'attempt TimedOut',
        'attempt Interrupted',
        'attempt late',
        'private value',
      ],
    ]);
    // What a seed does changes whenever the bots do, so it takes as many as it needs.
    for (let seed = 1; seed <= 12 && unseen.size > 0; seed++) {
      const { failure, counts } = await soak(seed);
      expect(failure, `replay with: npm run soak -- --only faults --from ${seed} --seeds 1 --trace`).toBeNull();
      for (const name of Object.keys(counts)) unseen.delete(name);
    }
    expect([...unseen]).toEqual([]);
  }, 180_000);

  it('is the same every time for one seed', async () => {
    const traces: string[][] = [[], []];
    for (const lines of traces) await soak(4, { playMs: 10_000, trace: (line) => lines.push(line) });
    expect(traces[0]?.length).toBeGreaterThan(20);
    expect(traces[1]).toEqual(traces[0]);
  });
});

describe('the checkers', () => {
  const { end } = Ledger.prototype;
  const { event, object } = Changes.prototype;
  const { notify } = RuleRunner.prototype;
  const { snapshot } = Mirror.prototype;
  const { row } = Saver.prototype;
  const { tick } = Simulation.prototype;
  const bugs: [string, string, RegExp, () => unknown][] = [
    [
      'one owner',
      'a hand keeps what its player has lost',
      /in hand, but its holder is/,
      () =>
        vi.spyOn(Ledger.prototype, 'end').mockImplementation(function (this: Ledger, object, reason) {
          const hands = object.claim ? this.owner(object.claim).sources.filter(({ held }) => held === object) : [];
          end.call(this, object, reason);
          for (const hand of hands) hand.held = object;
        }),
    ],
    [
      'one owner',
      'clients are not told of releases',
      /take \S+ while/,
      () =>
        vi.spyOn(Changes.prototype, 'event').mockImplementation(function (this: Changes, record) {
          return record.type === 'released' ? () => {} : event.call(this, record);
        }),
    ],
    [
      'settles once',
      'an offline request is never settled',
      /has no answer/,
      () => vi.spyOn(Prediction.prototype, 'refuse').mockImplementation(() => new Promise(() => {})),
    ],
    [
      'settles once',
      'a request takes effect twice',
      /presses confirmed/,
      () =>
        vi.spyOn(RuleRunner.prototype, 'notify').mockImplementation(function (this: RuleRunner, name, told) {
          for (let times = name === 'onInteract' ? 2 : 1; times > 0; times--) notify.call(this, name, told);
        }),
    ],
    [
      'settles once',
      'the rules hear twice that a task is done',
      /was done 2 times/,
      () =>
        vi.spyOn(RuleRunner.prototype, 'notify').mockImplementation(function (this: RuleRunner, name, told) {
          for (let times = name === 'onTaskDone' ? 2 : 1; times > 0; times--) notify.call(this, name, told);
        }),
    ],
    [
      'nothing lost',
      'tasks are not stored',
      /tasks are stored/,
      () =>
        vi.spyOn(Saver.prototype, 'row').mockImplementation(function (this: Saver, key, ...rest) {
          if (!key.startsWith('task:')) row.call(this, key, ...rest);
        }),
    ],
    [
      'nothing leaked',
      "an object's private data goes to everyone",
      /was sent ~~/,
      () => vi.spyOn(OBJECT_FIELDS.byKey.private, 'audience').mockReturnValue(true),
    ],
    [
      'nothing leaked',
      'private data goes to spectators',
      /a spectator was sent ~~/,
      () =>
        vi
          .spyOn(PLAYER_FIELDS.byKey.private, 'audience')
          .mockImplementation(({ number }, viewer) => (viewer ?? number) === number),
    ],
    [
      'clients agree',
      "a relay leaves the room's data out of its snapshots",
      /for a spectator, data is/,
      () =>
        vi.spyOn(Mirror.prototype, 'snapshot').mockImplementation(function (this: Mirror, timeMs) {
          return [...snapshot.call(this, timeMs)].filter(({ type }) => type !== 'room');
        }),
    ],
    [
      'nothing lost',
      "the room's data is not stored",
      /a client saw minted/,
      () => vi.spyOn(Saver.prototype, 'roomData').mockImplementation(() => {}),
    ],
    [
      'clients agree',
      "an object's last pose is not sent",
      /is off by/,
      () =>
        vi.spyOn(Changes.prototype, 'object').mockImplementation(function (this: Changes, changed, field) {
          if (field !== 'rest' || changed.claim || changed.id !== 'tray') object.call(this, changed, field);
        }),
    ],
    [
      'asleep',
      'bodies never come to rest',
      /still busy/,
      () => vi.spyOn(Simulation.prototype, 'tick').mockImplementation(() => []),
    ],
    [
      'no harm',
      'a part of the room throws',
      /planted/,
      () =>
        vi.spyOn(Simulation.prototype, 'tick').mockImplementation(function (this: Simulation, targets) {
          if (this.busy) throw new Error('planted');
          return tick.call(this, targets);
        }),
    ],
  ];

  it.each(bugs)('fail "%s" when %s', async (checker, _bug, message, plant) => {
    plant();
    // A bug shows only in a run that gets to it, and another checker may be the first to trip over it.
    const found: string[] = [];
    for (let seed = 1; seed <= 20; seed++) {
      const { failure } = await soak(seed, { playMs: 8000 });
      if (failure?.checker === checker && message.test(failure.message)) return;
      found.push(failure?.message ?? 'nothing');
    }
    expect.fail(`20 seeds found only: ${found.join('\n')}`);
  });
});
