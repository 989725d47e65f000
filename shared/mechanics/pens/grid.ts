// A stroke's points lie on a grid, and travel and are stored as the steps from each to the next.
import type { ReadonlyVec3, Vec3 } from '../../math/vectors.ts';
import { BitReader, BitWriter, MalformedError, unzigzag, zigzag } from '../../wire/bits.ts';
import type { Codec } from '../../wire/codecs.ts';

export const MAX_STROKE_POINTS = 2048;
const CELLS_PER_METRE = 2000;
/** Steps go in blocks, each with its own count of bits for each axis. The first, which may be far, is a block alone. */
const BLOCK = 8;
const SIZE_BITS = 5;
/** The most that a point can take, with a block of its own. */
const MAX_POINT_BYTES = 14;
const NOWHERE: Cell = [0, 0, 0];

/** Whole numbers. */
export type Cell = ReadonlyVec3;

/** `scale` is that of the stroke's object as it was drawn, so that the grid is as fine on any canvas. */
export function cellOf(point: ReadonlyVec3, scale: number): Cell {
  return point.map((part) => Math.round(part * scale * CELLS_PER_METRE) || 0) as Vec3;
}

export function pointOf(cell: Cell, scale: number): Vec3 {
  const perUnit = CELLS_PER_METRE * scale;
  return [cell[0] / perUnit, cell[1] / perUnit, cell[2] / perUnit];
}

export function stepsTo(cells: readonly Cell[], from: Cell = NOWHERE): Cell[] {
  return cells.map(([x, y, z], i): Cell => {
    const last = cells[i - 1] ?? from;
    return [x - last[0], y - last[1], z - last[2]];
  });
}

export function cellsAfter(steps: readonly Cell[], from: Cell = NOWHERE): Cell[] {
  let last = from;
  return steps.map((step) => {
    last = [last[0] + step[0], last[1] + step[1], last[2] + step[2]];
    return last;
  });
}

function writeSteps(writer: BitWriter, steps: readonly Cell[]): void {
  for (let at = 0; at < steps.length; at += at ? BLOCK : 1) {
    const block = steps.slice(at, at ? at + BLOCK : 1);
    for (let axis = 0; axis < 3; axis++) {
      const values = block.map((step) => zigzag(step[axis] as number));
      const size = 32 - Math.clz32(Math.max(...values));
      writer.write(size, SIZE_BITS);
      for (const value of values) {
        writer.write(value, Math.min(size, 16));
        if (size > 16) writer.write(value >>> 16, size - 16);
      }
    }
  }
}

function readSteps(reader: BitReader, count: number): Cell[] {
  const steps: Vec3[] = [];
  while (steps.length < count) steps.push([0, 0, 0]);
  for (let at = 0; at < count; at += at ? BLOCK : 1) {
    const end = at ? Math.min(count, at + BLOCK) : 1;
    for (let axis = 0; axis < 3; axis++) {
      const size = reader.read(SIZE_BITS);
      for (let i = at; i < end; i++) {
        const low = reader.read(Math.min(size, 16));
        (steps[i] as Vec3)[axis] = unzigzag(size > 16 ? low + reader.read(size - 16) * 2 ** 16 : low);
      }
    }
  }
  return steps;
}

function readLength(reader: BitReader, max: number): number {
  const length = reader.readUint();
  if (length > max) throw new MalformedError(`${length} is over the limit of ${max}`);
  return length;
}

export const steps: Codec<readonly Cell[]> = {
  write(writer, value): void {
    writer.writeUint(value.length);
    writeSteps(writer, value);
  },
  read: (reader) => readSteps(reader, readLength(reader, MAX_STROKE_POINTS)),
};

// A finished stroke keeps those bits as text, six to a character. That is small in memory, and goes into JSON as it is.

export const MAX_PACKED_LENGTH: number = Math.ceil((MAX_STROKE_POINTS * MAX_POINT_BYTES * 8) / 6);
export const PACKED: RegExp = /^[(-[\]-h]*$/;
const FIRST_CODE = 40;
const BACKSLASH = 92;
const bits = new BitWriter();

function readText(reader: BitReader, length: number): string {
  const codes: number[] = [];
  while (codes.length < length) {
    const code = FIRST_CODE + reader.read(6);
    codes.push(code < BACKSLASH ? code : code + 1);
  }
  return String.fromCharCode(...codes);
}

function writeText(writer: BitWriter, text: string): void {
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    writer.write(code - FIRST_CODE - Number(code > BACKSLASH), 6);
  }
}

export function pack(cells: readonly Cell[]): string {
  writeSteps(bits.clear(), stepsTo(cells));
  const length = Math.ceil(bits.length / 6);
  bits.write(0, 6);
  return readText(new BitReader(bits.toBytes()), length);
}

/** Any text gives some cells, so a stroke need not be unpacked to be checked. */
export function unpack(text: string, count: number): Cell[] {
  writeText(bits.clear(), text);
  const padded = new Uint8Array(Math.max(text.length, count * MAX_POINT_BYTES));
  padded.set(bits.toBytes());
  return cellsAfter(readSteps(new BitReader(padded), count));
}

export const packed: Codec<string> = {
  write(writer, text): void {
    writer.writeUint(text.length);
    writeText(writer, text);
  },
  read: (reader) => readText(reader, readLength(reader, MAX_PACKED_LENGTH)),
};
