import { expect, it } from 'vitest';
import { connect } from '../../../client-sdk/connection.ts';
import { loadMechanics } from '../../../client-sdk/core/mechanics/index.ts';
import { connectVoice } from '../../../client-sdk/voice/index.ts';
import { BitWriter } from '../../../shared/wire/bits.ts';
import { RoomPacketCoder } from '../../../shared/wire/room-packets.ts';
import { hasPacket, upstream } from '../../../shared/wire/upstream.ts';
import { VirtualClock } from '../../../tools/simulator/clock.ts';
import { SimulatedLink } from '../../../tools/simulator/link.ts';
import { Host } from '../../../worker/local/host.ts';
import { loadRapier } from '../../../worker/local/rapier.ts';
import { helloFor } from '../../scenarios/connections/bare.ts';
import { at } from '../../scenarios/support.ts';
import { checkLedger } from '../soak/checkers.ts';
import { Dice } from '../soak/dice.ts';
import { gameRules, world } from '../soak/game.ts';
import { bytesInUse, type Corpus, MESSAGES, mutate, nonsense, recordPlay, SEED } from './corpus.ts';

const MESSAGES_A_FRAME = 50;

/** A message that stands alone: its packet starts the stream afresh, and its number is new. */
function compose({ up }: Corpus, dice: Dice, number: number): Uint8Array {
  const { message: real, packet } = dice.pick(up);
  const senseless = dice.chance(0.3);
  const message = senseless ? nonsense(upstream, dice) : real;
  const writer = new BitWriter();
  writer.writeFlag(message !== null);
  if (message) upstream.write(writer, message.type === 'request' ? { ...message, number } : message);
  if (hasPacket(message)) new RoomPacketCoder().write(writer, { ...packet, epoch: 1 });
  return senseless ? writer.toBytes() : mutate(writer.toBytes(), dice);
}

it(`a room takes ${MESSAGES} random and mutated messages, and another player notices nothing`, {
  timeout: 600_000,
}, async () => {
  const corpus = await recordPlay();
  const dice = new Dice(SEED);
  const clock = new VirtualClock();
  const rows = new Map<string, string>();
  const problems: unknown[] = [];
  const time = {
    now: () => clock.nowMs,
    random: dice.next,
    setTimer: (delayMs: number, run: () => void) => clock.at(clock.nowMs + Math.max(delayMs, 1 / 16), run),
  };
  const rules = gameRules((room) => checkLedger(room, (...problem) => problems.push(problem)), false);
  const host = new Host({
    clock: time,
    timeOfDay: time.now,
    setAlarm: time.setTimer,
    random: time.random,
    world,
    rules: rules as never,
    rapier: await loadRapier(),
    rows,
    log: (entry) => entry.level === 'error' && problems.push(entry),
    dispatch: (handler) => handler(),
  });

  const link = new SimulatedLink(clock, host, dice.next, {});
  const guest = { account: null, name: null, data: {} };
  await loadMechanics();
  const joining = connect(world, { ...time, dial: (_ticket, events) => link.dial(guest, events) }, {});
  clock.advanceTo(100);
  const ann = await joining;
  await connectVoice(ann);
  const frame = (): void => {
    const sway = Math.sin(clock.nowMs / 300) / 10;
    ann.setPose({ head: at([0, 1.6, -0.5]), right: at([-0.5 + sway, 1.3, -1.2]) });
    ann.update();
    clock.advanceTo(clock.nowMs + 33);
  };
  frame();
  void ann.hands.right.grab('lamp');
  frame();
  for (const event of ['dropped', 'closed', 'rejected', 'moved'] as const) ann.on(event, () => problems.push(event));

  const hello = helloFor(world, 'Eve');
  const closes: Record<string, number> = {};
  const startBytes = bytesInUse();
  let socket: string | null = null;
  let largestFrame = 0;
  const peer = {
    message(data: Uint8Array | string): void {
      largestFrame = Math.max(largestFrame, data.length);
    },
    close(_code: number, text: string): void {
      const reason = text.slice(0, text.indexOf(':'));
      closes[reason] = (closes[reason] ?? 0) + 1;
      socket = null;
    },
  };
  for (let sent = 1; sent <= MESSAGES; sent++) {
    const fresh = socket === null;
    const badHello = fresh && dice.chance(0.2);
    socket ??= host.connect(peer, { ...guest, account: 'eve' });
    if (fresh && !badHello) host.receive(socket, hello);
    host.receive(socket, badHello ? mutate(hello, dice) : compose(corpus, dice, sent));
    if (sent % MESSAGES_A_FRAME === 0) frame();
  }

  expect(problems).toEqual([]);
  expect([ann.status, ann.hands.right.held]).toEqual(['connected', 'lamp']);
  expect(host.open().objects.get('lamp')?.heldBy).toBe(ann.me.id);
  expect(largestFrame).toBeLessThan(4096);
  expect(rows.size).toBeLessThan(100);
  expect(bytesInUse() - startBytes).toBeLessThan(20e6);
  // Both outcomes are common, so the messages get past the first check and some get all the way.
  expect(closes.Malformed).toBeGreaterThan(MESSAGES / 10);
  expect(closes.Malformed).toBeLessThan(MESSAGES * 0.8);
  host.evict();
});
