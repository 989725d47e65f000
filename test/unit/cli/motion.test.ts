import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { motionsFor, PARTS } from '../../../tools/cli/bots/motion.ts';
import { readRecordings } from '../../../tools/cli/bots/recording.ts';
import { Sightings, Trail } from '../../../tools/cli/bots/trail.ts';
import { scratchFolder } from './command.ts';

const path = join(scratchFolder(), 'motion.csv');
const [synthetic] = motionsFor(1, [], 7);
const HEADER = [
  't',
  ...[...'hlr'].flatMap((part) => ['x', 'y', 'z', 'qx', 'qy', 'qz', 'qw'].map((name) => part + name)),
];
const clean = [
  HEADER,
  ...Array.from({ length: 20 }, (_, frame) => {
    const body = synthetic(frame / 90);
    const values = PARTS.flatMap((part) => [...body[part].position, ...body[part].rotation]);
    return [frame / 90, ...values].map((value) => value.toFixed(5));
  }),
];

const csv = (rows, delimiter = ',') => `${rows.map((row) => row.join(delimiter)).join('\n')}\n`;
const withCell = (line, column, cell) => clean.with(line - 1, clean[line - 1].with(HEADER.indexOf(column), cell));
const mapData = (change) => clean.map((row, line) => (line === 0 ? row : row.map(change)));

function read(contents) {
  writeFileSync(path, contents);
  const notes: string[] = [];
  return { recording: readRecordings(path, (note) => notes.push(note))[0], notes };
}

const SAVED_AS = {
  CRLF: (rows) => csv(rows).replaceAll('\n', '\r\n'),
  'a byte-order mark': (rows) => `\ufeff${csv(rows)}`,
  'UTF-16 with tabs': (rows) => Buffer.from(`\ufeff${csv(rows, '\t')}`, 'utf16le'),
  'big-endian UTF-16': (rows) => Buffer.from(`\ufeff${csv(rows)}`, 'utf16le').swap16(),
  'a title in Windows-1252': (rows) => Buffer.from(`Séance 2\n${csv(rows)}`, 'latin1'),
  'semicolons and decimal commas': (rows) => csv(rows, ';').replaceAll('.', ','),
  'quoted decimal commas': (rows) => csv(rows.map((row) => row.map((cell) => `"${cell.replace('.', ',')}"`))),
  'blank lines': (rows) => `\n${csv(rows).replaceAll('\n', '\n\n')} \n,,,\n`,
  'reordered columns': (rows) => csv(rows.map((row) => row.toReversed())),
  'a title and other columns': (rows) => `Take 2\n${csv(rows.map((row, line) => [line || '', ...row, 'note']))}`,
  'the header as a comment, and spaces between': (rows) => `# ${csv(rows, ' ')}# The end`,
  'a row of units': (rows) => csv(rows.toSpliced(1, 0, ['s', 'm', 'm', 'm'])),
  'spaces and capitals': (rows) => csv(rows, ', ').toUpperCase(),
};

describe.each(Object.keys(SAVED_AS))('with %s', (form) => {
  test('a file replays the same as a clean one', () => {
    expect(read(SAVED_AS[form](clean))).toEqual(read(csv(clean)));
  });

  const folder = process.env.HANDHOLD_MOTION;
  test.runIf(folder)('so does every recording under HANDHOLD_MOTION', () => {
    const files = globSync('**/*.csv', { cwd: folder });
    expect(files).not.toEqual([]);
    for (const file of files) {
      const text = readFileSync(join(folder, file), 'utf8');
      const rows = text.trim().split('\n');
      const saved = SAVED_AS[form](rows.map((row) => row.split(',')));
      expect(JSON.stringify(read(saved)) === JSON.stringify(read(text)), file).toBe(true);
    }
  });
});

