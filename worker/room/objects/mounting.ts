import type { RuleEvents } from '../../../shared/api/rules.ts';
import { newPlacement, newPose } from '../../../shared/math/pose.ts';
import { halt } from '../../../shared/math/velocity.ts';
import { hasParent, mountPose, socketOf } from '../../../shared/scene/mounts.ts';
import { keepOnNearSide } from '../../../shared/scene/near-side.ts';
import { isTaken } from '../../../shared/scene/sockets.ts';
import { fixedAt, type Mount, reservation } from '../../../shared/scene/state.ts';
import { deckOf } from '../motion/carriers.ts';
import type { Motion } from '../motion/move.ts';
import type { Physics } from '../motion/ports.ts';
import type { RuleRunner } from '../rules/runner.ts';
import type { Saver } from '../saving/saver.ts';
import { keepObject } from '../state/keeping.ts';
import type { Ledger } from '../state/ledger.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';

export type MountParts = Pick<RoomState, 'scene' | 'players' | 'changes' | 'undo'> & {
  readonly ledger: Ledger;
  readonly motion: Motion;
  readonly simulation: Physics;
  readonly saver: Saver;
  readonly rules: RuleRunner;
};

/** Attaches objects to parents, sockets and holsters, and frees them again. */
export class Mounts {
  readonly #room: MountParts;

  constructor(room: MountParts) {
    this.#room = room;
  }

  /** Has an object follow a parent. The caller has ended any grip and ruled out a cycle. */
  attach(object: LiveObject, mount: Mount): void {
    const { motion, simulation, rules } = this.#room;
    this.detach(object);
    simulation.disturbAround(object, true);
    this.set(object, mount);
    halt(object);
    motion.move(object, motion.mountedPose(object), 'teleport');
    this.#announce(object);
    this.reserve(object);
    rules.notify('onAttach', this.eventOf(object, mount));
  }

  /** Whether a mount from the past still has its parent and a free socket, and makes no cycle. */
  isOpen(object: LiveObject, mount: Mount | null): mount is Mount {
    const { scene, players } = this.#room;
    if (!hasParent(mount) || (mount.socket !== null && isTaken(scene, mount))) return false;
    const parent = scene.get(mount.object);
    return parent ? !scene.isWithin(parent, object) : players.has(mount.player ?? 0);
  }

  /** Frees an object from its parent where it is. One with a guide stays fixed in the room. */
  detach(object: LiveObject): void {
    const { scene, players, ledger, motion, simulation, rules } = this.#room;
    const { mount, claim } = object;
    if (!hasParent(mount)) return;
    rules.notify('onDetach', this.eventOf(object, mount));
    const parent = scene.get(mount.object);
    const wearer = players.get(mount.player ?? 0);
    keepObject(this.#room, object);
    motion.keepUp(object, deckOf(this.#room, object));
    const offset = newPose();
    mountPose(offset, scene, mount, wearer);
    if (wearer) {
      // A holster may be poking through a wall.
      const clear = newPlacement(object);
      keepOnNearSide(clear, scene, object, wearer.head.position);
      motion.move(object, clear, 'sweep');
    }
    this.set(object, object.kind.guide && fixedAt(offset));
    if (claim && claim.parent !== null && claim.parent === mount.object) ledger.unlink(object);
    else if (claim && claim.parent === null && claim.grips.length === 0) ledger.end(object, 'Cancelled');
    this.#announce(object);
    simulation.letOut(object, parent && scene.rootOf(parent));
    if (wearer) simulation.abandon(object);
  }

  /** Changes the mount, telling nobody. */
  set(object: LiveObject, mount: Mount | null): void {
    keepObject(this.#room, object);
    for (const each of [object.mount, mount]) this.#room.undo.keep(this.#parentOf(each)?.children);
    this.#parentOf(object.mount)?.children.delete(object);
    object.mount = mount;
    this.#room.scene.remounted(object);
    this.#parentOf(mount)?.children.add(object);
  }

  /** Makes the claim that a mount implies: a holster's, a reserving socket's, or a moving part's. */
  reserve(object: LiveObject): void {
    const { scene, ledger } = this.#room;
    const { mount, claim } = object;
    const parent = scene.parentOf(object);
    if (mount && mount.player !== null) {
      if (claim?.player !== mount.player) ledger.set(object, reservation(object, mount.player));
    } else if (parent && (claim?.parent ?? null) === null && (object.kind.guide || socketOf(scene, mount)?.reserve)) {
      ledger.link(object, parent);
    }
  }

  eventOf(object: LiveObject, mount: Mount): RuleEvents['onAttach'] {
    const { scene, players } = this.#room;
    return {
      object: object.view,
      parent: scene.get(mount.object)?.view ?? null,
      player: players.get(mount.player ?? 0)?.view ?? null,
      socket: socketOf(scene, mount)?.name ?? null,
    };
  }

  #parentOf(mount: Mount | null): LiveObject | LivePlayer | undefined {
    return this.#room.scene.get(mount?.object) ?? this.#room.players.get(mount?.player ?? 0);
  }

  #announce(object: LiveObject): void {
    const { motion, changes, saver, simulation } = this.#room;
    motion.announce(object);
    changes.object(object, 'mount');
    saver.object(object);
    simulation.refresh(object);
  }
}
