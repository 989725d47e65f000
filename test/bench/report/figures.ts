import { PLAYERS, TICK_HZ } from '../rooms/layout.ts';

/** Cloudflare's prices in dollars, as in docs/deploying.md. */
export const PRICES = { request: 0.15e-6, messagesPerRequest: 20, awakeHour: (12.5e-6 * 128 * 3600) / 1000, row: 1e-6 };

export interface Figure {
  readonly name: string;
  readonly unit: string;
  readonly value: number;
  readonly peer?: number;
  /** The least and the greatest of the runs: of the ratio if there is a peer, and otherwise of the value. */
  readonly range?: readonly [number, number];
  /** `ratio` is of the peer's figure. */
  readonly target?: {
    readonly ratio?: number;
    readonly most?: number;
    readonly under?: number;
    readonly least?: number;
  };
  readonly source: 'workerd' | 'simulator' | 'core' | 'esbuild' | 'worked out';
}

/** Undefined where there is no target, or no peer to compare with. */
export function isMet({ value, peer, target }: Figure): boolean | undefined {
  if (!target || (target.ratio !== undefined && peer === undefined)) return undefined;
  const { ratio, most = Infinity, under = Infinity, least = -Infinity } = target;
  return value <= (ratio === undefined ? most : ratio * peer) && value < under && value >= least;
}

