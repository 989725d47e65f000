import { newPose } from '../math/pose.ts';
import type { Socket } from '../world/compiled.ts';
import type { Scene } from './scene.ts';
import type { Mount, SceneObject } from './state.ts';

export function socketMount(
  object: number | null,
  player: number | null,
  sockets: readonly Socket[],
  socket: number,
): Mount {
  return { object, player, socket, offset: newPose(sockets[socket]) };
}

/** Whether any object is in this mount's socket. */
export function isTaken(scene: Scene, mount: Mount): boolean {
  scene.occupancy ??= new Occupancy(scene);
  return scene.occupancy.has(mount);
}

class Occupancy {
  readonly #scene: Scene;
  readonly #keys = new Map<SceneObject, string>();
  /** A count, because a prediction may put a second object in a socket. */
  readonly #occupants = new Map<string, number>();

  constructor(scene: Scene) {
    this.#scene = scene;
    for (const object of scene.objects.values()) this.update(object);
  }

  has(mount: Mount): boolean {
    return this.#occupants.has(socketKey(mount));
  }

  update(object: SceneObject): void {
    const before = this.#keys.get(object);
    if (before) this.#count(before, -1);
    this.#keys.delete(object);
    const { mount } = object;
    if (!mount || mount.socket === null || !this.#scene.shapes.has(object)) return;
    this.#keys.set(object, socketKey(mount));
    this.#count(socketKey(mount), 1);
  }

  #count(key: string, change: number): void {
    const count = (this.#occupants.get(key) ?? 0) + change;
    if (count > 0) this.#occupants.set(key, count);
    else this.#occupants.delete(key);
  }
}

function socketKey({ object, player, socket }: Mount): string {
  return `${object} ${player} ${socket}`;
}
