import { type Camera, type Object3D, PerspectiveCamera, type WebGLRenderer } from 'three';
import type { Room } from '../core/api.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import { internalsOf } from '../internals.ts';
import { disposeHolding, type RoomView, showRoom, type ViewOptions } from '../three/view.ts';

/** What a canvas of react-three-fiber has. */
export interface Stage {
  readonly gl: WebGLRenderer;
  readonly scene: Object3D;
  readonly camera: Camera;
}

export type Settings = Omit<ViewOptions, 'renderer' | 'scene' | 'camera' | 'from'>;

/** A canvas that is mounted again takes this long at most to start. Until then, the player keeps what they hold. */
const REMOUNT_MS = 2000;

/** The latest of each scene, and of each joined room. */
const showings = new WeakMap<object, Showing>();

/** The settings that a view reads only as it is made. */
export function layoutOf({ hud, voice, ropes, strokes, timeline }: Settings & { timeline?: boolean }): string {
  return JSON.stringify([hud ?? false, !!voice, ...[ropes, strokes, timeline].map((flag) => flag !== false)]);
}

/** A view in a canvas. It outlasts its component for a moment, so that mounting again disturbs nothing. */
export class Showing {
  readonly room: Room | WatchedRoom;
  readonly view: RoomView;
  readonly #renderer: WebGLRenderer;
  readonly #camera: PerspectiveCamera;
  readonly #layout: string;
  readonly #putCameraBack: () => void;
  #settings: { readonly current: Settings };
  /** The view reads most of these as it needs them, so they follow the latest render. */
  readonly #options: ViewOptions;
  #applied: Settings;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isOver = false;
  /** How far up the player was looking when it ended. */
  #pitch = 0;

  /** Call `release` when done. */
  static hold(room: Room | WatchedRoom, stage: Stage, settings: { readonly current: Settings }): Showing {
    const here = showings.get(stage.scene);
    // In a session, @react-three/xr makes the headset's camera the canvas's.
    const camera = 'isArrayCamera' in stage.camera ? (here ? here.#camera : new PerspectiveCamera()) : stage.camera;
    if (!('isPerspectiveCamera' in camera)) throw new TypeError('RoomScene: the canvas needs a perspective camera');
    const fits = here?.room === room && here.#camera === camera && here.#layout === layoutOf(settings.current);
    if (!fits || here.#isOver) return new Showing(room, stage, camera as PerspectiveCamera, settings, here);
    clearTimeout(here.#timer);
    here.#settings = settings;
    return here;
  }

  private constructor(
    room: Room | WatchedRoom,
    { gl, scene }: Stage,
    camera: PerspectiveCamera,
    settings: { readonly current: Settings },
    here: Showing | undefined,
  ) {
    const sameRoom = showings.get(room);
    const isTransfer = here && !here.#isOver && room.me && here.room.me && internalsOf(here.room).client.onward;
    const before = sameRoom ?? (isTransfer ? here : undefined);
    if (here) here.#end();
    if (sameRoom) {
      sameRoom.#end();
      clearTimeout(sameRoom.#timer);
    }
    this.room = room;
    this.#renderer = gl;
    this.#camera = camera;
    this.#settings = settings;
    this.#layout = layoutOf(settings.current);
    const { parent } = camera;
    const [position, rotation] = [camera.position.clone(), camera.rotation.clone()];
    this.#putCameraBack = (): void => {
      parent?.add(camera);
      camera.position.copy(position);
      camera.rotation.copy(rotation);
    };
    // A canvas points its camera at the origin. Here the rig turns, and the camera only looks up and down.
    camera.rotation.set(before ? before.#pitch : 0, 0, 0);
    this.#applied = settings.current;
    this.#options = {
      ...settings.current,
      renderer: gl,
      scene,
      camera,
      from: before?.view,
      mesh: (object) => this.#settings.current.mesh?.(object),
      avatar: (player, plain) => this.#settings.current.avatar?.(player, plain) ?? plain(),
    };
    this.view = showRoom(room as Room, this.#options);
    showings.set(scene, this);
    if (room.me) showings.set(room, this);
  }

  /** `drawing` is the camera that the canvas draws this frame with. */
  update(drawing: Camera): void {
    if (this.#isOver) return;
    this.#follow(this.#settings.current);
    const { xr } = this.#renderer;
    const isHeadsets = xr.isPresenting && drawing === xr.getCamera();
    // Drawing would have done this, had it been given the view's camera.
    if (isHeadsets) xr.updateCamera(this.#camera);
    this.view.update();
    const { rig } = this.view;
    const origin = xr.getCamera().parent;
    if (!origin && isHeadsets) rig.add(drawing);
    else if (origin === rig && !isHeadsets) rig.remove(xr.getCamera());
    else if (origin && origin !== rig) {
      // An <XROrigin>, which then carries its children along with the player.
      origin.position.copy(rig.position);
      origin.quaternion.copy(rig.quaternion);
    }
  }

  release(): void {
    if (this.#isOver) return;
    this.#timer = setTimeout(() => this.#end());
  }

  #follow(settings: Settings): void {
    if (settings === this.#applied) return;
    const { mesh, avatar } = this.#options;
    for (const name of Object.keys(this.#applied)) Reflect.deleteProperty(this.#options, name);
    Object.assign(this.#options, settings, { mesh, avatar });
    this.#applied = settings;
  }

  #end(): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#pitch = this.#camera.rotation.x;
    clearTimeout(this.#timer);
    const { room, view } = this;
    for (const child of [...view.rig.children]) if ('isArrayCamera' in child) child.removeFromParent();
    disposeHolding(view);
    this.#putCameraBack();
    if (!room.me) return;
    this.#timer = setTimeout(() => {
      showings.delete(room);
      for (const hand of Object.values(room.hands)) if (hand.held) void hand.cancel();
    }, REMOUNT_MS);
  }
}
