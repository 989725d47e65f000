// What a bot needs of the client and a game does not. Real players have a processor each, and bots share one:
// if each did all of a client's work, their own queue would be most of the latency that they measure.
import type { Room } from '../../../client-sdk/core/api.ts';
import type { Client } from '../../../client-sdk/core/core.ts';
import type { ShownPlayer } from '../../../client-sdk/core/state.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import type { Pose } from '../../../shared/math/pose.ts';
import { HEAD, hasSlot } from '../../../shared/wire/packets.ts';
import type { SeenBody } from './trail.ts';

export type OnPose = (playerId: string, body: SeenBody, decodedMs: number) => void;

const SKIP = Symbol('the rest of this frame');

export function stopDrawing(client: Client): void {
  client.renderPoses.update = (): void => {};
  client.searchDueMs = Infinity;
}

/** Has the client read each frame as far as its tick's time, and acknowledge the poses after that unread. */
export function skipPoses(room: Pick<Room, 'status' | 'stats'>): void {
  const { client, conditions } = internalsOf(room);
  const { cadence } = client.sender;
  const tickHeard = cadence.tickHeard.bind(cadence);
  cadence.tickHeard = (...times): void => {
    tickHeard(...times);
    if (room.status === 'connected') throw SKIP;
  };
  conditions.delay = (deliver): void => {
    const before = room.stats.bytesDown;
    try {
      deliver();
    } catch (thrown) {
      if (thrown !== SKIP) throw thrown;
      client.sender.received(room.stats.bytesDown - before);
    }
  };
}

/** Reports each pose that `receive` decodes. The public API has only the poses to draw, which come later. */
export function observe(client: Client, receive: () => void, onPose: OnPose): void {
  const { players } = client;
  const { cadence } = client.sender;
  const { tickHeard } = cadence;
  const stamps = players.map(({ stampMs }) => stampMs);
  // A relay's message may hold two ticks, and the poses of the first have waited longer.
  cadence.tickHeard = (...times): void => {
    report(players, stamps, onPose);
    tickHeard.apply(cadence, times);
  };
  receive();
  cadence.tickHeard = tickHeard;
  report(players, stamps, onPose);
}

function report(players: readonly ShownPlayer[], stamps: number[], onPose: OnPose): void {
  const decodedMs = performance.now();
  for (const [i, player] of players.entries()) {
    if (player.stampMs === stamps[i]) continue;
    stamps[i] = player.stampMs;
    const body = { head: newest(player, HEAD), left: newest(player, 0), right: newest(player, 1) };
    onPose(player.view.id, body, decodedMs);
  }
}

function newest({ tracked, histories }: ShownPlayer, slot: number): Pose | null {
  return hasSlot(tracked, slot) ? (histories[slot]?.newest() ?? null) : null;
}
