import type { World } from '../../shared/api/definition.ts';
import type { Room } from '../core/api.ts';
import { type RoomView, showRoom } from '../three/view.ts';
import { borrowCamera } from './camera.ts';
import { forwardEvents } from './events.ts';
import type { SceneElement } from './host.ts';
import { Templates } from './templates.ts';
import type { WorldOptions } from './worlds.ts';

/** The detail of `handhold-joined`. */
export interface Joined<W extends World = World> {
  readonly room: Room<W>;
  readonly view: RoomView<W>;
}

/** A joined room, for as long as a scene shows it. */
export class Visit implements Joined {
  readonly room: Room;
  readonly view: RoomView;
  readonly #templates: Templates;
  readonly #giveCameraBack: () => void;
  readonly #stopEvents: () => void;

  constructor(scene: SceneElement, room: Room, options: WorldOptions) {
    const templates = new Templates(scene, room);
    this.room = room;
    this.#templates = templates;
    this.#giveCameraBack = borrowCamera(scene);
    this.view = showRoom(room, {
      ...options,
      renderer: scene.renderer,
      scene: scene.object3D,
      camera: scene.camera,
      mesh(object) {
        const mesh = options.mesh?.(object);
        return mesh === undefined ? templates.mesh(object) : mesh;
      },
      avatar: (player, plain) => templates.avatar(player, options.avatar?.(player, plain) ?? plain()),
    });
    this.#stopEvents = forwardEvents(scene, room, this.view);
  }

  update(): void {
    this.view.update();
    this.#templates.sweep(this.view);
  }

  end(): void {
    this.#stopEvents();
    this.view.dispose();
    this.#templates.sweep(null);
    this.#giveCameraBack();
    this.room.leave();
  }
}
