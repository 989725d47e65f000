import type { MechanicChecks } from '../../mechanic.ts';
import type { Kind, Start } from '../../world/compiled.ts';
import {
  direction,
  expected,
  type Field,
  finite,
  flag,
  listOf,
  numberFrom,
  oneOf,
  range,
  settings,
  text,
  vector,
} from '../../world/fields.ts';
import type { Handle } from './definition.ts';

/** Faster, and a tick's sweep could not tell which way it had turned. */
const MAX_MOTOR_SPEED = 20;
const MIN_MOTOR_SPEED = 0.001;

const timedSpring = settings({}, { durationMs: numberFrom(1, 60_000) });
const spring: Field<unknown> = (value, path) => {
  if (typeof value === 'object') return timedSpring(value, path);
  return typeof value === 'boolean' ? value : expected(path, 'true, false or { durationMs }', value);
};
const speed: Field<number> = (value, path) =>
  Math.abs(numberFrom(-MAX_MOTOR_SPEED, MAX_MOTOR_SPEED)(value, path)) >= MIN_MOTOR_SPEED
    ? (value as number)
    : expected(path, `at least ${MIN_MOTOR_SPEED} either way`, value);
const motor = settings({}, { speed });

export const handlesChecks: MechanicChecks = {
  kind: {
    handle: settings(
      { pivot: vector, range, detents: listOf(finite), spring, motor, bothHands: flag },
      { type: oneOf('hinge', 'slider', 'wheel', 'button'), axis: direction },
    ),
  },
  object: { drives: text },
  checkKind(kind, path): void {
    if (kind.handle) checkHandle(kind.handle, kind, path);
  },
  checkWorld({ starts, definition }): void {
    for (const { id, kind, drives } of starts) {
      const wanted = definition.objects[id]?.drives;
      if (wanted === undefined || drives !== undefined) continue;
      expected(
        `objects.${id}.drives`,
        kind.handle ? "another object's id" : 'both objects to be handles with a range',
        wanted,
      );
    }
    for (const start of starts) checkDrives(start, starts);
  },
};

function checkHandle(handle: Handle, { body, grab }: Kind, path: string): void {
  if (body) expected(`${path}.body`, 'no body on a handle, which moves only along its axis', body);
  const [low, high] = handle.range ?? [-Infinity, Infinity];
  if ((!handle.range && handle.type !== 'wheel') || low > 0 || high < 0) {
    expected(`${path}.handle.range`, 'a range that includes 0', handle.range ?? undefined);
  }
  if (handle.type === 'button' && low !== 0) expected(`${path}.handle.range`, 'a range from 0', handle.range);
  if (handle.type === 'button' && grab) expected(`${path}.grab`, 'nothing, since a button is pushed', grab);
  if (handle.bothHands && grab?.hands !== 2) expected(`${path}.grab.hands`, '2, for bothHands', grab?.hands);
  listOf(numberFrom(low, high))(handle.detents, `${path}.handle.detents`);
  if (!handle.motor) return;
  if (handle.type === 'button') expected(`${path}.handle.motor`, 'nothing, since a button is pushed', handle.motor);
  const alone = 'nothing, since only its motor moves it';
  if (grab) expected(`${path}.grab`, alone, grab);
  if (handle.spring) expected(`${path}.handle.spring`, alone, handle.spring);
  if (handle.detents.length > 0) expected(`${path}.handle.detents`, alone, handle.detents);
}

function checkDrives(first: Start, starts: readonly Start[]): void {
  let driver = first;
  for (let links = 0; driver.drives !== undefined; links++) {
    const driven = starts[driver.drives] as Start;
    const path = `objects.${driver.id}.drives`;
    if (!driver.kind.handle?.range || !driven.kind.handle?.range) {
      expected(path, 'both objects to be handles with a range', driven.id);
    }
    if (driver.kind.handle.motor || driven.kind.handle.motor)
      expected(path, 'no motor on either handle; two motors keep in step by themselves', driven.id);
    if (driven.kind.grab) expected(path, 'a handle without `grab`, since only one thing can move it', driven.id);
    if (links > starts.length) expected(path, 'no cycle of drives', driven.id);
    driver = driven;
  }
}
