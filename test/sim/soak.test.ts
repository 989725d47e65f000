import { afterEach, describe, expect, it, vi } from 'vitest';
import { Leg } from '../../client-sdk/body/leg.ts';
import { Presence } from '../../client-sdk/core/mechanics/passthrough/presence.ts';
import { Prediction } from '../../client-sdk/core/prediction.ts';
import { Spectator } from '../../client-sdk/replay/spectator.ts';
import { box, compound, sphere, type WorldDefinition } from '../../shared/index.ts';
import { zonesDefinition } from '../../shared/mechanics/zones/definition.ts';
import { OBJECT_FIELDS, PLAYER_FIELDS } from '../../shared/scene/field-table.ts';
import { Assemblies } from '../../worker/physics/assemblies.ts';
import { Groups } from '../../worker/physics/groups.ts';
import { Rolling } from '../../worker/physics/rolling.ts';
import { Mirror } from '../../worker/relay/mirror.ts';
import { RuleRunner } from '../../worker/room/rules/runner.ts';
import { Saver } from '../../worker/room/saving/saver.ts';
import { Traces } from '../../worker/room/saving/traces.ts';
import { Simulation } from '../../worker/room/simulation/simulation.ts';
import { Changes } from '../../worker/room/state/changes.ts';
import { Connection } from '../../worker/room/state/connection.ts';
import { Ledger } from '../../worker/room/state/ledger.ts';
import { type Outcome, report, soak, type TrialName } from './soak/run.ts';
import { generate } from './soak/world/generate.ts';
import { KeyCensus } from './soak/world/keys.ts';

type Tamper = (definition: WorldDefinition) => WorldDefinition;
/** The checker, the bug, what the failure says, how to plant it, and a seed that showed it. */
type Bug = [string, string, RegExp, () => unknown, number];

const { tick } = Simulation.prototype;
const { row } = Saver.prototype;
const frozen = () => vi.spyOn(Simulation.prototype, 'tick').mockImplementation(() => []);
const unstored = (prefix: string) => () =>
  vi.spyOn(Saver.prototype, 'row').mockImplementation(function (this: Saver, key, ...rest) {
    if (!key.startsWith(prefix)) row.call(this, key, ...rest);
  });
const limited = (limits: WorldDefinition['limits']) => (): Tamper => (world) => ({
  ...world,
  limits: { ...world.limits, ...limits },
});
function throwing(): void {
  vi.spyOn(Simulation.prototype, 'tick').mockImplementation(function (this: Simulation, ...given) {
    if (this.busy) throw new Error('planted');
    return tick.apply(this, given);
  });
}

const outcomes = new Map<string, Outcome>();
/** How a seed goes with no bug planted. */
async function plain(trial: TrialName, seed: number): Promise<Outcome> {
  const outcome = outcomes.get(trial + seed) ?? (await soak(seed, { trials: [trial] }));
  outcomes.set(trial + seed, outcome);
  return outcome;
}

/** The seeds to try, best first. Each new one costs a plain run too, so those that have had theirs come early. */
function seedsFor(trial: TrialName, pinned: readonly number[], most: number): Set<number> {
  const played = [...outcomes].flatMap(([key, { seed }]) => (key === trial + seed ? seed : []));
  return new Set([...pinned, ...played, ...Array.from({ length: most }, (_, i) => i + 1)]);
}

/**
 * A bug shows only in a run that gets to it, so if its seed no longer does, others are tried. All of them take minutes,
 * so by default only the first of each trial is planted.
 */
function itCatches(trial: TrialName, bugs: readonly Bug[]): void {
  it.each(process.env.ALL_PLANTED_BUGS ? bugs : bugs.slice(0, 1))(
    'fail "%s" when %s',
    async (checker, bug, only, plant, pinned) => {
      for (const seed of seedsFor(trial, [pinned], 60)) {
        const planted = plant();
        const tamper = typeof planted === 'function' && !vi.isMockFunction(planted) ? (planted as Tamper) : undefined;
        const { failure } = await soak(seed, { trials: [trial], only, tamper });
        vi.restoreAllMocks();
        // It counts only if the seed does not fail in that way without the bug.
        if (!failure || only.test((await plain(trial, seed)).failure?.message ?? '')) continue;
        if (seed !== pinned) console.info(`To save time, pin seed ${seed} for "${bug}"`);
        return expect(failure.checker).toBe(checker);
      }
      expect.fail('60 seeds did not show it');
    },
    300_000,
  );
}

