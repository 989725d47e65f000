/// <reference types="webxr" preserve="true" />

import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { World } from '../../shared/api/definition.ts';
import type { PlayerId } from '../../shared/api/names.ts';
import type { PoseInput } from '../../shared/api/views.ts';
import { newPose } from '../../shared/math/pose.ts';
import {
  clamp,
  newQuat,
  newVec3,
  type ReadonlyQuat,
  type ReadonlyVec3,
  type Vec3,
  yawOf,
} from '../../shared/math/vectors.ts';
import { finite } from '../../shared/world/basic-fields.ts';
import type { ButtonListener } from '../controls/actions.ts';
import { keepGrips } from '../controls/keep-grips.ts';
import { FADE_MS, type TeleportAim } from '../controls/teleport.ts';
import type { Hand, Room } from '../core/api.ts';
import { internalsOf } from '../internals.ts';
import type { AlignOptions, Landmark } from './alignment.ts';
import { HandButtons } from './buttons.ts';
import { HandInput, inputFor, isController, isGripping, isHand } from './inputs.ts';
import { Locomotion, type LocomotionOptions } from './locomotion.ts';
import type { MixedReality } from './passthrough/index.ts';
import { faceRig, type RigMatrix, readTransform, shiftRig, turnRig } from './rig.ts';

/** How `connectXR` behaves. */
export interface XROptions<W extends World = World> extends LocomotionOptions {
  /** Whether grabs, presses and impacts pulse the controllers. Default true. */
  readonly haptics?: boolean;
  /** Raises a player who is really seated by this many metres. An alignment ends it for that session. Default 0. */
  readonly heightOffset?: number;
  readonly onButton?: ButtonListener<W>;
}

/** A room, driven by whichever XR session its frames come from. */
export interface XRConnection {
  /**
   * Call in every XR frame, in place of `room.setPose` and `room.update`.
   * `rigMatrix` is changed in place when the player is moved: copy it to the camera's parent before drawing.
   */
  update(frame: XRFrame, referenceSpace: XRReferenceSpace, rigMatrix: RigMatrix): void;
  /** The poses last given to the room, with each hand's pointing ray. */
  readonly poses: { readonly [Name in 'head' | 'left' | 'right']: PoseInput | null };
  /** How dark to draw the view, from 0 to 1. */
  readonly fade: number;
  readonly teleportAim: TeleportAim;
  /**
   * From the next frame on, puts a `place` in the room on a `real` one, which is in the reference space. Only the turn about
   * +Y counts. It rejects if either is not a landmark.
   */
  align(place: Landmark, real: Landmark, options?: AlignOptions): Promise<void>;
  /** Whether this session has been aligned: by `align`, from the last visit, or by a player in the same shared space. */
  readonly aligned: boolean;
  /** The players who are in the same physical room and lined up with this one. Do not draw their heads or bodies. */
  readonly colocated: readonly PlayerId[];
  /** `strength` is from 0 to 1. */
  pulse(hand: 'left' | 'right', strength: number, durationMs: number): void;
  /** Lets go of everything, takes `heightOffset` out of the rig, and stops listening. */
  dispose(): void;
}

const PRESS_EVENTS = ['select', 'selectstart', 'selectend', 'squeeze', 'squeezestart', 'squeezeend'] as const;

