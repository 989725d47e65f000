import type { PlayerId } from '../../../shared/api/names.ts';
import type { ServerObject, ServerPlayer, ServerRoom } from '../../../shared/api/server.ts';
import type { LiveObject, LivePlayer, Room } from '../state.ts';
import { ServerObjectView } from './object-view.ts';
import { ServerPlayerView } from './player-view.ts';
import { createRoomView } from './room-view.ts';

/** The room, its objects and its players, as the game's rules see them. */
export class Views {
  readonly room: ServerRoom;
  readonly #room: Room;
  readonly #objects = new Map<string, ServerObject>();
  readonly #players = new Map<PlayerId, ServerPlayer>();

  constructor(room: Room) {
    this.#room = room;
    this.room = createRoomView(room, this.#objects, this.#players);
  }

  addObject(object: LiveObject): ServerObject {
    const view = new ServerObjectView(this.#room, object);
    this.#objects.set(object.id, view);
    return view;
  }

  removeObject(object: LiveObject): void {
    this.#objects.delete(object.id);
  }

  addPlayer(player: LivePlayer): ServerPlayer {
    const view = new ServerPlayerView(this.#room, player);
    this.#players.set(view.id, view);
    return view;
  }

  removePlayer(player: LivePlayer): void {
    this.#players.delete(player.view.id);
  }
}
