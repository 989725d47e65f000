import { readFileSync } from 'node:fs';
import { ReplayError, replayRoom } from 'handhold/replay';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadMechanics } from '../../../client-sdk/core/mechanics/index.ts';
import { NUMBERED } from '../../../shared/recording/recorded-world.ts';
import { joinBytes, packSegment, RECORDING_FORMAT, unpackSegments } from '../../../shared/recording/segments.ts';
import { screen } from '../../fixtures/recorded.ts';
import { MESSAGES, SEED } from '../../sim/fuzz/corpus.ts';
import { Dice } from '../../sim/soak/dice.ts';

const fixture = (name: string) => readFileSync(new URL(`../../fixtures/recording-${name}`, import.meta.url));
const file = new Uint8Array(fixture(`${RECORDING_FORMAT}.handhold`));
const segments = [...unpackSegments(file)];
const ROUNDS = Math.ceil(MESSAGES / 80);

await loadMechanics();

async function expectAsDrawn(format: number) {
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  const replay = await replayRoom(fixture(`${format}.handhold`));
  const lines = await screen(replay, (ms) => (nowMs += ms));
  expect(replay.error).toBeNull();
  expect(lines).toEqual(fixture(`${format}.txt`).toString().trimEnd().split('\n'));
}

// These files stand for recordings that games have stored. If this fails, see "Changing the wire" in docs/architecture.md.
test.each(Array.from({ length: RECORDING_FORMAT }, (_, i) => i + 1))(
  'a recording of format %i draws what it drew when it was made',
  expectAsDrawn,
);

test("it still does once the mechanics' records and fields have other numbers", async () => {
  for (const additions of Object.values(NUMBERED)) {
    const { names } = additions;
    additions.names = ['new', ...names];
    onTestFinished(() => void Object.assign(additions, { names }));
  }
  await expectAsDrawn(RECORDING_FORMAT);
});

test('what is no recording, or is of a later format, is refused by name', async () => {
  for (const bytes of [new Uint8Array(), new TextEncoder().encode('{"rows":[]}'), file.subarray(0, 40)])
    await expect(replayRoom(bytes)).rejects.toMatchObject({ name: 'ReplayError', reason: 'Damaged' });
  await expect(replayRoom(7 as never)).rejects.toThrow("replayRoom: expected a recording's URL");
  const message = expect.stringContaining('readFile');
  await expect(replayRoom('match.bin')).rejects.toMatchObject({ name: 'ReplayError', reason: 'NotFound', message });
  const later = packSegment(segments[0], segments[0].body);
  later[8]++;
  const checksum = later.subarray(8).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
  new DataView(later.buffer).setInt32(4, checksum);
  await expect(replayRoom(later)).rejects.toThrow(`TooNew: the recording is of format ${RECORDING_FORMAT + 1}`);
});

test('an endless response is given up', async () => {
  const zeros = new Uint8Array(2 ** 24);
  const body = new ReadableStream({ pull: (controller) => controller.enqueue(zeros) });
  const spy = vi.spyOn(globalThis, 'fetch').mockResolvedValue(new Response(body));
  onTestFinished(() => spy.mockRestore());
  await expect(replayRoom('http://127.0.0.1/endless')).rejects.toThrow('larger than any recording');
});

test('a file that is cut or changed anywhere says so, and plays up to the last whole segment', async () => {
  const dice = new Dice(SEED);
  const ends = segments.map(({ body }) => body.byteOffset - file.byteOffset + body.length);
  const places = [...ends.slice(0, -1), ...Array.from({ length: ROUNDS }, () => dice.below(file.length))];
  for (const [round, at] of places.entries()) {
    const damaged = round % 2 ? file.with(at, file[at] ^ (1 << dice.below(8))) : file.subarray(0, at);
    const whole = segments.filter((_, i) => ends[i] <= at);
    if (whole.length < 2) {
      await expect(replayRoom(damaged)).rejects.toMatchObject({ reason: 'Damaged' });
      continue;
    }
    const replay = await replayRoom(damaged);
    await replay.seek(Infinity);
    expect([replay.error?.reason, replay.live, replay.timeMs]).toEqual(['Damaged', false, whole.at(-1).toMs]);
    expect(replay.objects.has('floor')).toBe(true);
  }
});

test('nonsense with a good checksum plays or gives a ReplayError, and never throws anything else', async () => {
  const dice = new Dice(SEED);
  const junk = [null, -1, 1e30, 'floor', 'ball', [], {}, [[]], true];
  const spoil = (_key: string, value: unknown) => (dice.chance(0.005) ? dice.pick(junk) : value);
  const outcomes = new Set<string>();
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const chosen = dice.pick(segments);
    let { body, ...head } = chosen;
    if (dice.chance(0.2)) {
      head = { ...head, ...dice.pick([{ kind: 'key' }, { kind: 'more' }, { kind: 'world' }, { toMs: 2 ** 31 }]) };
    } else if (head.kind === 'world') {
      body = new TextEncoder().encode(JSON.stringify(JSON.parse(new TextDecoder().decode(body), spoil)));
    } else {
      body = body.map((byte) => (dice.chance(3 / body.length) ? dice.below(256) : byte));
    }
    const parts = segments.map((each) => (each === chosen ? packSegment(head, body) : packSegment(each, each.body)));
    const replay = await replayRoom(joinBytes(parts)).catch((error) => error);
    if (replay instanceof Error) {
      expect(replay).toBeInstanceOf(ReplayError);
      outcomes.add('refused');
      continue;
    }
    for (const timeMs of [chosen.toMs, dice.below(30_000), 0]) {
      await replay.seek(timeMs);
      replay.update();
      expect(replay.timeMs).toBeLessThanOrEqual(replay.durationMs);
    }
    outcomes.add(replay.error?.reason ?? 'played');
  }
  expect([...outcomes].sort()).toEqual(['Damaged', 'played', 'refused']);
});
