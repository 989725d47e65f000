import { Group, MathUtils, type Object3D, type PerspectiveCamera, type WebGLRenderer } from 'three';
import type { World } from '../../shared/api/definition.ts';
import type { ObjectId } from '../../shared/api/names.ts';
import type { Player, RoomObject } from '../../shared/api/views.ts';
import { expected } from '../../shared/world/basic-fields.ts';
import type { Hand, Room } from '../core/api.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import type { Voice } from '../voice/api.ts';
import { type AlignOptions, connectXR, type Landmark, type XRConnection, type XROptions } from '../webxr/index.ts';
import { Aligning } from './aligning.ts';
import { type Avatar, Avatars } from './avatars.ts';
import { departureOf } from './departure.ts';
import { Desktop, type DesktopControls } from './desktop/controls.ts';
import { isOthers } from './desktop/landing.ts';
import type { DesktopOptions } from './desktop/options.ts';
import { plainFigure } from './figure.ts';
import { Guides } from './guides.ts';
import { Highlight } from './highlight.ts';
import { type Hud, type HudOptions, RoomHud } from './hud/hud.ts';
import { RecordingBadge } from './hud/recording-badge.ts';
import { UrgentLine } from './hud/urgent-line.ts';
import { speaker } from './hud/words.ts';
import { ObjectMeshes } from './objects.ts';
import { Straying } from './straying.ts';
import { holdVoice, type VoiceOption } from './view-voice.ts';
import { showWatchedRoom, type WatchedView, type WatchedViewOptions } from './watching/view.ts';

/** What `showRoom` draws with, and how it behaves. */
export interface ViewOptions<W extends World = World> extends XROptions<W>, DesktopOptions<W> {
  readonly renderer: Pick<WebGLRenderer, 'domElement' | 'xr'>;
  /** The scene to draw in. Its coordinates are room space. */
  readonly scene: Object3D;
  readonly camera: PerspectiveCamera;
  /** Called once for each object, spawned ones too. Return `undefined` for a plain mesh, or null for none. */
  readonly mesh?: (object: RoomObject<W>) => Object3D | null | undefined;
  /** Whether ropes and springs are drawn. Default true. */
  readonly ropes?: boolean;
  /** Whether strokes are drawn. Default true. */
  readonly strokes?: boolean;
  /** Called once for each player. `plain` makes the default avatar, to change or add to. */
  readonly avatar?: (player: Player<W>, plain: () => Avatar) => Avatar;
  /** Whether what is in focus or prompted gets an outline. Default true. */
  readonly highlight?: boolean;
  /** Shows prompts, notices, a hold's progress and lock markers, on the page and in a headset. Default false. */
  readonly hud?: boolean | HudOptions<W>;
  /** Whether a badge says so while the room is being recorded, even without `hud`. Default true. */
  readonly recordingBadge?: boolean;
  /** Turns voice on: `connectVoice` itself, a function that calls it, or what it gave. */
  readonly voice?: VoiceOption<Room<W>>;
  /** Calls `view.align` as a passthrough session starts, unless the last visit or a neighbour aligns the player first. */
  readonly align?: AlignOptions & { readonly place: Landmark };
  /** After a transfer, the view of the room that the player left. It is disposed of, and this one fades in and carries on. */
  readonly from?: Pick<RoomView, 'dispose'> | undefined;
}

/** A room, shown in a three.js scene. */
export interface RoomView<W extends World = World> {
  /** Call in the renderer's animation loop, before drawing. It calls `room.setPose` and `room.update`. */
  update(timeMs?: number): void;
  /** The camera's parent, on the floor. Set `rotation.y` to turn the player. */
  readonly rig: Object3D;
  /** Null outside an XR session. */
  readonly xr: XRConnection | null;
  /** Null inside an XR session. */
  readonly desktop: DesktopControls<W> | null;
  /** Null without the `hud` option. */
  readonly hud: Hud | null;
  /** Null without the `voice` option, and once the voice has closed. */
  readonly voice: Voice | null;
  /**
   * Asks a player in passthrough where `place` really is. They point at a table or, for two points, touch both in turn.
   * False if they cancel with B or Y, are asked again, or are not in passthrough.
   */
  align(place: Landmark, options?: AlignOptions): Promise<boolean>;
  /** Has a mesh follow an object, in place of the one that it had. Null shows nothing, and undefined asks the `mesh` option again. */
  bind(id: ObjectId<W>, mesh: Object3D | null | undefined): void;
  meshOf(id: ObjectId<W>): Object3D | null;
  /** Takes everything out of the scene and stops listening. It does not leave the room. */
  dispose(): void;
}