/** The figures of whichever sections were run. */
export function figuresOf(results): Figure[] {
  const figures: Figure[] = [];
  let source: Figure['source'];
  function add(name: string, unit: string, value: number | undefined, target?: Figure['target'], peer?: number) {
    // JSON has null for NaN, and a figure that could not be measured must not pass for 0.
    if (value !== undefined) figures.push({ name, unit, value: value ?? Number.NaN, peer, target, source });
  }
  const { handhold, peer, snapshot, bundle, thrown, update, idle, rows, scale, crowd, stepping, rooms } = results;
  const both = (name: string, unit: string, read: (side) => number, target?: Figure['target']) =>
    (handhold || peer) &&
    add(name, unit, handhold ? read(handhold) : Number.NaN, handhold && target, peer && read(peer));
  const { bare, bodies } = results;
  /** Gives the latest figure the range of Handhold's CPU over another side's, turn by turn. */
  function noteCpuRange(other) {
    if (!(handhold?.runs?.length > 1 && other)) return;
    const ratios = handhold.runs.map((run, i) => run.cpuPercent / other.runs[i].cpuPercent);
    figures.push({ ...figures.pop(), range: [Math.min(...ratios), Math.max(...ratios)] });
  }
  const inThousands = (value?: number, power = 1) => value && value / 1000 ** power;

  source = 'workerd';
  both('Down, each client', 'B/s', (side) => side.bytesDown, { ratio: 0.25 });
  both('Down, for each remote player and tick', 'B', (side) => side.bytesDown / (PLAYERS - 1) / side.tickHz);
  both('Up, each client', 'B/s', (side) => side.bytesUp, { ratio: 0.4 });
  both('Pose to observer, median', 'ms', (side) => side.medianMs, { ratio: 0.75 });
  both('Pose to observer, p99', 'ms', (side) => side.p99Ms, { ratio: 1 });
  both('Server CPU', '% of a core', (side) => side.cpuPercent, { ratio: 1 });
  noteCpuRange(peer);
  add('Server CPU of a bare Durable Object', '% of a core', bare?.cpuPercent);
  add('Server CPU, against that', 'times', handhold && bare && handhold.cpuPercent / bare.cpuPercent, { most: 1.5 });
  noteCpuRange(bare);
  add('Snapshot, all objects moved', 'B', snapshot?.handhold.moved, { ratio: 0.75 }, snapshot?.peer.moved);
  add('Snapshot, none moved', 'B', snapshot?.handhold.untouched, { under: 200 }, snapshot?.peer.untouched);
  both('Ticks received', 'Hz', (side) => side.tickHz);
  both('New poses received of each player', 'Hz', (side) => side.poseHz);
  both('Largest position error', 'mm', (side) => side.worstMm);
  both('Largest rotation error', 'degrees', (side) => side.worstDeg);
  both('Frames that the bots dropped', '%', (side) => side.droppedFramePercent);
  both('Warm-up', 's', (side) => side.warmedSeconds);

  source = 'esbuild';
  add('Client size, gzipped', 'kB', inThousands(bundle?.sdk), { most: 57 }, inThousands(bundle?.peer));
  add('Client size in one file, gzipped', 'kB', inThousands(bundle?.oneFile));

  source = 'simulator';
  const { loopback, wifi, fast } = results.drawing ?? {};
  add('Hand to drawn hand', 'ms', loopback?.delayMs, { most: 42 });
  add('Hand to drawn hand, over Wi-Fi', 'ms', wifi?.delayMs);
  add('Fast play, hand to drawn hand', 'ms', fast?.delayMs);
  for (const [name, hand] of Object.entries({ 'A drawn hand': loopback, 'A hand in fast play': fast })) {
    add(`${name}, frames in which it moves`, '', hand?.movingFrames);
    add(`${name}, frames in which it sticks`, '', hand?.stuckFrames, { most: 0 });
    add(`${name}, frames in which it goes the wrong way`, '', hand?.backwardFrames);
    add(`${name}, mean position error`, 'mm', hand?.meanOffMm);
    add(`${name}, mean rotation error`, 'degrees', hand?.meanOffDeg);
  }
  add('A thrown object, each tick', 'B', thrown?.bytesPerTick, { most: 6 });
  add('A 10 s stroke, beyond the poses', 'B', results.stroke?.bytes, { most: 4000 });
  add('update(), 32 players and 100 moving objects', '% of a frame', update?.framePercent, { under: 2 });
  add('Allocated by update()', 'B', update?.bytesPerFrame, { most: 0 });
  add('Allocated by an update() that sends', 'B', update?.bytesPerSendingFrame);
  add('Solving 32 walking bodies', '% of a frame', results.avatars?.solvePercent, { under: 10 });
  add("That, and posing their models' bones", '% of a frame', results.avatars?.posePercent);
  add('Allocated by solving them', 'B', results.avatars?.bytesPerFrame);
  add('Idle room, handler calls in 10 minutes', '', idle?.calls, { most: 0 });
  add('Idle room, rows written in 10 minutes', '', idle?.rows, { most: 0 });

  source = 'core';
  add('Busy room, rows written an hour', '', rows?.perHour, { under: 3000 });
  add('A tick with 300 objects', 'ms', scale?.fewMs);
  add('A tick with 3,000, against that', 'times', scale && scale.manyMs / scale.fewMs, { most: 1.2 });
  add('Waking with 300 objects', 'ms', scale?.fewWakeMs);
  add('Waking with 3,000 objects', 'ms', scale?.manyWakeMs);
  const { heap, overhead, air } = bodies ?? {};
  add('1,000 bodies falling in a heap, a tick', 'ms', heap?.tickMs);
  add('That tick, against its Rapier steps', 'times', heap && heap.tickMs / heap.stepsMs, { most: 1.3 });
  add('That heap, down each client', 'kB/s', inThousands(heap?.meanBytes), { most: 40 });
  add('That heap, in the second that places it', 'kB/s', inThousands(heap?.peakBytes), { most: 40 });
  add('That heap, falling on the player', 'kB/s', inThousands(overhead?.meanBytes));
  add('1,000 bodies in the air, a tick', 'ms', air?.tickMs);
  add('That tick in the air, against its Rapier steps', 'times', air && air.tickMs / air.stepsMs);
  add('1,000 bodies in the air, down each client', 'kB/s', inThousands(air?.meanBytes), { most: 40 });

  source = 'core';
  const { recording } = results;
  add("Recording 16 busy players, added to the core's CPU time", '%', recording?.addedPercent, { under: 5 });
  add('An hour of that recording', 'MB', inThousands(recording?.bytesPerHour, 2), { under: 20 });
  add('An hour of that recording, writes to the bucket', '', recording?.writesPerHour);

  source = 'workerd';
  const { waking } = results;
  add('Waking with no departed accounts', 'ms', waking?.noneMs);
  add('Waking with 100,000, against that', 'times', waking && waking.manyMs / waking.noneMs, { most: 1.5 });
  add('100 players, ticks received', 'Hz', crowd?.tickHz, { least: TICK_HZ - 0.5 });
  add('100 players, messages to the room', 'a second', crowd?.messagesIn, { under: 1000 });
  add('100 players, down each', 'kB/s', inThousands(crowd?.bytesDown), { under: 20 });
  add('100 players, peak heap and WebAssembly', 'MB', inThousands(crowd?.peakBytes, 2), { under: 64 });
  add('100 players, new poses received of each', 'Hz', crowd?.poseHz);
  add('100 players, server CPU', '% of a core', crowd?.cpuPercent);
  source = 'simulator';
  add('100 players, frames in which a moving hand sticks', '%', stepping?.stuckPercent, { under: 1 });
  source = 'workerd';
  add('20 rooms of 8, rooms with cross-talk', '', rooms?.crossed, { most: 0 });
  add('20 rooms of 8, ticks received in the slowest', 'Hz', rooms?.slowestHz);
  add('20 rooms of 8, frames that the bots dropped', '%', rooms?.droppedFramePercent);
  add('20 rooms of 8, heap and WebAssembly', 'MB', inThousands(rooms?.firstBytes, 2));
  add('A second 20, against that', 'times', rooms && rooms.secondBytes / rooms.firstBytes, { most: 1.05 });
  add('10 rooms on 200,000 triangles, heap and WebAssembly', 'MB', inThousands(results.level?.bytes, 2), {
    under: 100,
  });
  const { transfer } = results;
  add('A transfer, from the rule to the first pose there, median', 'ms', transfer?.medianMs);
  add('A transfer, from the rule to the first pose there, slowest', 'ms', transfer?.worstMs);
  add('A player and a ball transferred, rows written in both rooms', '', transfer?.rows);
  add('A player and a ball transferred, alarms written', '', transfer?.alarms);
  const { few, many, bytes } = results.walking ?? {};
  add('A tick with 30 walking NPCs', 'ms', few?.ourMs, { under: 1 });
  add("A tick of navcat's crowd of 30", 'ms', few?.navcatMs);
  add('A tick with 100 walking NPCs', 'ms', many?.ourMs, { under: 3 });
  add("A tick of navcat's crowd of 100", 'ms', many?.navcatMs);
  add('10 rooms with 10 walking NPCs each, heap and WebAssembly', 'MB', inThousands(bytes, 2), { under: 100 });

  source = 'worked out';
  if (handhold && rows) {
    const costs = {
      messages: ((3600 * handhold.messagesIn) / PRICES.messagesPerRequest) * PRICES.request,
      'time awake': rows.awakeShare * PRICES.awakeHour,
      rows: rows.perHour * PRICES.row,
    };
    add('Messages to a room of 32', 'a second', handhold.messagesIn);
    add('An hour of that room', 'dollars', costs.messages + costs['time awake'] + costs.rows);
    for (const [part, dollars] of Object.entries(costs)) add(`Of which ${part}`, 'dollars', dollars);
  }
  return figures;
}
