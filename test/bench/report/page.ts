import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../tools/cli/arguments.ts';
import { chartOf } from './chart.ts';
import { figuresOf } from './figures.ts';
import { tableOf } from './table.ts';

const DOCS = join(import.meta.dirname, '../../../docs');
const FILLED = /(<!-- figures -->\n)[\s\S]*(<!-- end of figures -->)/;

export function conditionsOf({ machine, motion, seconds, runs, date }): string {
  return `Measured on ${date}, with ${motion}, on ${machine}. Each measurement lasts ${seconds} s, and the two sides give the median of ${runs}.`;
}

/** Puts a report's figures and chart into docs/performance.md. */
export function writeDocs(report, sections: readonly string[]) {
  const missing = sections.filter((name) => !report.results?.[name]);
  if (missing.length > 0) throw new InputError(`the report has no ${missing.join(', ')}. Make it without --only.`);
  if (report.faults.length > 0) throw new InputError(`the report is of a run that failed: ${report.faults[0]}.`);
  const figures = figuresOf(report.results);
  const parts = ['![Handhold and Colyseus, side by side](performance.svg)', conditionsOf(report), tableOf(figures)];
  const page = readFileSync(join(DOCS, 'performance.md'), 'utf8');
  if (!FILLED.test(page)) throw new InputError('docs/performance.md has lost the comments that mark its figures.');
  writeFileSync(join(DOCS, 'performance.svg'), chartOf(figures));
  writeFileSync(
    join(DOCS, 'performance.md'),
    page.replace(FILLED, (_, start, end) => `${start}${parts.join('\n\n')}\n${end}`),
  );
}
