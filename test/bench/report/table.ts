import { type Figure, isMet } from './figures.ts';

export function amount(value: number | undefined, unit = ''): string {
  if (value === undefined || Number.isNaN(value)) return '';
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return `${value.toLocaleString('en', digits)}${unit.startsWith('%') ? '' : ' '}${unit}`.trim();
}

function targetText({ target }: Figure): string {
  const [[bound, limit] = []] = Object.entries(target ?? {});
  const words = { ratio: 'ratio at most', most: limit === 0 ? '' : 'at most', under: 'under', least: 'at least' };
  return bound ? `${words[bound]} ${amount(limit)}`.trim() : '';
}

function rangeText({ range }: Figure): string {
  return range ? ` (${range[0].toFixed(2)} to ${range[1].toFixed(2)})` : '';
}

function ratioText(figure: Figure): string {
  return (figure.value / figure.peer).toFixed(3) + rangeText(figure);
}

/** For the manual: the figures, and the peer's if there are any. */
export function plainTableOf(figures: readonly Figure[]): string {
  const rows = [
    ['Figure', 'Handhold', 'Colyseus', 'Ratio'],
    ...figures.map((figure) => [
      figure.name,
      amount(figure.value, figure.unit),
      amount(figure.peer, figure.unit),
      figure.peer ? ratioText(figure) : '',
    ]),
  ];
  return markdownOf(figures.some(({ peer }) => peer) ? rows : rows.map((row) => row.slice(0, 2)));
}

export function tableOf(figures: readonly Figure[]): string {
  const rows = [
    ['Figure', 'Handhold', 'Colyseus', 'Ratio', 'Target', 'Met', 'From'],
    ...figures.map((figure) => [
      figure.name,
      amount(figure.value, figure.unit) + (figure.peer ? '' : rangeText(figure)),
      amount(figure.peer, figure.unit),
      figure.target && figure.peer ? ratioText(figure) : '',
      targetText(figure),
      { true: 'yes', false: 'NO' }[String(isMet(figure))] ?? '',
      figure.source,
    ]),
  ];
  // A table with nothing to compare has no use for those two columns.
  if (figures.every(({ peer }) => peer === undefined)) for (const row of rows) row.splice(2, 2);
  return markdownOf(rows);
}

/** Padded so that it also reads well in a terminal. */
function markdownOf(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  rows.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return rows.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`).join('\n');
}
