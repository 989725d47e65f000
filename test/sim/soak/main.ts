import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { type Outcome, soak } from './run.ts';

const USAGE = 'Usage: npm run soak -- [--seeds 1000] [--from 1] [--threads N] [--trace]';

function whole(text: string, name: string, least: number): number {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new TypeError(`--${name}: expected a whole number of at least ${least}, got "${text}"`);
}

function readFlags(): { seeds: number; from: number; threads: number; trace: boolean } {
  try {
    const { values } = parseArgs({
      options: {
        seeds: { type: 'string', default: '1000' },
        from: { type: 'string', default: '1' },
        threads: { type: 'string', default: String(availableParallelism()) },
        trace: { type: 'boolean', default: false },
      },
    });
    const [seeds, threads] = [whole(values.seeds, 'seeds', 1), whole(values.threads, 'threads', 1)];
    return { seeds, from: whole(values.from, 'from', 0), threads: Math.min(threads, seeds), trace: values.trace };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    return process.exit(2);
  }
}

async function main(): Promise<void> {
  const { seeds, from, threads, trace } = readFlags();
  const startMs = performance.now();
  const totals: Record<string, number> = {};
  let passed = 0;
  const take = ({ seed, failure, counts }: Outcome): void => {
    for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
    if (!failure) return void passed++;
    console.log(`Seed ${seed} failed "${failure.checker}" at ${failure.atMs} ms: ${failure.message}`);
    console.log(`  Replay: npm run soak -- --from ${seed} --seeds 1 --trace`);
  };
  if (trace || threads === 1) {
    for (let seed = from; seed < from + seeds; seed++) take(await soak(seed, trace ? { trace: console.log } : {}));
  } else {
    const shares = Array.from({ length: threads }, (_, i) => ({ first: from + i, end: from + seeds, step: threads }));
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
  process.exitCode = passed === seeds ? 0 : 1;
}

if (isMainThread) await main();
else
  for (let seed = workerData.first; seed < workerData.end; seed += workerData.step)
    parentPort?.postMessage(await soak(seed));
