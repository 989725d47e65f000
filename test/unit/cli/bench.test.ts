import { expect, test } from 'vitest';
import { chartOf } from '../../bench/report/chart.ts';
import { figuresOf, isMet } from '../../bench/report/figures.ts';
import { tableOf } from '../../bench/report/table.ts';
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
