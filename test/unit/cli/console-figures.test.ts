import { expect, test } from 'vitest';
import { Trends } from '../../../tools/cli/console/page/trends.ts';
import { ACTIVITY_LASTS_MS, ActivityMeter } from '../../../worker/cloudflare/activity.ts';
import { dollarsPerHour, PRICES } from '../../../worker/cloudflare/prices.ts';
import { read } from '../../package/project.ts';

const HOUR_MS = 3_600_000;
const NONE = { messages: 0, requests: 0, rows: 0, awakeMs: 0 };

test("costs go by the manual's prices, and agree with its example", () => {
  const page = read('docs/deploying.md');
  const listed = [...page.matchAll(/\| \$([\d.]+) a million/g)].map(([, price]) => Number(price));
  expect(listed).toEqual([PRICES.requests, PRICES.gigabyteSeconds, PRICES.rows]);
  const hourOf = (usage) => dollarsPerHour({ atMs: 0, usage: NONE }, { atMs: HOUR_MS, usage: { ...NONE, ...usage } });
  expect(page).toContain(`each: $${hourOf({ messages: 16 * 30 * 3600 }).toFixed(3)} |`);
  expect(page).toContain(`| $${hourOf({ awakeMs: HOUR_MS }).toFixed(4)} |`);
});

/** What a room would report in an hour. `second` says what it does in each, or gives null if it runs no code. */
function reportsOf(second: (seconds: number) => { ticking: boolean; messages?: number; rows?: number } | null) {
  const usage = { ...NONE };
  const meter = new ActivityMeter(() => ({ ...usage }));
  const reports = [];
  for (let seconds = 0; seconds < 3600; seconds++) {
    const now = second(seconds);
    if (!now) continue;
    const before = meter.activity;
    usage.messages += now.messages ?? 0;
    usage.rows += now.rows ?? 0;
    usage.awakeMs += now.ticking ? 1000 : 0;
    meter.update(now.ticking, 1000 * seconds);
    if (meter.activity !== before) reports.push({ seconds, ...meter.activity });
  }
  return reports;
}

test('a busy room reports its waking, a new rate and its sleep, and between them only renews', () => {
  const reports = reportsOf((at) => (at > 3000 ? null : { ticking: at < 3000, messages: at < 1000 ? 480 : 60 }));
  expect(reports[0]).toEqual({ seconds: 2, awake: true, rate: expect.closeTo(0.0187, 4) });
  expect(reports.findLast(({ seconds }) => seconds < 1070).rate).toBeCloseTo(0.0074, 4);
  expect(reports.at(-1)).toEqual({ seconds: 3000 });
  expect(reports.length).toBeLessThanOrEqual(14);
  for (const [i, { seconds }] of reports.slice(1).entries())
    expect(1000 * (seconds - reports[i].seconds)).toBeLessThan(ACTIVITY_LASTS_MS);
});

test('a room that keeps waking reports at most four times a minute, and its last word is that it sleeps', () => {
  const reports = reportsOf((at) => (at > 3503 ? null : { ticking: at % 4 < 3, messages: 30 }));
  expect(reports.length).toBeLessThanOrEqual(240);
  expect(reports.at(-1).awake).toBeUndefined();
});

test('a room that only runs a timer reports what that costs', () => {
  const reports = reportsOf((at) => (at % 2 ? null : { ticking: false, rows: 2 }));
  expect(reports[0]).toEqual({ seconds: 30, rate: expect.closeTo(0.0036, 4) });
});

function trendsOf(...polls: object[][]) {
  const trends = new Trends();
  for (const [i, links] of polls.entries()) {
    const players = links.map((link, id) => ({
      ...{ id, refusals: {}, limits: { rows: 0 } },
      link: { roundTripMs: 40, bytesUp: 0, bytesDown: 0, silentMs: 0, thinned: false, ...link },
    }));
    trends.add({ atMs: 1000 * i, usage: NONE, players } as never);
  }
  return trends.players;
}

const troubledAmong = (...polls: object[][]) =>
  trendsOf(...polls).flatMap(({ player, trouble }) => (trouble ? player.id : []));

test('a link stands out if it stays much slower than the others, is too narrow or has gone silent', () => {
  const [slow, far] = [{ roundTripMs: 500 }, { roundTripMs: 300 }];
  expect(troubledAmong([{}, slow, {}], [{}, slow, {}])).toEqual([1]);
  expect(troubledAmong([{}, {}], [{}, {}], [{}, slow])).toEqual([]);
  expect(troubledAmong([far, far, slow])).toEqual([]);
  expect(troubledAmong([{ thinned: true }, { silentMs: 9000 }, { roundTripMs: null }])).toEqual([0, 1]);
});

test('a bad link has a reason, and the one figure that shows it', () => {
  const trends = trendsOf([{ thinned: true }, { silentMs: 9000 }, { roundTripMs: 500 }]);
  expect(trends.map(({ trouble }) => trouble)).toEqual([
    { reason: 'sent fewer poses', figure: 'downPerSecond' },
    { reason: 'silent for 9 s', figure: 'upPerSecond' },
    { reason: 'slow round trip', figure: 'roundTripMs' },
  ]);
});