afterEach(() => void vi.restoreAllMocks());

describe('the generator', () => {
  it('switches every key of the product on, and off', async () => {
    const census = new KeyCensus();
    for (let seed = 1; seed <= 40; seed++) census.add((await generate(seed)).world.definition);
    expect(census.neverOn, 'give these to a feature in test/sim/soak/features.ts').toEqual([]);
    expect(census.neverOff, 'these are in every world').toEqual([]);
  });

  it('is caught out by a key that it does not use, or never leaves out', () => {
    const census = new KeyCensus();
    census.add({ kinds: { ball: { shape: sphere(1), body: { mass: 1, drag: 1 } } }, objects: {}, limits: {} });
    expect(census.neverOn).toEqual(expect.arrayContaining(['kinds.*.zone', 'kinds.*.body.magnus', 'limits.poseHz']));
    expect(census.neverOff.sort()).toEqual(['kinds.*.body', 'kinds.*.body.drag', 'limits']);
  });
});

describe('a generated world', () => {
  const runs: [TrialName, number[], string[]][] = [
    [
      'faults',
      [12, 30, 32, 2, 6, 4, 7],
      [
        ...[
          'stall',
          'cut',
          'crash',
          'eviction',
          'clockJump',
          'serverStall',
          'lateDeploy',
          'narrowLink',
          'networkChange',
        ],
        ...[
          'redial',
          'relayCrash',
          'relayEviction',
          'spectator checked',
          'status read',
          'replay compared',
          'shot head',
          'hit swung',
          'riding',
          'climbed',
          'sat',
        ],
        ...['grab', 'offer', 'release', 'interact', 'use', 'lock', 'ask', 'task'].map((request) => `${request} ok`),
        ...[
          'grab Claimed',
          'grab Disconnected',
          'attempt TimedOut',
          'attempt Interrupted',
          'attempt late',
          'private value',
        ],
      ],
    ],
    ['handling', [1, 2], ['grab ok', 'shot', 'throw', 'smuggle']],
    [
      'transfers',
      [1, 9, 2, 3, 4],
      [
        'transfer ok',
        'transfer RoomFull',
        'transfer UnknownKind',
        'followed',
        'down for an hour',
        'reply lost',
        'deploy',
      ],
    ],
    ['farAway', [2], ['flight compared', 'carried thing compared', 'entry compared']],
    ['restart', [1, 3, 4], ['journey with crash', 'journey with eviction', 'journey with reload', 'exit compared']],
    [
      'latency',
      [3, 9, 6, 7, 1, 8, 10],
      [
        'swingAtThing hit',
        'save hit',
        'save goal',
        'catch caught',
        'catch missed',
        'shotAtThing hit',
        'swingAtPlayer hit',
        'strike struck',
        'tag touched',
        'block blocked',
      ],
    ],
  ];

  it.each(runs)(
    'passes the trial of %s, which does all that it is meant to',
    async (trial, pinned, wanted) => {
      const unseen = new Set(wanted);
      // What a seed does changes whenever the bots do, so it takes as many more as it needs.
      for (const seed of seedsFor(trial, pinned, 30)) {
        if (unseen.size === 0) break;
        const outcome = await plain(trial, seed);
        expect(report(outcome)).toBeNull();
        const news = Object.keys(outcome.counts).filter((name) => unseen.delete(name));
        if (news.length > 0 && !pinned.includes(seed)) console.info(`To save time, pin seed ${seed} for ${news}`);
      }
      expect([...unseen]).toEqual([]);
    },
    180_000,
  );

  it('is played the same way every time', async () => {
    const traces: string[][] = [[], []];
    for (const lines of traces)
      await soak(5, { trials: ['faults', 'handling'], length: 0.3, trace: (line) => lines.push(line) });
    expect(traces[0]?.length).toBeGreaterThan(80);
    expect(traces[1]).toEqual(traces[0]);
  });
});

