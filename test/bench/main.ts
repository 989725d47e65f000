import './rooms/meter.ts';
import { availableParallelism, cpus, loadavg, type } from 'node:os';
import { parseArgs } from 'node:util';
import { counted, InputError, numberOption, readInput } from '../../tools/cli/arguments.ts';
import { motionsFor } from '../../tools/cli/bots/motion.ts';
import { readRecordings } from '../../tools/cli/bots/recording.ts';
import { audienceText } from './report/audience.ts';
import { figuresOf, isMet } from './report/figures.ts';
import { conditionsOf, PAGE_SECTIONS, writeDocs } from './report/page.ts';
import { tableOf } from './report/table.ts';
import { MAX_WARM_UP_SECONDS } from './rooms/warm-up.ts';
import { overloadOf } from './rooms/watch.ts';
import { audience } from './sections/audience.ts';
import { avatars } from './sections/avatars.ts';
import { bareFaultsOf, runBare } from './sections/bare.ts';
import { bodies } from './sections/bodies.ts';
import { bundle } from './sections/bundle.ts';
import { rows, scale } from './sections/cores.ts';
import { drawing } from './sections/drawing.ts';
import { faultsOf, runSide, snapshotsOf, summarise } from './sections/duel.ts';
import { crowd, level, rooms } from './sections/growth.ts';
import { recording } from './sections/recording.ts';
import { idle, stepping, thrown, update } from './sections/simulated.ts';
import { stroke } from './sections/stroke.ts';
import { transfer } from './sections/transfer.ts';
import { waking } from './sections/waking.ts';
import { walking } from './sections/walking.ts';

const SIDES = ['handhold', 'peer', 'bare'];
const snapshot = async () => ({ handhold: await snapshotsOf('handhold'), peer: await snapshotsOf('peer') });
const OTHERS = {
  update,
  drawing,
  avatars,
  snapshot,
  bundle,
  thrown,
  stroke,
  idle,
  rows,
  scale,
  bodies,
  waking,
  stepping,
  crowd,
  rooms,
  level,
  walking,
  audience,
  transfer,
  recording,
};
const SECTIONS = [...SIDES, ...Object.keys(OTHERS)];

const HELP = `Usage: npm run bench -- [options]

  --motion DIR   Replay the CSV recordings under DIR (default: seeded, synthetic motion)
  --fast FILE    Add the rows for fast play, from a CSV recording in which the hands swing
  --level FILE   A module from "handhold level", for the rooms in which NPCs walk (default: 200,000 triangles)
  --json         Print the figures as JSON. Use "npm run --silent" to keep npm's own lines out
  --only NAMES   Run some sections, with commas between: ${SECTIONS.join(', ')}.
                 "page" stands for those that docs/performance.md shows
  --seconds N    How long each measurement lasts (default 12), after a warm-up of at most ${MAX_WARM_UP_SECONDS} s
  --runs N       Runs of each side, of which the median is given (default 5)
  --spectators N The size of the audience (default 1000). Smaller ones are tried if the machine cannot carry it
  --docs FILE    Measure nothing: fill in docs/performance.md and its chart from a file that --json printed`;

function readOptions() {
  const text = (value?: string) => ({ type: 'string', default: value }) as const;
  const flag = { type: 'boolean' } as const;
  const options = {
    motion: text(),
    fast: text(),
    level: text(),
    only: text(),
    seconds: text('12'),
    runs: text('5'),
    docs: text(),
    spectators: text('1000'),
  };
  try {
    return parseArgs({ options: { ...options, json: flag, help: flag } }).values;
  } catch (error) {
    throw new InputError(`${error.message}\n\n${HELP}`);
  }
}

async function main() {
  const options = readOptions();
  if (options.help) return console.log(HELP);
  if (options.docs) return writeDocs(JSON.parse(readInput(options.docs).toString()));
  const chosen = options.only?.split(',').flatMap((name) => (name === 'page' ? PAGE_SECTIONS : name)) ?? SECTIONS;
  const unknown = chosen.find((name) => !SECTIONS.includes(name));
  if (unknown !== undefined) throw new InputError(`--only: expected some of ${SECTIONS.join(', ')}, got "${unknown}".`);
  const seconds = numberOption('seconds', options.seconds, 1, 120);
  const runs = numberOption('runs', options.runs, 1, 15, true);
  const recordings = options.motion ? readRecordings(options.motion, console.error) : [];
  const fastPlay = options.fast ? readRecordings(options.fast, console.error) : [];
  const spectators = numberOption('spectators', options.spectators, 4, 5000, true);
  const settings = {
    seconds,
    spectators,
    fastPlay,
    levelFile: options.level,
    motions: (count: number) => motionsFor(count, recordings, 1),
  };
  const [load] = loadavg();
  if (load > 0.5) console.error(`The machine is busy (load ${load.toFixed(1)}), so times will be off.`);

  const results = {};
  const faults: string[] = [];
  for (let run = 1; run <= runs; run++) {
    for (const side of SIDES.filter((name) => chosen.includes(name))) {
      console.error(`${side}, run ${run} of ${runs}`);
      const isBare = side === 'bare';
      const measured = await (isBare ? runBare(settings, results.handhold?.runs.at(-1)) : runSide(side, settings));
      if (measured.warmedSeconds >= MAX_WARM_UP_SECONDS)
        console.error('Its warm-up ran to the limit, so its CPU may not be steady.');
      faults.push(...(isBare ? bareFaultsOf : faultsOf)(measured).map((fault) => `${side}, run ${run}: ${fault}`));
      results[side] = summarise([...(results[side]?.runs ?? []), measured]);
    }
  }
  for (const name of Object.keys(OTHERS).filter((name) => chosen.includes(name))) {
    console.error(name);
    try {
      results[name] = await OTHERS[name](settings);
      if (name === 'crowd') faults.push(...overloadOf(results[name]).map((fault) => `${name}: ${fault}`));
    } catch (error) {
      faults.push(`${name}: ${error.stack}`);
    }
  }

  const report = {
    date: new Date().toISOString().slice(0, 10),
    machine: `${counted(availableParallelism(), 'core')} of ${cpus()[0].model}, ${type()}, Node ${process.versions.node}`,
    loadAtStart: load,
    motion: recordings.length > 0 ? counted(recordings.length, 'recording') : 'synthetic motion',
    seconds,
    runs,
    faults,
    figures: figuresOf(results).map((figure) => ({ ...figure, met: isMet(figure) })),
    results,
  };
  const tables = [
    report.figures.length > 0 && tableOf(report.figures),
    results.audience && audienceText(results.audience),
  ];
  console.log(
    options.json ? JSON.stringify(report, null, 2) : [conditionsOf(report), ...tables.filter(Boolean)].join('\n\n'),
  );
  for (const fault of faults) console.error(`Failed: ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}

try {
  await main();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
}
