import type { MechanicDefinition } from '../../mechanic.ts';
import type { KindSettings, Start, Traits } from '../../world/compiled.ts';
import {
  direction,
  expected,
  finite,
  flag,
  listOf,
  numberFrom,
  offsetFields,
  oneOf,
  optional,
  orElse,
  range,
  record,
  text,
} from '../../world/fields.ts';

const handleField = record({
  type: oneOf('hinge', 'slider', 'wheel', 'button'),
  axis: direction,
  pivot: offsetFields.position,
  range: optional(range),
  detents: orElse(listOf(finite), []),
  spring: orElse(flag, false),
  bothHands: orElse(flag, false),
});
export type Handle = ReturnType<typeof handleField>;

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly handle: Handle | null;
  }
  interface Start {
    /** The index of the handle that this one moves. */
    drives?: number;
  }
}

export const handlesDefinition: MechanicDefinition = {
  kind: { handle: optional(handleField) },
  object: { drives: optional(text) },
  traits(kind, path): Partial<Traits> | undefined {
    const { handle } = kind;
    if (!handle) return undefined;
    checkHandle(handle, kind, path);
    const { type, axis, pivot, range } = handle;
    return { solid: type !== 'button', guide: { turns: isTurning(handle), axis, pivot, range } };
  },
  finish({ starts, definition }): void {
    const indexes = new Map(starts.map(({ id, index }) => [id, index]));
    for (const start of starts) {
      const id = definition.objects[start.id]?.drives;
      if (id !== undefined)
        start.drives = indexes.get(id) ?? expected(`objects.${start.id}.drives`, "another object's id", id);
    }
    for (const start of starts) checkDrives(start, starts);
  },
};

export function isTurning({ type }: Handle): boolean {
  return type === 'hinge' || type === 'wheel';
}

function checkHandle(handle: Handle, { body, grab }: KindSettings, path: string): void {
  if (body) expected(`${path}.body`, 'no body on a handle, which moves only along its axis', body);
  const [low, high] = handle.range ?? [-Infinity, Infinity];
  if ((!handle.range && handle.type !== 'wheel') || low > 0 || high < 0) {
    expected(`${path}.handle.range`, 'a range that includes 0', handle.range ?? undefined);
  }
  if (handle.type === 'button' && low !== 0) expected(`${path}.handle.range`, 'a range from 0', handle.range);
  if (handle.type === 'button' && grab) expected(`${path}.grab`, 'nothing, since a button is pushed', grab);
  if (handle.bothHands && grab?.hands !== 2) expected(`${path}.grab.hands`, '2, for bothHands', grab?.hands);
  listOf(numberFrom(low, high))(handle.detents, `${path}.handle.detents`);
}

function checkDrives(first: Start, starts: readonly Start[]): void {
  let driver = first;
  for (let links = 0; driver.drives !== undefined; links++) {
    const driven = starts[driver.drives] as Start;
    const path = `objects.${driver.id}.drives`;
    if (!driver.kind.handle?.range || !driven.kind.handle?.range) {
      expected(path, 'both objects to be handles with a range', driven.id);
    }
    if (driven.kind.grab) expected(path, 'a handle without `grab`, since only one thing can move it', driven.id);
    if (links > starts.length) expected(path, 'no cycle of drives', driven.id);
    driver = driven;
  }
}
