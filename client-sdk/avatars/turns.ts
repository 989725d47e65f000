/** The longest that `setTimeout` waits. */
const MAX_DELAY_MS = 2 ** 31 - 1;

let last: Promise<unknown> = Promise.resolve();

/** Lets the page draw a frame, if one is due. */
export function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

/** Runs heavy work one piece at a time for the whole page, so that a crowd's arrival is spread over many frames. */
export function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
  const result = last.then(pause).then(work);
  last = result.catch(() => {});
  return result;
}

/** Rejects as soon as the time is up or the work is unwanted, whether or not the work heeds its signal. */
export function within<T>(
  limitMs: number,
  lateness: string,
  unwanted: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    unwanted.throwIfAborted();
    const controller = new AbortController();
    const stop = (reason: unknown): void => {
      clearTimeout(timer);
      reject(reason);
      controller.abort(reason);
    };
    const timer = setTimeout(() => stop(new Error(lateness)), Math.min(limitMs, MAX_DELAY_MS));
    unwanted.addEventListener('abort', () => stop(unwanted.reason));
    work(controller.signal)
      .then(resolve, stop)
      .finally(() => clearTimeout(timer));
  });
}
