import { type Camera, Color, type Object3D, type Sprite, type WebGLRenderer } from 'three';
import type { Player } from '../../shared/api/views.ts';
import { headingToRotation } from '../../shared/math/heading.ts';
import type { Pose } from '../../shared/math/pose.ts';
import { newQuat } from '../../shared/math/vectors.ts';
import type { Room } from '../core/api.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import type { Voice } from '../voice/api.ts';
import { nameLabel } from './label.ts';

/** What an avatar is told on each frame. The same object is used again. */
export interface AvatarFrame {
  readonly room: Room | WatchedRoom;
  /** In a replay, this may be another object than the avatar was made for. */
  readonly player: Player;
  /** Since the last frame. */
  readonly seconds: number;
  /** Whether this player is in the viewer's own physical room, where their real body is seen. */
  readonly colocated: boolean;
  /** Those that the view was given. */
  readonly renderer: Pick<WebGLRenderer, 'domElement' | 'xr'>;
  readonly scene: Object3D;
  readonly camera: Camera;
}

/** How one player looks. The view adds each part to the scene and poses it. */
export interface Avatar {
  readonly head?: Object3D;
  /** At the eyes like the head, but upright and turned to the player's `heading`. */
  readonly body?: Object3D;
  /** In WebXR's grip space. */
  readonly left?: Object3D;
  readonly right?: Object3D;
  /** In room space. The view neither poses nor hides it. */
  readonly root?: Object3D;
  /** Called on each frame, after everything else. */
  update?(frame: AvatarFrame): void;
  /** Called on each frame for each hand, once it is posed, with what `room.joints` gives. */
  fingers?(side: 'left' | 'right', joints: ArrayLike<number> | null): void;
  /** Called on each frame while the view has voice. `level` is from 0 to 1, and a `muted` player cannot be heard. */
  speak?(level: number, muted: boolean): void;
  /** Called once the player has left. */
  dispose?(): void;
}

const PARTS = ['head', 'body', 'left', 'right', 'root'] as const;
/** From the eyes. */
const LABEL_HEIGHT = 0.29;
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
  /** All that is drawn of a colocated player, besides their hands. */
  readonly #labels = new Map<Player['id'], Sprite>();
  readonly #frame: { -readonly [Key in keyof AvatarFrame]: AvatarFrame[Key] };
  #lastMs = Infinity;
  #voice: Voice | null = null;
  #colocated: readonly Player['id'][] = [];

  constructor(
    room: Room | WatchedRoom,
    parent: Object3D,
    make: (player: Player) => Avatar,
    { renderer, scene, camera }: Pick<AvatarFrame, 'renderer' | 'scene' | 'camera'>,
  ) {
    this.#frame = { room, player: room.me as Player, seconds: 0, colocated: false, renderer, scene, camera };
    this.#room = room;
    this.#parent = parent;
    this.#make = make;
  }

  update(voice: Voice | null, colocated: readonly Player['id'][] = []): void {
    this.#colocated = colocated;
    this.#voice = voice;
    const { nowMs } = this.#room;
    this.#frame.seconds = Math.max(0, nowMs - this.#lastMs || 0) / 1000;
    this.#lastMs = nowMs;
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
    const isReal = this.#colocated.includes(player.id);
    pose(avatar.head, isReal ? null : head);
    pose(avatar.body, isReal ? null : head);
    this.#label(player, isReal ? head : null);
    avatar.body?.quaternion.fromArray(headingToRotation(yaw, player.heading));
    pose(avatar.left, player.away ? null : player.left);
    pose(avatar.right, player.away ? null : player.right);
    avatar.fingers?.('left', this.#room.joints(player.id, 'left'));
    avatar.fingers?.('right', this.#room.joints(player.id, 'right'));
    if (this.#voice)
      avatar.speak?.(this.#voice.level(player.id), player.muted || (player.voice !== 'on' && !player.npc));
    this.#frame.player = player;
    this.#frame.colocated = isReal;
    avatar.update?.(this.#frame);
  };

  /** Being colocated is the player's own claim, so it must not make them invisible. */
  #label({ id, name }: Player, head: Pose | null): void {
    if (!head) return this.#removeLabel(id);
    const label = this.#labels.get(id) ?? nameLabel(name, new Color(0xffffff));
    if (!label.parent) this.#parent.add(label);
    this.#labels.set(id, label);
    label.position.fromArray(head.position).y += LABEL_HEIGHT;
  }

  #removeLabel(id: Player['id']): void {
    const label = this.#labels.get(id);
    if (!label) return;
    label.removeFromParent();
    label.material.map?.dispose();
    label.material.dispose();
    this.#labels.delete(id);
  }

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
    this.#removeLabel(id);
    this.#avatars.delete(id);
  }
}
