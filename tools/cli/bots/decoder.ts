import { createClient, receive } from '../../../client-sdk/core/client.ts';
import type { Client, ShownPlayer } from '../../../client-sdk/core/state.ts';
import type { Pose } from '../../../shared/math/pose.ts';
import { HEAD, hasSlot } from '../../../shared/wire/packets.ts';
import { compiled } from '../../../shared/world/compiled.ts';
import type { World } from '../../../shared/world/definition.ts';
import type { SeenBody } from './trail.ts';

export type OnPose = (playerId: string, body: SeenBody, decodedMs: number) => void;

/**
 * Reads one socket's frames a second time, and reports each pose as it is decoded.
 * The public API shows only the poses to draw, which are later and interpolated.
 */
export function poseDecoder(world: World, onPose: OnPose): (bytes: Uint8Array) => void {
  const client = createClient(compiled(world), true, null, performance.now());
  return (bytes) => {
    receiveAndReport(client, bytes, onPose);
    client.sender.outgoing.length = 0;
  };
}

export function receiveAndReport(client: Client, bytes: Uint8Array, onPose: OnPose): void {
  const stamps = new Map(client.players.map((player) => [player, player.stampMs]));
  client.nowMs = performance.now();
  receive(client, bytes);
  const decodedMs = performance.now();
  client.events.flush();
  for (const player of client.players) {
    if (player.stampMs === (stamps.get(player) ?? player.stampMs)) continue;
    onPose(
      player.view.id,
      { head: newest(player, HEAD), left: newest(player, 0), right: newest(player, 1) },
      decodedMs,
    );
  }
}

function newest({ tracked, histories }: ShownPlayer, slot: number): Pose | null {
  return hasSlot(tracked, slot) ? (histories[slot]?.samples.at(-1) ?? null) : null;
}
