import { setImmediate } from 'node:timers/promises';
import type { Room } from 'handhold/client';
import { expect, it } from 'vitest';
import { connect } from '../../../client-sdk/connection.ts';
import { loadMechanics } from '../../../client-sdk/core/mechanics/index.ts';
import type { SocketEvents } from '../../../client-sdk/transport.ts';
import { BitWriter } from '../../../shared/wire/bits.ts';
import { FRAME_TIME_BITS, record } from '../../../shared/wire/downstream.ts';
import { at } from '../../scenarios/support.ts';
import { Dice } from '../soak/dice.ts';
import { world, type Yard } from '../soak/game.ts';
import { enterDen } from '../soak/neighbours.ts';
import { bytesInUse, MESSAGES, mutate, nonsense, recordPlay, SEED } from './corpus.ts';

await loadMechanics();

/** A frame may announce more pieces than will ever come. */
const FRAMES_A_SOCKET = 100;

function senselessFrame(dice: Dice): Uint8Array {
  const writer = new BitWriter();
  writer.write(dice.below(2 ** FRAME_TIME_BITS), FRAME_TIME_BITS);
  for (let records = 1 + dice.below(2); records > 0; records--) {
    writer.writeFlag(true);
    record.write(writer, nonsense(record, dice));
  }
  writer.write(0, 2);
  return writer.toBytes();
}

/** The same frame in two pieces. */
function cutUp(bytes: Uint8Array, dice: Dice): Uint8Array[] {
  const writer = new BitWriter();
  writer.write((bytes[0] ?? 0) | ((bytes[1] ?? 0) << 8), FRAME_TIME_BITS);
  writer.writeFlag(true);
  record.write(writer, { type: 'pieces', bytes: bytes.length });
  writer.write(0, 2);
  const at = dice.below(bytes.length);
  return [writer.toBytes(), bytes.slice(0, at), bytes.slice(at)];
}

/** What a game does each frame. Returns a sum of all that it would draw. */
function play(room: Room<Yard>): number {
  room.setPose({ head: at([0, 1.6, -0.5]), right: at([0.2, 1.3, -1]) });
  room.update();
  let sum = 0;
  for (const { position, rotation, heldWith, socket, use, attachedTo } of room.objects.values())
    sum += position[0] + rotation[3] + [heldWith, socket, use, attachedTo].length;
  for (const { head, right, lockTarget } of room.players.values())
    sum += head.position[0] + (right?.rotation[3] ?? 0) + (lockTarget?.length ?? 0);
  return sum;
}

it(`a client takes ${MESSAGES} random and mutated frames, and goes on or closes as Malformed`, {
  timeout: 600_000,
}, async () => {
  const { down } = await recordPlay();
  const dice = new Dice(SEED);
  const reasons = new Set<string>();
  const startBytes = bytesInUse();
  let [nowMs, sent, sockets] = [0, 0, 0];
  while (sent < MESSAGES) {
    let events!: SocketEvents;
    const transport = {
      now: () => nowMs,
      random: dice.next,
      setTimer: () => () => {},
      dial(_ticket: unknown, given: SocketEvents) {
        events = given;
        return { send() {}, close() {} };
      },
    };
    const joining = connect(world, transport, {}).catch(({ reason }) => void reasons.add(reason));
    events.open();
    const frames = dice.pick(down);
    const firstBad = dice.below(6);
    const deliver = (index: number): void => {
      const real = frames[index % frames.length] as Uint8Array;
      nowMs += 33;
      if (index >= firstBad) sent++;
      const bytes = index < firstBad ? real : dice.chance(0.5) ? senselessFrame(dice) : mutate(real, dice);
      for (const message of dice.chance(0.1) ? cutUp(bytes, dice) : [bytes]) events.message(message);
    };
    deliver(0);
    // A first frame may say that pieces follow, and then there is no room yet.
    const turn = setImmediate();
    const room = await Promise.race([joining, turn]);
    await turn;
    sockets++;
    if (!room) continue;
    enterDen(room);
    room.on('closed', ({ reason }) => reasons.add(reason));
    for (let index = 1; room.status !== 'closed' && index < FRAMES_A_SOCKET; index++) {
      deliver(index);
      // Also after the close, since a game's frames do not stop at once.
      if (index >= firstBad && !Number.isFinite(play(room)))
        expect.fail(`message ${sent} left a pose that is not finite`);
    }
  }
  expect([...reasons]).toEqual(['Malformed']);
  expect(bytesInUse() - startBytes).toBeLessThan(20e6);
  expect(sockets).toBeLessThan(MESSAGES * 0.8);
});

it('a client takes mutated forwardings, and follows only those that name a room', async () => {
  const dice = new Dice(SEED);
  const real = new TextEncoder().encode(JSON.stringify(['hole-2', 'pass.0123.abcd']));
  const outcomes = new Set<string>();
  for (let left = MESSAGES / 50; left > 0; left--) {
    const text = `[${new TextDecoder().decode(mutate(real, dice).subarray(1))}`;
    const dial = (_ticket: unknown, events: SocketEvents) => {
      queueMicrotask(events.open);
      return { send: () => queueMicrotask(() => events.message(text)), close() {} };
    };
    await connect(world, { now: () => 0, random: dice.next, setTimer: () => () => {}, dial }, {}).then(
      (room) => room.on('transferred', ({ name }) => outcomes.add(typeof name)),
      ({ reason }) => outcomes.add(reason),
    );
  }
  expect([...outcomes].sort()).toEqual(['Malformed', 'string']);
});
