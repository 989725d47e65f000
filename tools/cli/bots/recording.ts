import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { quat } from 'gl-matrix';
import type { MutablePose } from '../../../shared/math/pose.ts';
import { newQuat, newVec3 } from '../../../shared/math/vectors.ts';
import { counted, InputError } from '../arguments.ts';
import { type Body, PARTS, type Recording } from './motion.ts';
import { type Row, readTable } from './table.ts';

const CHANNELS = ['x', 'y', 'z', 'qx', 'qy', 'qz', 'qw'];
const LABELS = { head: 'the head', left: 'the left hand', right: 'the right hand' };
const columnsOf = (part: keyof Body): string[] => CHANNELS.map((channel) => part[0] + channel);
const COLUMNS = ['t', ...PARTS.flatMap(columnsOf)];
const NO_VALUE = /^([+-]?nan|#?n\/?a|null|none|-|)$/i;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
// Beyond these, the file is in other units.
const MAX_USUAL_STEP_SECONDS = 1;
const MAX_USUAL_HEIGHT = 10;

/** Reads a CSV file, or every one under a folder. `note` is told of whatever is not replayed as it stands. */
export function readRecordings(path: string, note: (text: string) => void): Recording[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [readRecording(path, note)];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => /^[^.].*\.csv$/i.test(basename(name))).sort();
  if (files.length === 0) throw new InputError(`${path} has no .csv files.`);
  return files.map((name) => readRecording(join(path, name), note));
}

function readRecording(path: string, note: (text: string) => void): Recording {
  const { header, rows } = readTable(path, COLUMNS);
  const parts = PARTS.filter((part) => part === 'head' || columnsOf(part).some((name) => header.includes(name)));
  const needed = ['t', ...parts.flatMap(columnsOf)];
  const missing = needed.filter((name) => !header.includes(name));
  if (missing.length > 0) throw new InputError(`${path} has no column ${missing.join(', ')}.`);
  const twice = needed.find((name) => header.indexOf(name) !== header.lastIndexOf(name));
  if (twice) throw new InputError(`${path} has two columns named ${twice}.`);

  const fault = ({ line }: Row, text: string): InputError => new InputError(`${path}, line ${line}: ${text}.`);

  function numberIn(row: Row, column: string): number | null {
    const cell = row.cells[header.indexOf(column)] ?? '';
    if (NO_VALUE.test(cell)) return null;
    // No value in metres or seconds needs a thousands separator, so a comma is a decimal one.
    const plain = cell.replace(',', '.').replace('\u2212', '-');
    if (NUMBER.test(plain) && Number.isFinite(Number(plain))) return Number(plain);
    throw fault(row, `expected a number in column ${column}, got "${cell}"`);
  }

  function poseIn(row: Row, part: keyof Body): MutablePose | null {
    if (!parts.includes(part)) return null;
    const values = columnsOf(part).map((column) => numberIn(row, column));
    if (values.includes(null)) return null;
    const rotation = newQuat(values.slice(3) as number[]);
    const length = quat.length(rotation);
    if (length === 0) return null;
    if (Math.abs(length - 1) > 0.1) {
      throw fault(row, `the quaternion of ${LABELS[part]} has length ${length.toFixed(2)}, and should have 1`);
    }
    quat.normalize(rotation, rotation);
    return { position: newVec3(values as number[]), rotation };
  }

  const width = header.findLastIndex(Boolean) + 1;
  const frames: { time: number; line: number; body: Body }[] = [];
  for (const row of rows) {
    if (row.cells.slice(header.length).some(Boolean) || row.cells.length < width) {
      const hint = row.cells.length > width ? '. Decimal commas need semicolons between the cells' : '';
      throw fault(row, `it has ${counted(row.cells.length, 'cell')}, but the header has ${width}${hint}`);
    }
    const time = numberIn(row, 't');
    const before = frames.at(-1)?.time ?? -Infinity;
    if (time === null) throw fault(row, 'column t has no time');
    if (time < before) throw fault(row, `t goes back from ${before} to ${time}. Sort the rows by t`);
    if (time === before) frames.pop();
    const body = { head: poseIn(row, 'head'), left: poseIn(row, 'left'), right: poseIn(row, 'right') };
    frames.push({ time, line: row.line, body });
  }
  if (frames.length < 2) throw new InputError(`${path} has ${counted(frames.length, 'frame')}, and needs at least 2.`);

  const recording = { times: frames.map(({ time }) => time - frames[0]!.time), bodies: frames.map(({ body }) => body) };
  checkUnits(path, recording);
  if (frames.length < rows.length) {
    note(`${path}: ${counted(rows.length - frames.length, 'row')} had the same t as the next, which replaces it.`);
  }
  for (const part of PARTS) {
    const gaps = frames.filter(({ body }) => !body[part]);
    if (gaps.length === 0) continue;
    const cause = parts.includes(part) ? `empty or nan cells, first on line ${gaps[0]?.line}` : 'it has no columns';
    note(`${path}: ${LABELS[part]} is replayed as untracked in ${counted(gaps.length, 'frame')} (${cause}).`);
  }
  return recording;
}

function checkUnits(path: string, { times, bodies }: Recording): void {
  const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;
  const step = median(times.slice(1).map((time, i) => time - times[i]!));
  if (step > MAX_USUAL_STEP_SECONDS) {
    throw new InputError(`${path}: t rises by about ${step.toFixed(1)} a row. It must be in seconds.`);
  }
  const heads = bodies.flatMap(({ head }) => (head ? [head.position] : []));
  if (heads.length === 0) throw new InputError(`${path}: the head has no pose in any row.`);
  const height = median(heads.map((head) => head[1]));
  if (Math.abs(height) > MAX_USUAL_HEIGHT) {
    throw new InputError(
      `${path}: hy is about ${height.toFixed(0)}. Positions must be in metres, with the floor at 0.`,
    );
  }
}
