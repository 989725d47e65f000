import { isFiniteVector, type ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import { isKey } from './landmarks.ts';

const KEY = 'handhold anchors';
/** A site may have eight persistent anchors, and the game may want some. */
const MAX_SAVED = 4;

/** An alignment that outlasts the page. */
export interface Saved {
  /** The room's address. */
  readonly room: string;
  readonly handle: string;
  /** Where the anchor is in the room. */
  readonly position: ReadonlyVec3;
  readonly heading: number;
  readonly code: string | null;
  readonly span: number | null;
}

/** Changes wait their turn, or one that is slow could overwrite a later one and lose track of its handle. */
let changes: Promise<unknown> = Promise.resolve();

export function savedFor(room: string): Saved | undefined {
  return read().find((saved) => saved.room === room);
}

/** Forgets a room's alignment, and keeps the next in its place, if the browser will. */
export function replaceSaved(
  session: XRSession,
  room: string,
  next: { readonly anchor: XRAnchor; readonly saved: Omit<Saved, 'room' | 'handle'> } | null,
): void {
  async function replace(): Promise<void> {
    const all = read();
    const kept = all.filter((saved) => saved.room !== room).slice(0, next ? MAX_SAVED - 1 : MAX_SAVED);
    // If this throws, no handle is asked for, since one that is not written down can never be given back.
    write(kept);
    for (const { handle } of all.filter((saved) => !kept.includes(saved)))
      await session.deletePersistentAnchor?.(handle).catch(ignore);
    const handle = await next?.anchor.requestPersistentHandle?.();
    if (next && handle) write([{ ...next.saved, room, handle }, ...read()]);
  }
  changes = changes.then(replace).catch(ignore);
}

/** For a browser's refusal. The player is aligned all the same, if only for this session. */
export function ignore(): void {}

/** Newest first. Storage may be blocked, and anything may be in it. */
function read(): Saved[] {
  try {
    return (JSON.parse(localStorage.getItem(KEY) ?? '[]') as Saved[]).filter(
      ({ handle, position, heading, code, span }) =>
        typeof handle === 'string' &&
        isFiniteVector(position, 3) &&
        Number.isFinite(heading) &&
        (code === null || isKey(code)) &&
        (span === null || Number.isFinite(span)),
    );
  } catch {
    return [];
  }
}

function write(all: readonly Saved[]): void {
  localStorage.setItem(KEY, JSON.stringify(all));
}
