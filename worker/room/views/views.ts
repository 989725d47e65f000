import type { PlayerId } from '../../../shared/api/names.ts';
import type { ServerObject, ServerPlayer, ServerRoom } from '../../../shared/api/server.ts';
import { merge } from '../../../shared/merge.ts';
import { withPlayerGetters } from '../../../shared/scene/player-view.ts';
import { INSIDE } from '../../../shared/scene/view.ts';
import type { Room } from '../core.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { Views } from '../state/room-state.ts';
import { guardMethods } from './guarding.ts';
import { ServerObjectView } from './object-view.ts';
import { ServerPlayerView } from './player-view.ts';
import { createRoomView } from './room-view.ts';

/** Makes the views that rules are given, with the mechanics' methods on them. */
export class RuleViews implements Views {
  readonly room: ServerRoom;
  readonly #room: Room;
  readonly #objects = new Map<string, ServerObject>();
  readonly #players = new Map<PlayerId, ServerPlayer>();
  // A class of the room's own, because the methods belong to this room's mechanics.
  readonly #ObjectView = class ServerObject extends ServerObjectView {};

  constructor(room: Room) {
    this.#room = room;
    this.room = guardMethods(room, createRoomView(room, this.#objects, this.#players));
    addMethods<ServerObjectView>(
      this.#ObjectView.prototype,
      merge(room.mechanics, 'objectApi'),
      (view) => view[INSIDE]().object,
    );
    for (const [name, read] of Object.entries(merge(room.mechanics, 'objectGetters'))) {
      Object.defineProperty(this.#ObjectView.prototype, name, {
        get(this: ServerObjectView): unknown {
          return read(this[INSIDE]().object);
        },
      });
    }
    guardMethods(room, this.#ObjectView.prototype);
  }

  addObject(object: LiveObject): ServerObject {
    const view = object.view ?? (new this.#ObjectView(this.#room, object) as object as ServerObject);
    this.#objects.set(object.id, view);
    return view;
  }

  removeObject(object: LiveObject): void {
    this.#objects.delete(object.id);
  }

  /** Call once objects have come back, which puts them at the end. */
  readonly sortObjects = (): void => {
    const objects = [...this.#room.scene.objects.values()].sort((a, b) => a.index - b.index);
    this.#objects.clear();
    for (const { id, view } of objects) this.#objects.set(id, view);
  };

  addPlayer(player: LivePlayer): ServerPlayer {
    const room = this.#room;
    const view = withPlayerGetters<object>(new ServerPlayerView(room, player), player, room.scene) as ServerPlayer;
    for (const { playerExtras } of room.mechanics)
      Object.defineProperties(view, Object.getOwnPropertyDescriptors(playerExtras?.(player, view) ?? {}));
    addMethods(view, merge(room.mechanics, 'playerApi'), () => player);
    room.undo.keep(this.#players);
    this.#players.set(view.id, guardMethods(room, view));
    return view;
  }

  removePlayer(player: LivePlayer): void {
    this.#room.undo.keep(this.#players);
    this.#players.delete(player.view.id);
  }
}

function addMethods<View>(target: View, methods: object, liveOf: (view: View) => unknown): void {
  for (const [name, method] of Object.entries(methods)) {
    function value(this: View, ...args: unknown[]): unknown {
      return method(liveOf(this), ...args);
    }
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}
