import { Group, MathUtils, type Object3D, Quaternion, Vector3 } from 'three';
import type { World } from '../../../shared/api/definition.ts';
import type { PlayerId } from '../../../shared/api/names.ts';
import { newPose } from '../../../shared/math/pose.ts';
import { declared } from '../../../shared/world/compiled.ts';
import { EYE_HEIGHT } from '../../../shared/world/limits.ts';
import type { WatchedRoom } from '../../core/watched-room.ts';
import type { Replay } from '../../replay/api.ts';
import type { Voice } from '../../voice/api.ts';
import { type Avatar, Avatars } from '../avatars.ts';
import { plainFigure } from '../figure.ts';
import { NoticeBoard, type NoticeHud } from '../hud/notice-board.ts';
import { speaker, type Wording } from '../hud/words.ts';
import { ObjectMeshes } from '../objects.ts';
import type { RoomView, ViewOptions } from '../view.ts';
import { holdVoice, type VoiceOption } from '../view-voice.ts';
import { Flight } from './flight.ts';
import { Following } from './following.ts';
import { Sticks } from './sticks.ts';
import type { Timeline } from './timeline/timeline.ts';

/** What `showRoom` draws a watched room with. */
export type WatchedViewOptions<W extends World = World> = Pick<
  ViewOptions<W>,
  'renderer' | 'scene' | 'camera' | 'mesh' | 'ropes' | 'strokes' | 'avatar' | 'moveSpeed' | 'touchControls'
> & {
  readonly voice?: VoiceOption<WatchedRoom<W>>;
  /** Whether a replay gets a timeline. Default true. */
  readonly timeline?: boolean;
  /** Shows your caption and notices, and a lost or closed connection. */
  readonly hud?: boolean | Pick<Wording<W>, 'words'>;
};

/** A watched room, shown in a three.js scene. */
export interface WatchedView<W extends World = World>
  extends Pick<RoomView<W>, 'update' | 'rig' | 'bind' | 'meshOf' | 'voice' | 'dispose'> {
  /** The player whom the camera follows. Null frees it, as does steering it or that player's leaving. */
  following: PlayerId | null;
  /** Null without the `hud` option. */
  readonly hud: NoticeHud | null;
}

const point = new Vector3();
const turn = new Quaternion();

export function showWatchedRoom(room: WatchedRoom, options: WatchedViewOptions): WatchedView {
  const { renderer, scene, camera, moveSpeed = 2.5, avatar = (_player, plain): Avatar => plain() } = options;
  const say = speaker(typeof options.hud === 'object' ? options.hud : {});
  const root = new Group();
  const rig = new Group();
  let { world } = room;
  let objects = new ObjectMeshes(room, root, options);
  const avatars = new Avatars(room, root, (player) => avatar(player, () => plainFigure(player)), options);
  const flight = new Flight(rig, camera, renderer.domElement, say);
  const sticks = new Sticks(rig, camera);
  const follower = new Following(room, rig, camera);
  const hud = options.hud ? new NoticeBoard(room, { root, camera, canvas: renderer.domElement }, say) : null;
  const voice = holdVoice(room, options, hud, say);
  const ears = newPose();
  const [spawn] = declared(room.world).spawns;
  rig.rotation.order = 'YXZ';
  if (spawn) rig.position.fromArray(spawn.position);
  if (spawn?.rotation) rig.quaternion.fromArray(spawn.rotation);
  camera.position.set(0, EYE_HEIGHT, 0);
  scene.add(root.add(rig.add(camera)));
  renderer.xr.enabled = true;

  let timeline: Timeline | null = null;
  let isDisposed = false;
  let following: PlayerId | null = null;
  let lastMs: number | undefined;
  /** The camera's own field of view, while a session has overwritten it with the headset's. */
  let fov: number | null = null;

  function leaveXR(): void {
    camera.fov = fov as number;
    camera.updateProjectionMatrix();
    camera.position.set(0, EYE_HEIGHT, 0);
    camera.rotation.set(0, 0, 0);
    fov = null;
  }

  function moveCamera(seconds: number): void {
    const session = renderer.xr.isPresenting ? renderer.xr.getSession() : null;
    if (session) fov ??= camera.fov;
    else if (fov !== null) leaveXR();
    flight.showPad(!session && options.touchControls !== false);
    const steered = session
      ? sticks.update(session.inputSources, moveSpeed, seconds)
      : flight.update(moveSpeed, seconds);
    const player = steered || following === null ? undefined : room.players.get(following);
    if (!player) following = null;
    else if (session) follower.jump(player.head);
    else follower.glide(player.head, seconds);
  }

  function listen(): void {
    const current = voice.current();
    if (!current) return;
    point.copy(camera.position).applyQuaternion(rig.quaternion).add(rig.position).toArray(ears.position);
    turn.multiplyQuaternions(rig.quaternion, camera.quaternion).toArray(ears.rotation);
    current.update(ears);
  }

  /** A replay goes on across a deploy, after which a kind may have another shape. */
  function followWorld(): void {
    if (room.world === world) return;
    world = room.world;
    objects.dispose();
    objects = new ObjectMeshes(room, root, options);
  }

  const view: WatchedView = {
    rig,
    hud,
    get voice(): Voice | null {
      return voice.current();
    },
    get following(): PlayerId | null {
      return following;
    },
    set following(id: PlayerId | null) {
      if (id !== following) follower.restart();
      following = id;
    },
    update(timeMs: number = performance.now()): void {
      room.update();
      followWorld();
      objects.update();
      avatars.update(voice.current());
      moveCamera(MathUtils.clamp((timeMs - (lastMs ?? timeMs)) / 1000, 0, 0.1));
      lastMs = timeMs;
      voice.update();
      listen();
      timeline?.update();
      hud?.draw(timeMs, renderer.xr.isPresenting);
    },
    bind: (id, mesh): void => objects.bind(id, mesh),
    meshOf: (id): Object3D | null => objects.get(id),
    dispose(): void {
      isDisposed = true;
      for (const part of [timeline, flight, objects, avatars, voice, hud]) part?.dispose();
      camera.removeFromParent();
      root.removeFromParent();
    },
  };
  if ('seek' in room && options.timeline !== false && typeof document !== 'undefined') {
    void import('./timeline/timeline.ts').then(({ Timeline }) => {
      if (!isDisposed) timeline = new Timeline(room as Replay, view, options);
    });
  }
  return view;
}
