import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { type Outcome, report, soak, TRIAL_NAMES, type TrialName } from './run.ts';

const USAGE = 'Usage: npm run soak -- [--seeds 1000] [--from 1] [--length 1] [--trials a,b] [--threads N] [--trace]';

interface Flags {
  readonly length: number;
  readonly seeds: number;
  readonly from: number;
  readonly threads: number;
  readonly trace: boolean;
  readonly trials: TrialName[] | undefined;
}

function whole(text: string, name: string, least: number): number {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new TypeError(`--${name}: expected a whole number of at least ${least}, got "${text}"`);
}

function readFlags(): Flags {
  try {
    const { values } = parseArgs({
      options: {
        length: { type: 'string', default: '1' },
        seeds: { type: 'string', default: '1000' },
        from: { type: 'string', default: '1' },
        threads: { type: 'string', default: String(availableParallelism()) },
        trials: { type: 'string' },
        trace: { type: 'boolean', default: false },
      },
    });
    const [seeds, threads] = [whole(values.seeds, 'seeds', 1), whole(values.threads, 'threads', 1)];
    const trials = values.trials?.split(',') as TrialName[] | undefined;
    if (trials?.some((name) => !TRIAL_NAMES.includes(name)))
      throw new TypeError(`--trials: expected some of ${TRIAL_NAMES.join(',')}, got "${values.trials}"`);
    return {
      trials,
      length: whole(values.length, 'length', 1),
      seeds,
      from: whole(values.from, 'from', 0),
      threads: Math.min(threads, seeds),
      trace: values.trace,
    };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    return process.exit(2);
  }
}

async function runAll({ length, seeds, from, threads, trace, trials }: Flags): Promise<void> {
  const startMs = performance.now();
  const totals: Record<string, number> = {};
  let passed = 0;
  const take = (outcome: Outcome): void => {
    for (const [name, count] of Object.entries(outcome.counts)) totals[name] = (totals[name] ?? 0) + count;
    if (outcome.failure) console.log(report(outcome, length));
    else passed++;
  };
  if (trace || threads === 1) {
    for (let seed = from; seed < from + seeds; seed++)
      take(await soak(seed, { length, trials, ...(trace && { trace: console.log }) }));
  } else {
    const shares = Array.from({ length: threads }, (_, i) => ({
      length,
      trials,
      first: from + i,
      end: from + seeds,
      step: threads,
    }));
    const workers = shares.map((share) => new Worker(new URL(import.meta.url), { workerData: share }));
    await Promise.all(
      workers.map(
        (worker) => new Promise((done, fail) => worker.on('message', take).on('exit', done).on('error', fail)),
      ),
    );
  }
  const counts = Object.entries(totals).map(([name, count]) => `${name} ${count}`);
  const seconds = ((performance.now() - startMs) / 1000).toFixed(0);
  console.log(counts.sort().join(', '));
  console.log(`Soak: ${passed} of ${seeds} seeds passed (${from} to ${from + seeds - 1}) in ${seconds} s`);
  if (passed < seeds) process.exitCode = 1;
}

if (isMainThread) {
  await runAll(readFlags());
} else {
  for (let seed = workerData.first; seed < workerData.end; seed += workerData.step)
    parentPort?.postMessage(await soak(seed, { length: workerData.length, trials: workerData.trials }));
}
