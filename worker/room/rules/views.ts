import type { PlayerId } from '../../../shared/api/names.ts';
import type { Npc } from '../../../shared/api/npc.ts';
import type { ServerObject, ServerPlayer, ServerRoom } from '../../../shared/api/server.ts';
import type { LiveObject, LivePlayer, Room } from '../state.ts';
import { NpcView } from '../mechanics/npcs/view.ts';
import { ServerObjectView } from './object-view.ts';
import { ServerPlayerView } from './player-view.ts';
import { createRoomView } from './room-view.ts';

/** The room, its objects and its players, as the game's rules see them. */
export class Views {
  readonly room: ServerRoom;
  readonly #room: Room;
  readonly #objects = new Map<string, ServerObject>();
  readonly #players = new Map<PlayerId, ServerPlayer>();
  readonly #npcs = new Map<string, Npc>();

  constructor(room: Room) {
    this.#room = room;
    this.room = createRoomView(room, this.#objects, this.#players, this.#npcs);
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
    const view = player.npcKey === null ? new ServerPlayerView(this.#room, player) : new NpcView(this.#room, player);
    if (view instanceof NpcView) this.#npcs.set(player.npcKey as string, view);
    this.#players.set(view.id, view);
    return view;
  }

  removePlayer(player: LivePlayer): void {
    this.#players.delete(player.view.id);
    if (player.npcKey !== null) this.#npcs.delete(player.npcKey);
  }
}
