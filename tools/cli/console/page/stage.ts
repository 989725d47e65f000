import {
  Box3,
  Color,
  DirectionalLight,
  HemisphereLight,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from 'three';
import { type WatchedRoom, watchRoom } from '../../../../client-sdk/index.ts';
import { replayRoom } from '../../../../client-sdk/replay/index.ts';
import { showRoom, type WatchedView } from '../../../../client-sdk/three/index.ts';
import { type RecordedWorld, unpackWorld } from '../../../../shared/recording/recorded-world.ts';
import { get } from './api.ts';

const FRAME_MS = 30;
/** How far the overview looks down, and stays from a lone player. */
const OVERVIEW = { pitch: 0.9, leastDistance: 4 };

/** Draws one room or recording at a time, from its world's data alone. */
export class Stage {
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera(55, 1, 0.05, 2000);
  #shown: { readonly room: WatchedRoom; readonly view: WatchedView; readonly start: Vector3 } | null = null;
  #drawnMs = 0;
  #isOnScreen = false;

  constructor(canvas: HTMLCanvasElement, signal: AbortSignal) {
    signal.throwIfAborted();
    const renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer = renderer;
    const sun = new DirectionalLight('#fff4e2', 2.2);
    sun.position.set(4, 10, 7);
    this.#scene.add(sun, new HemisphereLight('#e6efff', '#b9ab98', 2.4));
    this.#scene.background = new Color('#c9d8ea');
    const sizes = new ResizeObserver(() => {
      renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, Math.min(devicePixelRatio, 2));
      this.#camera.aspect = canvas.clientWidth / canvas.clientHeight;
      this.#camera.updateProjectionMatrix();
      renderer.render(this.#scene, this.#camera);
    });
    const places = new IntersectionObserver((entries) => {
      this.#isOnScreen = !!entries.at(-1)?.isIntersecting;
    });
    for (const observer of [sizes, places]) observer.observe(canvas);
    renderer.setAnimationLoop((timeMs) => this.#frame(timeMs));
    signal.addEventListener('abort', () => {
      for (const observer of [sizes, places]) observer.disconnect();
      renderer.setAnimationLoop(null);
      renderer.dispose();
      // A browser allows only a few contexts.
      renderer.forceContextLoss();
    });
  }

  /** Shows the live room until `signal` aborts. */
  async watch(
    path: string,
    signal: AbortSignal,
    say: (text: string) => void,
    closed: (why: { message: string }) => void,
  ): Promise<void> {
    const world = unpackWorld(await get<RecordedWorld>(`${path}/world`));
    const room = await watchRoom(world, `${path}/watch`, { signal, onWaiting: undefined });
    room.on('dropped', () => say('Reconnecting…'));
    room.on('resumed', () => say(''));
    room.on('closed', closed);
    this.#show(room, signal);
  }

  async play(path: string, signal: AbortSignal): Promise<void> {
    this.#show(await replayRoom(path, { signal }), signal);
  }

  follow(id: string): void {
    if (this.#shown) this.#shown.view.following = id as WatchedView['following'];
  }

  /** Looks down on all the players, or else on the first spawn point. */
  overview(): void {
    if (!this.#shown) return;
    const { room, view, start } = this.#shown;
    const heads = Array.from(room.players.values(), ({ head }) => new Vector3().fromArray(head.position));
    const box = new Box3().setFromPoints(heads.length > 0 ? heads : [start]);
    const distance = Math.max(OVERVIEW.leastDistance, 0.75 * box.getSize(new Vector3()).length());
    const back = new Vector3(0, Math.sin(OVERVIEW.pitch), Math.cos(OVERVIEW.pitch));
    const middle = box.getCenter(new Vector3());
    // Indoors it stops short of the walls and the ceiling.
    const hit = room.castRay(middle.toArray(), back.toArray(), { solid: true, maxDistance: distance });
    view.following = null;
    view.rig.rotation.set(0, 0, 0);
    view.rig.position
      .copy(middle)
      .addScaledVector(back, hit ? 0.9 * hit.distance : distance)
      .sub(this.#camera.position);
    this.#camera.rotation.set(-OVERVIEW.pitch - 0.1, 0, 0);
  }

  #show(room: WatchedRoom, signal: AbortSignal): void {
    if (signal.aborted) return room.leave();
    const view = showRoom(room, { renderer: this.#renderer, scene: this.#scene, camera: this.#camera, moveSpeed: 5 });
    this.#shown = { room, view, start: view.rig.position.clone().add(this.#camera.position) };
    view.update();
    this.overview();
    signal.addEventListener('abort', () => {
      this.#shown = null;
      view.dispose();
      room.leave();
    });
  }

  #frame(timeMs: number): void {
    if (timeMs - this.#drawnMs < FRAME_MS) return;
    this.#drawnMs = timeMs;
    this.#shown?.view.update(timeMs);
    if (this.#isOnScreen) this.#renderer.render(this.#scene, this.#camera);
  }
}