describe('the checkers of play under faults', () => {
  const { end } = Ledger.prototype;
  const { event, object } = Changes.prototype;
  const { notify } = RuleRunner.prototype;
  const { snapshot } = Mirror.prototype;
  const { take } = Spectator.prototype;

  itCatches('faults', [
    [
      'avatars',
      'feet do not go with what carries them',
      /a foot of \S+ slid/,
      () => vi.spyOn(Leg.prototype, 'carry').mockReturnValue(),
      12,
    ],
    ['sealed', 'the room does not look for the ground', /roofless pen/, limited({ groundChecks: false }), 30],
    [
      'no error',
      'the status has a figure that is no number',
      /the status has roundTripMs/,
      () =>
        vi.spyOn(Connection.prototype, 'takeEcho').mockImplementation(function (this: Connection) {
          this.roundTripMs = Number.NaN;
          return false;
        }),
      12,
    ],
    [
      'joints hold',
      'the engine is given no joints',
      /from true/,
      () => vi.spyOn(Assemblies.prototype, 'tie').mockReturnValue(),
      12,
    ],
    [
      'settings',
      'no surface resists rolling',
      /marble rolled/,
      () => vi.spyOn(Rolling.prototype, 'resist').mockReturnValue(),
      12,
    ],
    [
      'settings',
      'everything collides',
      /ghost rests/,
      () => vi.spyOn(Groups.prototype, 'of').mockReturnValue(2 ** 32 - 1),
      12,
    ],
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
      12,
    ],
    [
      'one owner',
      'clients are not told of releases',
      /take \S+ while/,
      () =>
        vi.spyOn(Changes.prototype, 'event').mockImplementation(function (this: Changes, record) {
          return record.type === 'released' ? () => {} : event.call(this, record);
        }),
      32,
    ],
    [
      'settles once',
      'an offline request is never settled',
      /has no answer/,
      () => vi.spyOn(Prediction.prototype, 'refuse').mockImplementation(() => new Promise(() => {})),
      12,
    ],
    [
      'settles once',
      'a request takes effect twice',
      /presses confirmed/,
      () =>
        vi.spyOn(RuleRunner.prototype, 'notify').mockImplementation(function (this: RuleRunner, name, told) {
          for (let times = name === 'onInteract' ? 2 : 1; times > 0; times--) notify.call(this, name, told);
        }),
      30,
    ],
    [
      'settles once',
      'the rules hear twice that a task is done',
      /was done 2 times/,
      () =>
        vi.spyOn(RuleRunner.prototype, 'notify').mockImplementation(function (this: RuleRunner, name, told) {
          for (let times = name === 'onTaskDone' ? 2 : 1; times > 0; times--) notify.call(this, name, told);
        }),
      12,
    ],
    [
      'settles once',
      'the rules hear twice that a walk has ended',
      /began \d+ walks/,
      () =>
        vi.spyOn(RuleRunner.prototype, 'notify').mockImplementation(function (this: RuleRunner, name, told) {
          for (let times = name === 'onArrive' ? 2 : 1; times > 0; times--) notify.call(this, name, told);
        }),
      4,
    ],
    ['nothing lost', 'tasks are not stored', /tasks are stored/, unstored('task:'), 12],
    [
      'nothing leaked',
      "an object's private data goes to everyone",
      /was sent ~~/,
      () => vi.spyOn(OBJECT_FIELDS.byKey.private, 'audience').mockReturnValue(true),
      12,
    ],
    [
      'nothing leaked',
      'private data goes to spectators',
      /a spectator was sent ~~/,
      () =>
        vi
          .spyOn(PLAYER_FIELDS.byKey.private, 'audience')
          .mockImplementation(({ number }, viewer) => (viewer ?? number) === number),
      2,
    ],
    [
      'clients agree',
      "a relay leaves the room's data out of its snapshots",
      /for a spectator, data is/,
      () =>
        vi.spyOn(Mirror.prototype, 'snapshot').mockImplementation(function (this: Mirror, timeMs) {
          return [...snapshot.call(this, timeMs)].filter(({ type }) => type !== 'room');
        }),
      30,
    ],
    [
      'nothing lost',
      "the room's data is not stored",
      /a client saw minted/,
      () => vi.spyOn(Saver.prototype, 'roomData').mockImplementation(() => {}),
      30,
    ],
    [
      'clients agree',
      'a page that reconnects does not say that it is in passthrough',
      /out of passthrough/,
      () => vi.spyOn(Presence.prototype, 'onConnect').mockImplementation(() => {}),
      1,
    ],
    [
      'clients agree',
      "an object's last pose is not sent",
      /is off by/,
      () =>
        vi.spyOn(Changes.prototype, 'object').mockImplementation(function (this: Changes, changed, field) {
          if (field !== 'rest' || changed.claim) object.call(this, changed, field);
        }),
      20,
    ],
    [
      'clients agree',
      'a replay leaves out changes to the data',
      /into a replay, data is/,
      () =>
        vi.spyOn(Spectator.prototype, 'take').mockImplementation(function (this: Spectator, frame) {
          take.call(this, frame);
          if (frame.timeMs < 9000) this.client.data = this.client.world.data;
        }),
      7,
    ],
    [
      'nothing leaked',
      'private data goes into a recording',
      /a recording was sent ~~/,
      () =>
        vi
          .spyOn(PLAYER_FIELDS.byKey.private, 'audience')
          .mockImplementation(({ number }, viewer) => (viewer ?? number) === number),
      7,
    ],
    ['asleep', 'bodies never come to rest', /still busy/, frozen, 12],
  ]);
});

