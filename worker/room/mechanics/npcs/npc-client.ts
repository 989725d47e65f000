import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Answer, Refusal } from '../../../../shared/api/reasons.ts';
import type { PoseInput, Poses } from '../../../../shared/api/views.ts';
import { copyPose, type MutablePose, type Ray } from '../../../../shared/math/pose.ts';
import { FORWARD, newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { wireTime } from '../../../../shared/wire/downstream.ts';
import { HEAD, hasSlot, newPacket, type Packet } from '../../../../shared/wire/packets.ts';
import type { Request } from '../../../../shared/wire/upstream.ts';
import * as field from '../../../../shared/world/fields.ts';
import type { Parts } from '../../core.ts';
import { takePacket } from '../../poses/packets.ts';
import { handleRequest, type RequestParts } from '../../requests.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';

export type NpcParts = RequestParts & Parts<'players' | 'tickMs' | 'beforeChange'>;

/** Stands in for a client: it writes the packets and requests that one would, and hands them to the same pipeline. */
export class NpcClient {
  readonly #room: NpcParts;
  readonly #player: LivePlayer;
  readonly #packet = newPacket();
  readonly #aims: (Ray | null)[] = [];
  /** The poses that were last taken, unless the eyes were still on their way to them. */
  #taken = '';

  constructor(room: NpcParts, player: LivePlayer) {
    this.#room = room;
    this.#player = player;
  }

  /** It sees the room as it is. */
  get seenMs(): number {
    return wireTime(this.#room.tickMs);
  }

  aimOf({ index, position, rotation }: LiveSource): Ray {
    return (
      this.#aims[index] ?? { origin: position, direction: vec3.transformQuat(newVec3(), FORWARD, rotation) as Vec3 }
    );
  }

  setPose(poses: Poses): void {
    const room = this.#room;
    const player = this.#player;
    const names = [...room.world.sources, 'head'];
    const given = Object.entries(poses).filter(([, pose]) => pose !== undefined);
    const checked = given.map(([name, pose]) => {
      const index = names.indexOf(field.oneOf(...names)(name, 'setPose'));
      return { slot: name === 'head' ? HEAD : index, pose: pose && checkPose(pose, `setPose.${name}`) };
    });
    if (player.gone) return;
    const packet = this.#nextPacket();
    for (const { slot, pose } of checked) {
      packet.tracked = pose ? packet.tracked | (1 << slot) : packet.tracked & ~(1 << slot);
      if (pose) copyPose(packet.poses[slot] as MutablePose, pose);
      this.#aims[slot] = pose?.aim ?? null;
    }
    // Rules that set the same poses on every tick must not keep the room awake.
    const taken = JSON.stringify([packet.epoch, packet.tracked, packet.poses]);
    if (taken === this.#taken) return;
    const eyes = newVec3(player.head.position);
    takePacket(room, player, packet);
    // A walk that is led from `onTick` would otherwise stop in mid-stride. Poses that are being loaded are no walk.
    const moved = player.activeMs === room.nowMs && room.saver.started;
    if (moved && [...room.players.values()].some(({ connection }) => connection)) room.stayAwake();
    const arrived = vec3.exactEquals(player.head.position, (packet.poses[HEAD] as MutablePose).position);
    this.#taken = arrived || vec3.exactEquals(eyes, player.head.position) ? taken : '';
  }

  refuse(reason: Refusal): Answer<never> {
    return { ok: false, reason: this.#player.gone ? 'Disconnected' : reason };
  }

  ask<Target>(request: Request, target: () => Target): Answer<Target> {
    const player = this.#player;
    this.#room.beforeChange();
    if (player.gone) return { ok: false, reason: 'Disconnected' };
    const { lastNumber } = ('source' in request && player.sources[request.source]) || player;
    const refused = handleRequest(this.#room, player, lastNumber + 1, request, this.#nextPacket());
    return refused ? { ok: false, ...refused } : { ok: true, target: target() };
  }

  #nextPacket(): Packet {
    const player = this.#player;
    const packet = this.#packet;
    this.#room.undo.onFailure(() => {
      packet.active = 0;
      this.#taken = '';
    });
    // After a teleport, on a deck, or in a room that has just woken, the standing poses are the ones that the room has.
    if (packet.active === 0 || packet.epoch !== player.epoch || player.frame) {
      packet.tracked = 1 << HEAD;
      this.#aims.length = 0;
      copyPose(packet.poses[HEAD] as MutablePose, player.head);
      for (const source of player.sources) {
        if (source.present) packet.tracked |= 1 << source.index;
        if (hasSlot(packet.tracked, source.index)) copyPose(packet.poses[source.index] as MutablePose, source);
      }
    }
    packet.active = (1 << player.sources.length) - 1;
    packet.epoch = player.epoch;
    packet.gapMs = this.#room.nowMs - player.stamps.nowMs;
    return packet;
  }
}

function checkPose({ position, rotation, aim }: PoseInput, path: string): MutablePose & { aim: Ray | null } {
  return {
    position: field.vector(position, `${path}.position`),
    rotation: field.rotation(rotation, `${path}.rotation`),
    aim: aim
      ? {
          origin: field.vector(aim.origin, `${path}.aim.origin`),
          direction: field.direction(aim.direction, `${path}.aim.direction`),
        }
      : null,
  };
}
