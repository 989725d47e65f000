import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../tools/cli/arguments.ts';
import { audienceText } from './audience.ts';
import { chartOf } from './chart.ts';
import { figuresOf } from './figures.ts';
import { summaryOf, tableOf } from './table.ts';

const DOCS = join(import.meta.dirname, '../../../docs');
/** The comparisons that the page leads with. */
const LEADING = [
  'Down, each client',
  'Up, each client',
  'Pose to observer, median',
  'Server CPU',
  'Snapshot, all objects moved',
  'Client size, gzipped',
];

export function conditionsOf({ machine, motion, seconds, runs, date }, hasSides = true): string {
  const sides = hasSides ? `, and the sides give the median of ${runs}` : '';
  return `Measured on ${date}, with ${motion}, on ${machine}. Each measurement lasts ${seconds} s${sides}.`;
}

/** Puts a report's figures and chart into docs/performance.md. The audience has a table of its own, and may come alone. */
export function writeDocs(report, sections: readonly string[]) {
  const { audience } = report.results ?? {};
  const others = sections.filter((name) => name !== 'audience');
  const missing = others.filter((name) => !report.results?.[name]);
  const audienceAlone = audience && missing.length === others.length;
  if (missing.length > 0 && !audienceAlone)
    throw new InputError(`the report has no ${missing.join(', ')}. Make it without --only.`);
  if (report.faults.length > 0) throw new InputError(`the report is of a run that failed: ${report.faults[0]}.`);
  let page = readFileSync(join(DOCS, 'performance.md'), 'utf8');
  if (audience) page = fill(page, 'audience figures', [conditionsOf(report, false), audienceText(audience)]);
  if (!audienceAlone) {
    const figures = figuresOf(report.results);
    const leading = figures.filter(({ name }) => LEADING.includes(name));
    page = fill(page, 'summary', [
      summaryOf(leading),
      '![Handhold and Colyseus, side by side](performance.svg)',
      conditionsOf(report),
    ]);
    page = fill(page, 'figures', [tableOf(figures.filter((figure) => !leading.includes(figure)))]);
    writeFileSync(join(DOCS, 'performance.svg'), chartOf(leading));
  }
  writeFileSync(join(DOCS, 'performance.md'), page);
}

function fill(page: string, name: string, parts: readonly string[]): string {
  const marked = new RegExp(`(<!-- ${name} -->\\n)[\\s\\S]*(<!-- end of ${name} -->)`);
  if (!marked.test(page)) throw new InputError(`docs/performance.md has lost the comments that mark its ${name}.`);
  return page.replace(marked, (_, start, end) => `${start}${parts.join('\n\n')}\n${end}`);
}
