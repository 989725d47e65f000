import type { Room } from 'handhold/client';
import { expect, it } from 'vitest';
import { connect } from '../../../client-sdk/connection.ts';
import type { SocketEvents } from '../../../client-sdk/transport.ts';
import { BitWriter } from '../../../shared/wire/bits.ts';
import { FRAME_TIME_BITS, record } from '../../../shared/wire/downstream.ts';
import { at } from '../../scenarios/support.ts';
import { Dice } from '../soak/dice.ts';
import { world, type Yard } from '../soak/game.ts';
import { bytesInUse, MESSAGES, mutate, nonsense, recordPlay, SEED } from './corpus.ts';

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
      events.message(index < firstBad ? real : dice.chance(0.5) ? senselessFrame(dice) : mutate(real, dice));
    };
    deliver(0);
    const room = await joining;
    sockets++;
    if (!room) continue;
    room.on('closed', ({ reason }) => reasons.add(reason));
    for (let index = 1; room.status !== 'closed'; index++) {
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
