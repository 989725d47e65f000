import type { Camera, Object3D, WebGLRenderer } from 'three';
import type { Replay } from '../../../replay/api.ts';
import { Controls, type Follower } from './controls.ts';
import { HeadsetBar } from './headset-bar.ts';
import { PageBar } from './page-bar.ts';

interface Stage {
  readonly renderer: Pick<WebGLRenderer, 'domElement' | 'xr'>;
  readonly camera: Camera;
}

/** A replay's controls, on the page or in a headset. */
export class Timeline {
  readonly #controls: Controls;
  readonly #rig: Object3D;
  readonly #stage: Stage;
  #bar: PageBar | HeadsetBar | null = null;

  constructor(replay: Replay, view: Follower & { readonly rig: Object3D }, stage: Stage) {
    this.#controls = new Controls(replay, view);
    this.#rig = view.rig;
    this.#stage = stage;
  }

  update(): void {
    const { renderer, camera } = this.#stage;
    const { xr, domElement } = renderer;
    if (!this.#bar || this.#bar instanceof HeadsetBar !== xr.isPresenting) {
      this.#bar?.dispose();
      this.#bar = xr.isPresenting
        ? new HeadsetBar(this.#controls, xr, this.#rig, camera)
        : new PageBar(this.#controls, domElement);
    }
    this.#bar.update();
  }

  dispose(): void {
    this.#bar?.dispose();
  }
}