/** What a view hands on to the next room's. */
const handovers = new WeakMap<object, () => { room: Room; fov: number; desktop: Desktop | null }>();
/** Views that are giving way to another of the same room. */
const holding = new WeakSet<object>();

/** Disposes of a view, and leaves what a mouse holds in its hands. */
export function disposeHolding(view: Pick<RoomView, 'dispose'>): void {
  holding.add(view);
  view.dispose();
}

const SIDES = ['left', 'right'] as const;
const FREE = 0xfff2b0;
const TAKEN = 0xff5a4d;
const ARRIVAL_MS = 400;
const DARK_FRAMES = 3;

/** Shows a watched room, through a camera that flies freely or follows a player, or in a headset. */
export function showRoom<W extends World>(room: WatchedRoom<W>, options: WatchedViewOptions<W>): WatchedView<W>;
/** Shows a room's objects and players, and lets the player act with a headset or with mouse and keyboard. */
export function showRoom<W extends World>(room: Room<W>, options: ViewOptions<W>): RoomView<W>;
export function showRoom(room: Room | WatchedRoom, options: ViewOptions | WatchedViewOptions): RoomView | WatchedView {
  return room.me === null
    ? showWatchedRoom(room, options as WatchedViewOptions)
    : showJoinedRoom(room, options as ViewOptions);
}

