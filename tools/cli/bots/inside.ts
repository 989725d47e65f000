// The two things that a bot needs of the client and a game does not.
import type { Client, ShownPlayer } from '../../../client-sdk/core/state.ts';
import type { Pose } from '../../../shared/math/pose.ts';
import { HEAD, hasSlot } from '../../../shared/wire/packets.ts';
import type { SeenBody } from './trail.ts';

export type OnPose = (playerId: string, body: SeenBody, decodedMs: number) => void;

/** If one process worked out every bot's picture and focus, its own queue would be most of the latency. */
export function stopDrawing(client: Client): void {
  client.picture.update = (): void => {};
  client.focusDueMs = Infinity;
}

/** Reports each pose that `receive` decodes. The public API has only the poses to draw, which come later. */
export function observe(client: Client, receive: () => void, onPose: OnPose): void {
  const { players } = client;
  const stamps = players.map(({ stampMs }) => stampMs);
  receive();
  const decodedMs = performance.now();
  for (const [i, player] of players.entries()) {
    if (player.stampMs === stamps[i]) continue;
    const body = { head: newest(player, HEAD), left: newest(player, 0), right: newest(player, 1) };
    onPose(player.view.id, body, decodedMs);
  }
}

function newest({ tracked, histories }: ShownPlayer, slot: number): Pose | null {
  return hasSlot(tracked, slot) ? (histories[slot]?.samples.at(-1) ?? null) : null;
}
