import type { Figure } from './figures.ts';
import { amount } from './table.ts';

const WIDTH = 760;
const [LEFT, LONGEST, TOP, ROW, BAR] = [230, 390, 58, 48, 16];
const COLOURS = { Handhold: '#0b72c4', Colyseus: '#9aa3ad' };

const text = (x: number, y: number, words: string, more = '') => `<text x="${x}" y="${y}"${more}>${words}</text>`;
const rect = (x: number, y: number, width: number, fill: string) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${BAR}" rx="2" fill="${fill}"/>`;

/** A pair of bars for each figure that has a peer. Each pair has its own scale, from 0. */
export function chartOf(figures: readonly Figure[]): string {
  const compared = figures.filter(({ peer }) => peer);
  const height = TOP + ROW * compared.length + 6;
  const pairs = compared.flatMap(({ name, unit, value, peer }, row) => {
    const y = TOP + ROW * row;
    const bars = Object.values(COLOURS).flatMap((fill, i) => {
      const own = [value, peer][i];
      const width = Math.max(1, Math.round((LONGEST * own) / Math.max(value, peer)));
      const top = y + i * (BAR + 2);
      return [rect(LEFT, top, width, fill), text(LEFT + width + 6, top + 13, amount(own, unit))];
    });
    return [text(LEFT - 12, y + BAR + 5, name, ' text-anchor="end"'), ...bars];
  });
  const legend = Object.entries(COLOURS).flatMap(([name, fill], i) => [
    rect(540 + 105 * i, 18, BAR, fill),
    text(562 + 105 * i, 31, name),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">`,
    '<title>Handhold and Colyseus, side by side</title>',
    `<rect width="${WIDTH}" height="${height}" rx="6" fill="#fff"/>`,
    text(20, 31, '32 players and 300 objects. Shorter is better.', ' font-size="15" font-weight="600"'),
    ...legend,
    ...pairs,
    '</svg>\n',
  ].join('\n');
}