describe('the checkers of rough handling', () => {
  const noWalls = limited({ wallChecks: false });
  const bounds =
    (half: number, height = half): Tamper =>
    (world) => ({ ...world, bounds: { min: [-half, -height, -half], max: [half, height, half] } });
  /** What a bot abandons then stays there, and does not fall until some other rule sends it back. */
  const floating = (world: WorldDefinition): WorldDefinition => {
    const things = Object.entries(world.kinds).filter(([name]) => name.startsWith('thing'));
    const kinds = things.map(([name, { shape, use }]) => [name, { shape, use, grab: {} }]);
    return { ...world, kinds: { ...world.kinds, ...Object.fromEntries(kinds) } };
  };
  const unbounded = (): Tamper => (world) => floating(bounds(1000)(world));
  const cellar = (): Tamper => (world) => ({
    ...world,
    kinds: { ...floating(world).kinds, cellar: { shape: box(32, 0.2, 32) } },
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

  itCatches('handling', [
    ['no error', 'a part of the room throws', /planted/, throwing, 1],
    ['asleep', 'bodies are never stepped', /is awake/, frozen, 1],
    ['no passing', 'the floor stops nothing', /other side of part 0 of floor/, () => without('floor'), 1],
    ['no passing', 'held things push nothing', /went untouched through part \d of thing/, frozen, 14],
    ['in the level', 'the bounds are ignored', /ended outside the bounds/, unbounded, 1],
    ['in the level', 'the level is taken to go on below', /ended under the level/, cellar, 5],
    ['in the level', 'things are sent back for no reason', /went back to its start/, () => bounds(10, 2.5), 1],
    ['in the level', 'a gate closes over things', /ended buried in gate/, () => without('gate'), 11],
    ['sealed', 'walls do not stop eyes', /the head of \S+ got into/, noWalls, 1],
    ['sealed', 'walls do not stop hands', /the right of \S+ got into/, noWalls, 1],
    ['sealed', 'walls do not stop reach', /took \S+ through a wall/, noWalls, 1],
    ['sealed', 'walls do not stop things', /got (into|out of) vault/, () => without('vault'), 1],
    ['sealed', 'a drawer leaves its contents behind', /got out of locker/, () => without('locker'), 1],
  ]);
});

describe('the checkers of transfers', () => {
  const { set } = Traces.prototype;
  const forgetting = (lost: string) => () =>
    vi.spyOn(Traces.prototype, 'set').mockImplementation(function (this: Traces, sort, name, trace) {
      if (sort !== lost) set.call(this, sort, name, trace);
    });

  itCatches('transfers', [
    ['exactly once', 'a room keeps no receipts', / is in .* and /, forgetting('receipt'), 2],
    ['exactly once', 'a reset gives the same uid again', / is in .* and /, forgetting('departures'), 5],
    ['exactly once', 'a parcel is not stored', /is nowhere/, unstored('transfer:'), 1],
    ['no harm', 'a room forgets where it sent a player', /turned away/, forgetting('token'), 1],
  ]);
});

describe('the comparisons of two runs', () => {
  const { traits } = zonesDefinition;
  /** The ids of what is far away begin with `zz`. */
  function farZoneStopsPhysics(): void {
    vi.spyOn(zonesDefinition, 'traits').mockImplementation((kind, createCollider) => {
      if (kind.zone && kind.name.startsWith('zz')) frozen();
      return traits?.(kind, createCollider);
    });
  }

  itCatches('farAway', [['far away', 'a zone far away stops the physics', /flew to/, farZoneStopsPhysics, 2]]);
  itCatches('restart', [
    ['restart', 'timers are not stored', /"timer \S+" fired 0 times, not 1/, unstored('timer:'), 3],
    ['restart', 'what is worn is not stored', /badge \S+ is carried by undefined/, unstored('object:["badge"'), 1],
  ]);
  itCatches('latency', [
    ['latency', 'the room never looks back', /"missed" at 150 ms/, limited({ maxRewindMs: 0 }), 3],
  ]);
});