/** Drives a room's head and hands from WebXR, in any engine. */
export function connectXR<W extends World>(typedRoom: Room<W>, options: XROptions<W> = {}): XRConnection {
  const room = typedRoom as unknown as Room;
  const { onButton, haptics = true } = options as unknown as XROptions;
  const left = new HandInput(new HandButtons(room, room.hands.left as Hand, onButton));
  const right = new HandInput(new HandButtons(room, room.hands.right as Hand, onButton));
  const inputs = [left, right];
  const locomotion = new Locomotion(room, options);
  const head = newPose();
  const shift = newVec3();
  const poses: Record<'head' | 'left' | 'right', PoseInput | null> = { head: null, left: null, right: null };
  const timing = { timeMs: 0, jumped: false };
  let session: XRSession | null = null;
  let space: XRReferenceSpace | null = null;
  let listening = new AbortController();
  /** Where the next tracked frame must put the head, and which height goes with it. */
  let anchor: { position: ReadonlyVec3; height: 'floor' | 'eyes' | 'keep' } | null = null;
  /** The way that it must also face the head. */
  let facing: ReadonlyQuat | null = null;
  /** The player sees the real world, so only the game may move the rig. */
  let passthrough = false;
  let mixed: MixedReality | undefined;
  /** How far the rig has been raised above the player's feet. */
  let lift = 0;
  /** The rig has been put on the real world, at the real height. */
  let placed = false;
  let lastRig: RigMatrix | undefined;
  /** How a deck has carried the player since the rig last followed. */
  const carried = { by: newVec3(), turn: 0 };

  async function loadMixed(): Promise<MixedReality> {
    const code = await import('./passthrough/index.ts');
    mixed ??= new code.MixedReality(room, xr);
    return mixed;
  }

  function raise(height: number): void {
    if (lastRig) lastRig[13] = (lastRig[13] as number) + height - lift;
    lift = height;
  }

  function stayPut(): void {
    anchor ??= { position: newVec3(poses.head ? head.position : room.me.head.position), height: 'keep' };
  }

  function feel(object: string, strength: number): void {
    for (const input of inputs) if (haptics && input.buttons.hand.held === object) input.pulse(strength, 40);
  }

  // A page may draw frames, and so miss the spawn, before it connects a headset.
  const { client } = internalsOf(room);
  if (!client.input.everTracked) {
    const { me } = client;
    anchor = { position: [me.head.position[0], me.floor[1], me.head.position[2]], height: 'floor' };
    // A spawn with no rotation leaves the head unturned, and the player facing as they stand.
    if (me.head.rotation[3] !== 1) facing = yawOf(newQuat(), me.head.rotation) as ReadonlyQuat;
  }

  // No frame may follow, so the room is told at once.
  function suspend(): void {
    for (const input of inputs) input.use(null);
    locomotion.stop();
    poses.left = poses.right = null;
    if (poses.head) room.setPose(poses);
  }

  function end(): void {
    if (!session) return;
    suspend();
    listening.abort();
    mixed?.end();
    placed = false;
    session = space = poses.head = null;
    room.hidden = !!globalThis.document?.hidden;
  }

  function onPress({ type, inputSource }: XRInputSourceEvent): void {
    const starts = type.endsWith('start');
    const known = inputs.some(({ source }) => source === inputSource);
    const input =
      known || (starts && session?.visibilityState === 'visible') ? inputFor(inputSource, left, right) : null;
    if (!input) return;
    const controller = isController(inputSource);
    const ends = type.endsWith('end');
    const selects = type.startsWith('select');
    if (controller && selects) {
      if (starts || ends) input.buttons.set('interact', starts);
    } else if (controller || selects) {
      if (starts) input.buttons.set('grab', true);
      else if (!ends) input.completed = true;
      else if (input.completed) input.buttons.letGo(!controller);
      else if (isHand(inputSource)) input.buttons.interrupt();
      else input.buttons.abandon();
      if (ends) input.completed = false;
    }
  }

  function follow(next: XRSession, nextSpace: XRReferenceSpace): void {
    if (next !== session) {
      end();
      stayPut();
    }
    listening.abort();
    listening = new AbortController();
    const until = { signal: listening.signal };
    session = next;
    space = nextSpace;
    passthrough = (next.environmentBlendMode ?? 'opaque') !== 'opaque';
    if (passthrough) void loadMixed();
    for (const type of PRESS_EVENTS) next.addEventListener(type, onPress, until);
    // First, because on Vision Pro the tracked hand would take the place of its pinch.
    for (const source of next.inputSources) if (isGripping(source)) inputFor(source, left, right);
    next.addEventListener('end', end, until);
    next.addEventListener(
      'visibilitychange',
      () => {
        if (next.visibilityState !== 'visible') suspend();
        room.hidden = next.visibilityState === 'hidden';
      },
      until,
    );
    next.addEventListener(
      'inputsourceschange',
      ({ removed }) => {
        for (const input of inputs) if (input.source && removed.includes(input.source)) input.lose();
      },
      until,
    );
    // A reset may carry no transform, so the head's last place in the room says where the rig must go.
    nextSpace.addEventListener('reset', () => (passthrough && mixed) || stayPut(), until);
  }

  function followDeck(rig: RigMatrix): void {
    const { by, turn } = carried;
    shiftRig(rig, head.position, by);
    if (turn) turnRig(rig, head.position, turn);
    // The pointing rays are drawn after this.
    for (const pose of [poses.left, poses.right])
      if (pose?.aim) vec3.add(pose.aim.origin as Vec3, pose.aim.origin as Vec3, by);
    vec3.zero(by);
    carried.turn = 0;
  }

  function moveRig(rig: RigMatrix, seconds: number): void {
    followDeck(rig);
    if (anchor) {
      const { position, height } = anchor;
      vec3.subtract(shift, position, head.position);
      if (height !== 'eyes') shift[1] = height === 'floor' ? position[1] + lift - (rig[13] as number) : 0;
      shiftRig(rig, head.position, shift);
      if (height === 'floor') locomotion.walker.placed();
      if (height === 'eyes') locomotion.walker.corrected(head.position, (rig[13] as number) - lift, shift[1]);
      if (facing) faceRig(rig, head, facing);
      anchor = facing = null;
      timing.jumped = true;
    }
    if (!passthrough) locomotion.walk(left, rig, head, (rig[13] as number) - lift, seconds);
    if (locomotion.flick(right, rig, head.position, passthrough)) timing.jumped = true;
  }

  function act(input: HandInput): void {
    const { hand } = input.buttons;
    const before = hand.held;
    input.poll();
    input.buttons.update(timing.timeMs, !!input.source && !isController(input.source), input.pose !== null);
    if (haptics && hand.held && !before) input.pulse(0.4, 25);
  }

  const xr = {
    poses,
    teleportAim: locomotion.aim,
    fade: 0,
    aligned: false,
    colocated: [] as readonly PlayerId[],
    align: async (...given: Parameters<XRConnection['align']>): Promise<void> => (await loadMixed()).align(...given),
    update(frame: XRFrame, referenceSpace: XRReferenceSpace, rig: RigMatrix): void {
      if (frame.session !== session || referenceSpace !== space) follow(frame.session, referenceSpace);
      const timeMs = frame.predictedDisplayTime ?? performance.now();
      const deltaMs = clamp(timeMs - timing.timeMs, 0, 100);
      timing.timeMs = timeMs;
      timing.jumped = false;
      xr.fade = Math.max(0, xr.fade - deltaMs / FADE_MS);
      lastRig = rig;
      raise(placed ? 0 : finite(options.heightOffset ?? 0, 'heightOffset'));
      // A page can count as hidden for as long as its headset is in use.
      room.hidden = false;
      const { inputSources, visibilityState } = frame.session;
      if (visibilityState === 'visible') for (const source of inputSources) inputFor(source, left, right);
      const viewer = frame.getViewerPose(referenceSpace);
      if (viewer) {
        readTransform(head, viewer.transform, rig);
        moveRig(rig, deltaMs / 1000);
        if (mixed?.update(frame, referenceSpace, rig, viewer, passthrough)) {
          placed = timing.jumped = true;
          lift = 0;
        }
        readTransform(head, viewer.transform, rig);
      }
      for (const input of inputs) {
        input.read(frame, referenceSpace, rig, room.world.definition.fingers);
        timing.jumped ||= input.jumped;
      }
      poses.head = viewer ? head : null;
      poses.left = anchor ? null : left.pose;
      poses.right = anchor ? null : right.pose;
      room.setPose(poses, timing);
      inputs.forEach(act);
      room.update();
      followDeck(rig);
      locomotion.trace(right.pose?.aim);
    },
    pulse(hand: 'left' | 'right', strength: number, durationMs: number): void {
      (hand === 'left' ? left : right).pulse(strength, durationMs);
    },
    dispose(): void {
      end();
      raise(0);
      for (const unsubscribe of subscriptions) unsubscribe();
    },
  };

  // Last, because a room repeats its first events to each new listener.
  const subscriptions = [
    ...locomotion.walker.subscriptions,
    keepGrips(room),
    room.on('moved', ({ position, rotation, cause }) => {
      if (passthrough && cause !== 'teleport') return;
      facing = rotation ?? facing;
      const keeps = cause === 'resume' && locomotion.walker.isLevelWith(head.position[1]);
      anchor = { position: newVec3(position), height: keeps ? 'keep' : 'floor' };
      if (cause === 'teleport') xr.fade = 1;
    }),
    room.on('carried', ({ by, turn }) => {
      if (passthrough) return;
      vec3.add(carried.by, carried.by, by);
      carried.turn += turn;
      if (anchor) anchor.position = vec3.add(newVec3(), anchor.position, by) as ReadonlyVec3;
    }),
    room.on('corrected', ({ position }) => {
      if (passthrough) return;
      anchor = { position: newVec3(position), height: 'eyes' };
      xr.fade = 1;
    }),
    room.on('impact', ({ object, other, speed }) => {
      feel(object, 0.2 + speed / 6);
      feel(other, 0.2 + speed / 6);
    }),
    room.on('struck', ({ bat, speed }) => feel(bat, 0.2 + speed / 10)),
    room.on('interacted', ({ object }) => feel(object, 0.8)),
    room.on('pressed', ({ object, player }) => {
      if (!haptics || player !== room.me.id) return;
      for (const input of inputs) if (input.buttons.hand.focus === object) input.pulse(0.5, 20);
    }),
  ];
  return xr;
}
