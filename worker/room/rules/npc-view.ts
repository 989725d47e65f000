import { vec3 } from 'gl-matrix';
import type { Npc, NpcHand } from '../../../shared/api/npc.ts';
import { type Answer, cancelledAs, type Refusal, type ReleaseReason } from '../../../shared/api/reasons.ts';
import type { PoseInput, Poses, SwitchTo, Velocities } from '../../../shared/api/views.ts';
import { aimAt, searchFocus } from '../../../shared/grab/search.ts';
import { chooseSwitch } from '../../../shared/lock/switching.ts';
import { findTarget } from '../../../shared/lock/targets.ts';
import { copyPose, type MutablePose, type Ray } from '../../../shared/math/pose.ts';
import { FORWARD, newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { refId, refOf } from '../../../shared/scene/refs.ts';
import { playerNumber } from '../../../shared/scene/scene.ts';
import { ANYONE } from '../../../shared/scene/state.ts';
import { INSIDE } from '../../../shared/scene/view.ts';
import { chooseAction } from '../../../shared/use/check.ts';
import { wireTime } from '../../../shared/wire/downstream.ts';
import { HEAD, hasSlot, newPacket, type Packet } from '../../../shared/wire/packets.ts';
import type { Request } from '../../../shared/wire/upstream.ts';
import * as field from '../../../shared/world/fields.ts';
import { packMessage } from '../../../shared/world/messages.ts';
import { handlePoses, handleRequest } from '../requests.ts';
import { type LivePlayer, type LiveSource, type Room, stayAwake } from '../state.ts';
import { ServerPlayerView } from './player-view.ts';

/** Stands in for a client: it writes the packets and requests that one would, and hands them to the same pipeline. */
export class NpcView extends ServerPlayerView implements Npc {
  readonly hands: Npc['hands'];
  readonly #room: Room;
  readonly #player: LivePlayer;
  readonly #packet = newPacket();
  readonly #aims: (Ray | null)[] = [];
  /** The poses that were last taken, unless the eyes were still on their way to them. */
  #taken = '';

  constructor(room: Room, player: LivePlayer) {
    super(room, player);
    this.#room = room;
    this.#player = player;
    const hands = player.sources.map((source) => [room.world.sources[source.index], this.#hand(source)]);
    this.hands = Object.fromEntries(hands);
  }

  get lockPool(): string[] {
    const { room, player } = this[INSIDE]();
    return room.locks.pool(player).map(({ ref }) => refId(room.scene, ref) as string);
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
    handlePoses(room, player, packet);
    // A walk that is led from `onTick` would otherwise stop in mid-stride. Poses that are being loaded are no walk.
    const moved = player.activeMs === room.nowMs && room.saver.started;
    if (moved && [...room.players.values()].some(({ connection }) => connection)) stayAwake(room);
    const arrived = vec3.exactEquals(player.head.position, (packet.poses[HEAD] as MutablePose).position);
    this.#taken = arrived || vec3.exactEquals(eyes, player.head.position) ? taken : '';
  }

  use(id: string): Answer<string> {
    const object = this.#room.scene.byId.get(id) ?? null;
    const choice = chooseAction(this.#player, object, true);
    return this.#ask({ type: 'use', object: object?.index ?? null, ...choice }, () => id);
  }

  tell(id: string, type: string, payload: unknown): Answer<string> {
    const { scene, world } = this.#room;
    return this.#ask(
      { ...packMessage(world.toObject, type, payload), type: 'tell', object: scene.byId.get(id)?.index ?? null },
      () => id,
    );
  }

  lock(id?: string): Answer<string> {
    const { scene, world, locks } = this.#room;
    if (id === undefined && this.lockTarget !== null) return this.switchTarget(world.lock?.whenLocked ?? 'other');
    return this.#lockOn(id === undefined ? (locks.pool(this.#player)[0]?.ref ?? null) : refOf(scene, id));
  }

  switchTarget(to: SwitchTo = 'next'): Answer<string> {
    const { scene, players, locks } = this.#room;
    const held = findTarget(scene, players.values(), this.#player.lockTarget);
    const pick = chooseSwitch(locks.pool(this.#player), this.head, held, to);
    return pick ? this.#lockOn(pick.ref) : this.#refuse('NoTarget');
  }

  unlock(): Answer {
    return this.#ask({ type: 'unlock' }, () => null);
  }

  #lockOn(target: number | null): Answer<string> {
    return this.#ask({ type: 'lock', target, seenMs: this.#seenMs }, () => this.lockTarget as string);
  }

  get #seenMs(): number {
    return wireTime(this.#room.tickMs);
  }

  #hand(source: LiveSource): NpcHand {
    const { scene } = this.#room;
    const player = this.#player;
    const aim = (): Ray =>
      this.#aims[source.index] ?? {
        origin: source.position,
        direction: vec3.transformQuat(newVec3(), FORWARD, source.rotation) as Vec3,
      };
    const take = (type: 'grab' | 'interact', id: string | undefined): Answer<string> => {
      const object =
        id === undefined ? (source.held ?? searchFocus(scene, player, source, aim(), null)) : scene.byId.get(id);
      const ray =
        object && object !== source.held ? aimAt(scene, player, source, aim(), object, id === undefined) : null;
      const sighting = {
        source: source.index,
        object: object?.index ?? null,
        aim: ray,
        seenMs: this.#seenMs,
        sinceRelease: false,
      };
      return this.#ask({ type, ...sighting }, () => object?.id as string);
    };
    const letGo = (reason: ReleaseReason, given: Velocities = {}): Answer<string> => {
      const velocity = field.record(field.velocityFields)(given, 'release');
      const object = source.held;
      const grip = object?.claim?.grips.find((held) => held.source === source.index)?.number;
      if (!object || grip === undefined) return this.#refuse('InvalidTarget');
      return this.#ask(
        { type: 'release', source: source.index, object: object.index, grip, reason, ...velocity },
        () => object.id,
      );
    };
    return {
      get held(): string | null {
        return source.held?.id ?? null;
      },
      get focus(): string | null {
        return searchFocus(scene, player, source, aim(), null)?.id ?? null;
      },
      grab: (id) => take('grab', id),
      interact: (id) => take('interact', id),
      release: (velocity) => letGo('Released', velocity),
      cancel: (reason) => letGo(cancelledAs(reason)),
      offer: (id) => {
        const object = source.held;
        const to = id === undefined ? ANYONE : playerNumber(id) || player.number;
        return object
          ? this.#ask({ type: 'offer', source: source.index, object: object.index, to }, () => object.id)
          : this.#refuse('InvalidTarget');
      },
    };
  }

  #refuse(reason: Refusal): Answer<never> {
    return { ok: false, reason: this.#player.gone ? 'Disconnected' : reason };
  }

  #ask<Target>(request: Request, target: () => Target): Answer<Target> {
    const player = this.#player;
    if (player.gone) return { ok: false, reason: 'Disconnected' };
    const { lastNumber } = ('source' in request && player.sources[request.source]) || player;
    const reason = handleRequest(this.#room, player, lastNumber + 1, request, this.#nextPacket());
    return reason ? { ok: false, reason } : { ok: true, target: target() };
  }

  #nextPacket(): Packet {
    const player = this.#player;
    const packet = this.#packet;
    // After a teleport, or in a room that has just woken, the standing poses are the ones that the room has.
    if (packet.active === 0 || packet.epoch !== player.epoch) {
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
