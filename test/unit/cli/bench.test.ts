import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chartOf } from '../../bench/report/chart.ts';
import { figuresOf, isMet } from '../../bench/report/figures.ts';
import { fillPage } from '../../bench/report/page.ts';
import { tableOf } from '../../bench/report/table.ts';
import { warmUp } from '../../bench/rooms/warm-up.ts';
import { faultsOf, summarise } from '../../bench/sections/duel.ts';

const sound = { tickHz: 30, poseHz: 29, worstMm: 0.8, worstDeg: 0.2, mismatched: 0, droppedFramePercent: 1 };

test.each([
  [{ tickHz: 28 }, 'ticked at 28.0 Hz'],
  [{ worstMm: 1.1 }, 'position was off'],
  [{ worstDeg: Number.NaN }, 'rotation was off'],
  [{ mismatched: 1 }, 'lost or gained a hand'],
  [{ poseHz: 0 }, 'poses a second'],
  [{ droppedFramePercent: 30 }, 'too busy'],
])('a benchmark run with %j fails', (change, fault) => {
  expect(faultsOf(sound)).toEqual([]);
  expect(faultsOf({ ...sound, ...change })).toEqual([expect.stringContaining(fault)]);
});

test('figures are judged against the peer, and an hour is priced from what was counted', () => {
  const figures = figuresOf({
    handhold: { bytesDown: 9000, bytesUp: 500, medianMs: null, messagesIn: 1000 },
    peer: { bytesDown: 40_000, bytesUp: 1000, medianMs: 20 },
    rows: { perHour: 1000, awakeShare: 0.5 },
  });
  const named = (start: string) => figures.find(({ name }) => name.startsWith(start));
  expect(['Down, each', 'Up, each', 'Pose to observer, median'].map(named).map(isMet)).toEqual([true, false, false]);
  expect(named('An hour').value).toBeCloseTo(0.027 + 0.00288 + 0.001, 6);
  expect(chartOf([named('Up, each')])).toMatch(/width="195".*500 B\/s.*width="390".*1,000 B\/s/s);
});

test('the CPU ratios come with their range over the runs, each against the other side of its own turn', () => {
  const side = (...percents) => summarise(percents.map((cpuPercent) => ({ cpuPercent })));
  const table = tableOf(figuresOf({ handhold: side(9, 12, 10), peer: side(10, 10, 20), bare: side(6, 10, 8) }));
  expect(table).toMatch(/Server CPU +\| 10% of a core +\| 10% of a core +\| 1.000 \(0.50 to 1.20\)/);
  expect(table).toMatch(/Server CPU, against that +\| 1.25 times \(1.20 to 1.50\)/);
});

test.each([
  ['is steady from the start', () => 0.1, 12],
  ['is compiled after 11 s', (second) => (second < 11 ? 0.15 : 0.1), 24],
  ['never stops getting quicker', (second) => 0.95 ** second, 30],
])('a server that %s is warmed for as long as it needs, up to the limit', async (_, shareAt, expected) => {
  let [second, used] = [0, 0];
  function wait(ms: number) {
    for (let left = ms; left > 0; left -= 1000) used += shareAt(second++);
  }
  expect([await warmUp(() => used, undefined, wait), second]).toEqual([expected, expected]);
});

test('a report fills the tables that it has the sections for, with no targets, and a failed one fills none', () => {
  const before = readFileSync(new URL('../../../docs/performance.md', import.meta.url), 'utf8');
  const side = { bytesDown: 1111, bytesUp: 1, medianMs: 1, p99Ms: 1, cpuPercent: 1, messagesIn: 2222 };
  const results = {
    handhold: side,
    peer: { ...side, bytesDown: 4444 },
    bare: side,
    snapshot: { handhold: { moved: 1 }, peer: { moved: 2 } },
    bundle: { sdk: 1, peer: 2 },
    rows: { perHour: 1, awakeShare: 1 },
  };
  const { page, chart } = fillPage(before, { results });
  expect(page).toMatch(/Down, each client +\| 1,111 B\/s +\| 4,444 B\/s +\| 0.250 \|\n/);
  expect(page).toMatch(/Messages to a room of 32 +\| 2,222 a second +\|\n/);
  expect(page.split('<!-- scale -->')[1]).toBe(before.split('<!-- scale -->')[1]);
  expect(chart).toContain('4,444 B/s');
  expect(() => fillPage(before, { results, faults: ['too busy'] })).toThrow('too busy');
  expect(() => fillPage(before, { results: { bare: side } })).toThrow('--only page');
});
