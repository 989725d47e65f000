import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../tools/cli/arguments.ts';
import { audienceFigures } from './audience.ts';
import { chartOf } from './chart.ts';
import { type Figure, figuresOf } from './figures.ts';
import { plainTableOf } from './table.ts';

const DOCS = join(import.meta.dirname, '../../../docs');

/** The tables of docs/performance.md, by the comments that mark them: the sections that each needs, and its rows. */
const TABLES = {
  comparison: {
    sections: ['handhold', 'peer', 'bare', 'snapshot', 'bundle'],
    rows: [
      'Down, each client',
      'Up, each client',
      'Pose to observer, median',
      'Pose to observer, p99',
      'Snapshot, all objects moved',
      'Client size, gzipped',
      'Server CPU',
      'Server CPU of a bare Durable Object',
    ],
  },
  cost: {
    sections: ['handhold', 'rows'],
    rows: [
      'Messages to a room of 32',
      'An hour of that room',
      'Of which messages',
      'Of which time awake',
      'Of which rows',
    ],
  },
  scale: {
    sections: ['crowd', 'scale', 'bodies', 'level'],
    rows: [
      '100 players, new poses received of each',
      '100 players, down each',
      '100 players, server CPU',
      'A tick with 300 objects',
      'A tick with 3,000, against that',
      'Waking with 300 objects',
      'Waking with 3,000 objects',
      '1,000 bodies falling in a heap, a tick',
      'That heap, down each client',
      '10 rooms on 200,000 triangles, heap and WebAssembly',
    ],
  },
  transfer: {
    sections: ['transfer'],
    rows: [
      'A transfer, from the rule to the first pose there, median',
      'A transfer, from the rule to the first pose there, slowest',
      'A player and a ball transferred, rows written in both rooms',
      'A player and a ball transferred, alarms written',
    ],
  },
  audience: {
    sections: ['audience'],
    rows: [
      'Spectators carried, with 16 players',
      'Relays',
      'Ticks received by the slowest spectator',
      'Down, each spectator',
      'Pose to spectator, median',
      'Pose to spectator, p99',
      'An hour of the room and its relays',
    ],
  },
};

export const PAGE_SECTIONS = [...new Set(Object.values(TABLES).flatMap(({ sections }) => sections))];

export function conditionsOf({ machine, motion, seconds, runs, date }, hasSides = true): string {
  const sides = hasSides ? `, and the sides give the median of ${runs}` : '';
  return `Measured on ${date}, with ${motion}, on ${machine}. Each measurement lasts ${seconds} s${sides}.`;
}

/** Fills in each table whose sections the report has, and leaves the others. The chart comes with the comparison. */
export function fillPage(page: string, report): { page: string; chart?: string } {
  const { results = {}, faults = [] } = report;
  if (faults.length > 0) throw new InputError(`the report is of a run that failed: ${faults[0]}.`);
  const tables = Object.entries(TABLES).filter(([, { sections }]) => sections.every((name) => results[name]));
  if (tables.length === 0)
    throw new InputError('the report has too few sections for any table of the page. Make it with --only page.');
  const all = [...figuresOf(results), ...(results.audience ? audienceFigures(results.audience) : [])];
  const filled: { page: string; chart?: string } = { page };
  for (const [name, { sections, rows }] of tables) {
    const figures = rows.map((row) => all.find((figure) => figure.name === row) as Figure);
    const marked = new RegExp(`(<!-- ${name} -->\\n)[\\s\\S]*(<!-- end of ${name} -->)`);
    if (!marked.test(page)) throw new InputError(`docs/performance.md has lost the comments that mark its ${name}.`);
    const text = `${plainTableOf(figures)}\n\n${conditionsOf(report, sections.includes('handhold'))}\n`;
    filled.page = filled.page.replace(marked, (_, start, end) => start + text + end);
    if (name === 'comparison') filled.chart = chartOf(figures);
  }
  return filled;
}

export function writeDocs(report) {
  const { page, chart } = fillPage(readFileSync(join(DOCS, 'performance.md'), 'utf8'), report);
  writeFileSync(join(DOCS, 'performance.md'), page);
  if (chart) writeFileSync(join(DOCS, 'performance.svg'), chart);
}
