import type { Camera } from 'three';
import { Banner } from './banner.ts';
import type { NoticeHud } from './notice-board.ts';

/** A line that a player in a headset cannot do without, so it is shown even without the HUD. */
export class UrgentLine {
  readonly #camera: Camera;
  readonly #hud: NoticeHud | null;
  #banner: Banner | null = null;

  constructor(camera: Camera, hud: NoticeHud | null) {
    this.#camera = camera;
    this.#hud = hud;
  }

  /** Call on every frame. */
  show(text: string): void {
    if (this.#hud) return this.#hud.notify(text, 1);
    if (text) this.#banner ??= new Banner(this.#camera);
    this.#banner?.show({ caption: text, prompt: '', notices: [], progress: null });
  }

  dispose(): void {
    this.#banner?.dispose();
  }
}
