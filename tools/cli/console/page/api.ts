import { h } from './dom.ts';

/** Relative, so that it keeps the token in the page's path. */
export const ROOMS = 'admin/rooms';

export function roomPath(name: string): string {
  return `${ROOMS}/${encodeURIComponent(name)}`;
}

/** An error that a route has named. */
export class Refusal extends Error {
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

async function call(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(path, init).catch(() => {
    throw new Error('The console has stopped. Run `handhold console` again, and open the address that it prints.');
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new Refusal(String(body?.error), body?.message ?? `The game answered ${response.status}.`);
}

export async function get<Answer>(path: string): Promise<Answer> {
  return (await call(path)).json();
}

export async function send<Answer>(method: 'POST' | 'DELETE', path: string, body?: object): Promise<Answer> {
  const response = await call(path, { method, body: body instanceof Blob ? body : JSON.stringify(body) });
  return response.json().catch(() => ({}));
}

/** Saves a file only once all of it has come. */
export async function download(path: string, name: string): Promise<void> {
  const link = h('a');
  link.href = URL.createObjectURL(await (await call(path)).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Reads again and again, one read at a time, while the tab is visible and until `signal` aborts. Returns a function
 * that asks for a read now.
 */
export function poll(read: () => Promise<void>, everyMs: number, signal: AbortSignal): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let reading = false;
  let again = false;
  async function turn(): Promise<void> {
    clearTimeout(timer);
    again = reading;
    if (reading || signal.aborted || document.hidden) return;
    reading = true;
    await read().catch(reportError);
    reading = false;
    timer = setTimeout(turn, again ? 0 : everyMs);
  }
  document.addEventListener('visibilitychange', turn, { signal });
  void turn();
  return () => void turn();
}