test('a clean file gives its own values', () => {
  const { recording, notes } = read(csv(clean));
  expect(notes).toEqual([]);
  expect(recording.times[9]).toBe(0.1);
  const { position, rotation } = synthetic(0.1).left;
  const close = (values) => values.map((value) => expect.closeTo(value, 4));
  expect(recording.bodies[9].left).toEqual({ position: close(position), rotation: close(rotation) });
});

test.each(['', 'nan', 'NaN', '#N/A'])(
  'a cell of "%s" leaves that hand untracked for the frame, and is reported',
  (cell) => {
    const { recording, notes } = read(csv(withCell(5, 'lqx', cell)));
    const { bodies } = read(csv(clean)).recording;
    expect(recording.bodies).toEqual(bodies.with(3, { ...bodies[3], left: null }));
    expect(notes).toEqual([
      expect.stringMatching(/left hand .* untracked in 1 frame \(empty or nan cells, first on line 5/),
    ]);
  },
);

test.each([
  ['line 4: expected a number in column ry, got "high"', csv(withCell(4, 'ry', 'high'))],
  ['line 4: column t has no time', csv(withCell(4, 't', 'nan'))],
  ['line 4: expected a number in column t, got "#DIV/0!"', csv(withCell(4, 't', '#DIV/0!'))],
  ['line 6: t goes back', csv(withCell(6, 't', '0'))],
  ['line 3: the quaternion of the head has length', csv(withCell(3, 'hqw', '90'))],
  ['line 21: it has 5 cells, but the header has 22', csv(clean.with(20, clean[20].slice(0, 5)))],
  ['Decimal commas need semicolons', csv(clean).replaceAll('.', ',')],
  ['has no column rqw', csv(clean.map((row) => row.slice(0, -1)))],
  ['two columns named hx', csv(clean.map((row) => [...row, row[1]]))],
  ['has no header line', csv(clean.slice(1))],
  ['has no header line', ''],
  ['UTF-16 with a byte-order mark', Buffer.from(csv(clean), 'utf16le')],
  ['has 0 frames', csv([HEADER])],
  ['must be in seconds', csv(mapData((cell, i) => (i === 0 ? cell * 1000 : cell)))],
  ['must be in metres', csv(mapData((cell, i) => (i === 2 ? cell * 100 : cell)))],
  ['is not valid CSV', csv(withCell(4, 'ry', '"1'))],
])('a bad file is told: %s', (message, contents) => {
  expect(() => read(contents)).toThrow(message);
});

test('a replay outlasts its recording with no jump', () => {
  const [motion] = motionsFor(1, [read(csv(clean)).recording], 1);
  const hands = Array.from({ length: 100 }, (_, frame) => motion(frame / 90).right.position);
  const steps = hands.slice(1).map((hand, i) => vec3.distance(hand, hands[i]));
  expect(Math.max(...steps)).toBeLessThan(0.03);
  expect(Math.max(...steps.slice(-10))).toBeGreaterThan(0.001);
});

test('synthetic motion follows its seed, and differs from bot to bot', () => {
  const bodies = (seed) => motionsFor(2, [], seed).map((motion) => motion(3));
  expect(bodies(1)).toEqual(bodies(1));
  expect(bodies(1)).not.toEqual(bodies(2));
  expect(bodies(1)[0]).not.toEqual(bodies(1)[1]);
});

test('a sighting gives the age and the error of the pose that was sent, but no age for a still player', () => {
  const [trail, sightings] = [new Trail(), new Sightings()];
  for (const frameMs of [0, 33, 66]) trail.add(frameMs, synthetic(frameMs / 1000));
  const seen = synthetic(0.033);
  seen.left.position[0] += 0.0004;
  sightings.add(trail, seen, 80);
  expect(sightings).toMatchObject({ latenciesMs: [47], worstMm: expect.closeTo(0.4), mismatched: 0 });

  trail.add(99, synthetic(0.033));
  sightings.add(trail, { ...seen, right: null }, 120);
  expect(sightings).toMatchObject({ latenciesMs: [47], count: 2, mismatched: 1 });
});