function showJoinedRoom(room: Room, options: ViewOptions): RoomView {
  const { renderer, scene, camera, avatar = (_player, plain): Avatar => plain() } = options;
  const hudOptions = typeof options.hud === 'object' ? options.hud : {};
  const say = speaker(hudOptions);
  const before = options.from && handovers.get(options.from)?.();
  if (options.from && !before) expected('from', 'the view that showRoom gave for the last room', options.from);
  options.from?.dispose();
  const root = new Group();
  const rig = new Group();
  const objects = new ObjectMeshes(room, root, options);
  const avatars = new Avatars(room, root, (player) => avatar(player, () => plainFigure(player)), options);
  const highlights = { left: new Highlight(), right: new Highlight(), prompt: new Highlight() };
  const guides = new Guides();
  const aligning = new Aligning(rig);
  const straying = new Straying(room);
  rig.rotation.order = 'YXZ';
  scene.add(
    root.add(rig.add(camera), guides.group, aligning.group, ...Object.values(highlights).map(({ group }) => group)),
  );
  renderer.xr.enabled = true;

  let xr: XRConnection | null = null;
  let desktop: Desktop | null = null;
  // Controls let go of what is held as they end, so a headset that arrives with full hands must not start at a desk.
  if (!before || !renderer.xr.isPresenting) desktop = new Desktop(room, rig, camera, renderer.domElement, options, say);
  if (before?.desktop) desktop?.carryOn(before.desktop);
  const hud = options.hud ? new RoomHud(room, { root, camera, canvas: renderer.domElement }, hudOptions, say) : null;
  // A session overwrites the camera's lens with the headset's.
  let fov = before?.fov ?? camera.fov;
  /** How much is left of the fade that a transfer ends with. */
  let arriving = before && before.room !== room ? 1 : 0;
  let lastMs = Infinity;
  let darkFrames = arriving * DARK_FRAMES;
  let isDisposed = false;

  /** In passthrough, the rig's height to go back to, since an alignment may put the real floor anywhere. */
  let floorY: number | null = null;
  const stopFollowing = room.on('moved', ({ position, cause }) => {
    if (floorY !== null && cause === 'teleport') floorY = position[1];
  });

  const voice = holdVoice(room, options, hud, say);
  const guidance = new UrgentLine(camera, hud);
  const badge = new RecordingBadge(camera, renderer.domElement);
  const onButton: XROptions['onButton'] = (button, down, hand) =>
    (down && aligning.press(button, hand === room.hands.left ? 'left' : 'right')) ||
    options.onButton?.(button, down, hand);

  function isPassthrough(): boolean {
    return !!xr && (renderer.xr.getSession()?.environmentBlendMode ?? 'opaque') !== 'opaque';
  }

  /** A game may ask as the session starts, before the view's first frame in it. */
  function followSession(): void {
    if (renderer.xr.isPresenting && !xr) enterXR();
    else if (!renderer.xr.isPresenting && !desktop) leaveXR();
  }

  function enterXR(): void {
    if (desktop) fov = camera.fov;
    desktop?.dispose();
    desktop = null;
    // Not a copy, because the game may change its options later.
    xr = connectXR(room, Object.create(options, { onButton: { value: onButton } }));
    floorY = isPassthrough() ? rig.position.y : null;
    if (options.align && isPassthrough()) void aligning.ask(xr, options.align.place, options.align, true);
  }

  function leaveXR(): void {
    aligning.cancel();
    rig.updateMatrix();
    xr?.dispose();
    rig.position.y = floorY ?? rig.matrix.elements[13];
    xr = null;
    camera.fov = fov;
    camera.updateProjectionMatrix();
    desktop = new Desktop(room, rig, camera, renderer.domElement, options, say);
    desktop.takeOver();
  }

  function updateXR(connection: XRConnection): void {
    const frame = renderer.xr.getFrame();
    const space = renderer.xr.getReferenceSpace();
    if (!frame || !space) return;
    rig.updateMatrix();
    connection.update(frame, space, rig.matrix.elements);
    rig.matrix.decompose(rig.position, rig.quaternion, rig.scale);
    aligning.update(frame, space);
  }

  /**
   * A new world's first frames compile its shaders, and can take longer than a grip lasts without poses. The room waits
   * for a player's first poses, so these frames send none.
   */
  function warmUp(): void {
    const { position } = room.me.head;
    if (xr) rig.position.fromArray(position).sub(camera.position);
    objects.update();
    avatars.update(null, undefined);
    guides.showFade(1, position);
  }

  function highlight(side: 'left' | 'right'): void {
    const hand = room.hands[side] as Hand;
    const focus = desktop ? (desktop.hand === hand ? desktop.focus : null) : hand.held ? null : hand.focus;
    const wanted = focus && focus !== room.prompt?.object && options.highlight !== false;
    const object = wanted ? room.objects.get(focus) : undefined;
    const mine = !object || !isOthers(room, object) || object.offeredTo === 'anyone' || object.offeredTo === room.me.id;
    highlights[side].show(object ? objects.get(object.id) : null, mine ? FREE : TAKEN);
    guides.showRay(side, hand.held ? null : xr?.poses[side]?.aim);
  }

  function highlightPrompt(): void {
    const { prompt } = room;
    // What the cursor is on comes first.
    const passedOver = desktop?.focus && desktop.focus !== prompt?.object;
    const busy = room.using.object !== null && room.using.phase !== 'holding';
    const shown = prompt && !passedOver && !busy && options.highlight !== false;
    highlights.prompt.show(shown ? objects.get(prompt.object) : null, prompt?.usable ? FREE : TAKEN);
  }

  const view: RoomView = {
    rig,
    hud,
    get xr(): XRConnection | null {
      return xr;
    },
    get desktop(): DesktopControls | null {
      return desktop;
    },
    get voice(): Voice | null {
      return voice.current();
    },
    update(timeMs: number = performance.now()): void {
      followSession();
      if (darkFrames-- > 0) return warmUp();
      if (xr) updateXR(xr);
      desktop?.update(timeMs);
      objects.update();
      voice.update();
      voice.current()?.update();
      avatars.update(voice.current(), xr?.colocated);
      SIDES.forEach(highlight);
      highlightPrompt();
      const phrase = aligning.phrase ?? (straying.isAstray(timeMs) && isPassthrough() ? 'astray' : null);
      guidance.show(phrase ? say(phrase) : '');
      badge.show(room.recording && options.recordingBadge !== false ? say('recording') : '', xr !== null);
      hud?.update(timeMs, desktop, xr, isPassthrough());
      const arc = xr?.teleportAim ?? desktop?.arc;
      if (arc) guides.showArc(arc, xr !== null);
      // A slow frame must not use the fade up.
      arriving -= MathUtils.clamp(timeMs - lastMs, 0, 50) / ARRIVAL_MS;
      lastMs = timeMs;
      const fade = departureOf(room) === 'joining' ? 1 : Math.max(arriving, xr?.fade ?? desktop?.fade ?? 0);
      guides.showFade(fade, room.me.head.position);
    },
    align(place: Landmark, given: AlignOptions = {}): Promise<boolean> {
      followSession();
      return xr && isPassthrough() ? aligning.ask(xr, place, given, false) : Promise.resolve(false);
    },
    bind: (id: string, mesh: Object3D | null | undefined): void => objects.bind(id, mesh),
    meshOf: (id: string): Object3D | null => objects.get(id),
    dispose(): void {
      if (isDisposed) return;
      isDisposed = true;
      desktop?.dispose(holding.has(view));
      for (const part of [xr, hud, objects, avatars, guides, ...Object.values(highlights)]) part?.dispose();
      for (const part of [voice, aligning, straying, guidance, badge]) part.dispose();
      stopFollowing();
      camera.removeFromParent();
      root.removeFromParent();
    },
  };
  handovers.set(view, () => ({ room, fov: xr || !desktop ? fov : camera.fov, desktop }));
  return view;
}
