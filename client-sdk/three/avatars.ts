import type { Object3D } from 'three';
import type { Player } from '../../shared/api/views.ts';
import { headingToRotation } from '../../shared/math/heading.ts';
import type { Pose } from '../../shared/math/pose.ts';
import { newQuat } from '../../shared/math/vectors.ts';
import type { Room } from '../core/api.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import type { Voice } from '../voice/api.ts';

/** How one player looks. The view adds each part to the scene and poses it. */
export interface Avatar {
  readonly head?: Object3D;
  /** At the eyes like the head, but upright and turned to the player's `heading`. */
  readonly body?: Object3D;
  /** In WebXR's grip space. */
  readonly left?: Object3D;
  readonly right?: Object3D;
  /** Called on each frame for each hand, once it is posed, with what `room.joints` gives. */
  fingers?(side: 'left' | 'right', joints: ArrayLike<number> | null): void;
  /** Called on each frame while the view has voice. `level` is from 0 to 1, and a `muted` player cannot be heard. */
  speak?(level: number, muted: boolean): void;
  /** Called once the player has left. */
  dispose?(): void;
}

const PARTS = ['head', 'body', 'left', 'right'] as const;
const yaw = newQuat();

function pose(part: Object3D | undefined, at: Pose | null): void {
  if (!part) return;
  part.visible = at !== null;
  if (!at) return;
  part.position.fromArray(at.position);
  part.quaternion.fromArray(at.rotation);
}

/** Keeps one avatar on each of a room's players. The local player sees only their own hands. */
export class Avatars {
  readonly #room: Room | WatchedRoom;
  readonly #parent: Object3D;
  readonly #make: (player: Player) => Avatar;
  readonly #avatars = new Map<Player['id'], Avatar>();
  #voice: Voice | null = null;

  constructor(room: Room | WatchedRoom, parent: Object3D, make: (player: Player) => Avatar) {
    this.#room = room;
    this.#parent = parent;
    this.#make = make;
  }

  update(voice: Voice | null): void {
    this.#voice = voice;
    this.#room.players.forEach(this.#place);
    if (this.#avatars.size === this.#room.players.size) return;
    for (const id of this.#avatars.keys()) if (!this.#room.players.has(id)) this.#remove(id);
  }

  dispose(): void {
    for (const id of this.#avatars.keys()) this.#remove(id);
  }

  readonly #place = (player: Player): void => {
    const avatar = this.#avatars.get(player.id) ?? this.#add(player);
    const head = player.away || player.id === this.#room.me?.id ? null : player.head;
    pose(avatar.head, head);
    pose(avatar.body, head);
    avatar.body?.quaternion.fromArray(headingToRotation(yaw, player.heading));
    pose(avatar.left, player.away ? null : player.left);
    pose(avatar.right, player.away ? null : player.right);
    avatar.fingers?.('left', this.#room.joints(player.id, 'left'));
    avatar.fingers?.('right', this.#room.joints(player.id, 'right'));
    if (this.#voice)
      avatar.speak?.(this.#voice.level(player.id), player.muted || (player.voice !== 'on' && !player.npc));
  };

  #add(player: Player): Avatar {
    const avatar = this.#make(player);
    for (const name of PARTS) if (avatar[name]) this.#parent.add(avatar[name]);
    this.#avatars.set(player.id, avatar);
    return avatar;
  }

  #remove(id: Player['id']): void {
    const avatar = this.#avatars.get(id);
    for (const name of PARTS) avatar?.[name]?.removeFromParent();
    avatar?.dispose?.();
    this.#avatars.delete(id);
  }
}
