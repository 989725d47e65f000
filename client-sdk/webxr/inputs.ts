import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { PoseInput } from '../../shared/api/views.ts';
import { newPose } from '../../shared/math/pose.ts';
import { clamp, FORWARD, newVec3 } from '../../shared/math/vectors.ts';
import type { Button } from '../controls/actions.ts';
import type { HandButtons } from './buttons.ts';
import { type RigMatrix, readTransform } from './rig.ts';

/** The published types lack this part of the hand input module. */
type HandFrame = XRFrame & { fillPoses?(spaces: XRSpace[], base: XRSpace, transforms: Float32Array): boolean };

const JOINTS = 25;
/** On a touchpad that also stands in for the stick, the rim is for walking and turning. */
const PAD_MIDDLE = 0.7;
const pointer = newPose();
const transforms = new Float32Array(16 * JOINTS);

/** One of the player's two hands, and the XR input source that drives it for now. */
export class HandInput {
  readonly buttons: HandButtons;
  source: XRInputSource | null = null;
  /** This frame's pose in room space, or null. */
  pose: PoseInput | null = null;
  /** The browser sends `select` or `squeeze` only for a press that the player ended, not for one cut short. */
  completed = false;
  /** The pose is a new source's, or real again after being estimated. */
  jumped = false;
  #steady = false;
  #emulated = false;
  /** The button that a press of the touchpad began as. Undefined while it is up. */
  #padButton: Button | null | undefined;
  readonly #pose = {
    ...newPose(),
    aim: { origin: newVec3(), direction: newVec3() },
    joints: null as Float32Array | null,
  };
  readonly #joints = new Float32Array(3 * JOINTS);

  constructor(buttons: HandButtons) {
    this.buttons = buttons;
  }

  use(source: XRInputSource | null): void {
    // A player who is transferred arrives with the button still down.
    if (source && isGripping(source) && this.buttons.hand.held) this.buttons.keep();
    // The hand that went out of view may be back.
    else if (!(this.buttons.interrupted && source && isHand(source))) this.buttons.abandon();
    this.#take(source);
  }

  /** The browser has removed the source, which it may do whenever a tracked hand is out of view. */
  lose(): void {
    if (this.source && isHand(this.source)) this.buttons.interrupt();
    else this.buttons.abandon();
    this.#take(null);
  }

  #take(source: XRInputSource | null): void {
    this.source = source;
    this.#padButton = undefined;
    this.pose = null;
    this.completed = false;
    this.#steady = false;
  }

  read(frame: HandFrame, space: XRReferenceSpace, rig: RigMatrix, fingers: boolean | undefined): void {
    const { source } = this;
    this.pose = null;
    this.jumped = false;
    if (!source) return;
    const grip = frame.getPose(source.gripSpace ?? source.hand?.get('wrist') ?? source.targetRaySpace, space);
    if (!grip) return;
    const { x, y, z } = grip.transform.position;
    // Some runtimes report a lost hand at the exact origin.
    if (x === 0 && y === 0 && z === 0) return;
    this.jumped = !this.#steady || (this.#emulated && !grip.emulatedPosition);
    this.#steady = true;
    this.#emulated = grip.emulatedPosition;
    readTransform(this.#pose, grip.transform, rig);
    readTransform(pointer, (frame.getPose(source.targetRaySpace, space) ?? grip).transform, rig);
    vec3.copy(this.#pose.aim.origin, pointer.position);
    vec3.transformQuat(this.#pose.aim.direction, FORWARD, pointer.rotation);
    const tracked = fingers && source.hand && frame.fillPoses?.([...source.hand.values()], space, transforms);
    for (let i = 0; tracked && i < JOINTS; i++) {
      for (let axis = 0; axis < 3; axis++) pointer.position[axis] = transforms[16 * i + 12 + axis] as number;
      this.#joints.set(vec3.transformMat4(pointer.position, pointer.position, rig as Float32Array), 3 * i);
    }
    this.#pose.joints = tracked ? this.#joints : null;
    this.pose = this.#pose;
  }

  /** Buttons beyond trigger and squeeze have no events. The indices are those of the `xr-standard` mapping. */
  poll(): void {
    const buttons = this.source && standardButtons(this.source);
    if (!buttons) return;
    // A controller with fewer than two face buttons has the halves of its touchpad instead.
    if (buttons.length > 5 || !buttons[2]?.pressed) this.#padButton = undefined;
    else if (this.#padButton === undefined) this.#padButton = padHalf(this.source?.gamepad?.axes ?? []);
    this.buttons.set('stick', !!buttons[3]?.pressed);
    this.buttons.set('primary', buttons[4]?.pressed || this.#padButton === 'primary');
    this.buttons.set('secondary', buttons[5]?.pressed || this.#padButton === 'secondary');
  }

  /** Axis 0 is to the right and 1 is backwards. A touchpad stands in for a missing stick. */
  stick(axis: 0 | 1): number {
    // The axes of a touch on a screen are its place.
    const axes = this.source?.targetRayMode === 'tracked-pointer' ? this.source.gamepad?.axes : undefined;
    return axes?.[axes.length > 2 ? axis + 2 : axis] || 0;
  }

  pulse(strength: number, durationMs: number): void {
    const gamepad = this.source?.gamepad;
    const magnitude = clamp(strength, 0, 1);
    const effect = { duration: durationMs, strongMagnitude: magnitude, weakMagnitude: magnitude };
    // Browsers have either member, or both. They reject a pulse while the session is blurred.
    const playing =
      gamepad?.hapticActuators?.[0]?.pulse?.(magnitude, durationMs) ??
      gamepad?.vibrationActuator?.playEffect?.('dual-rumble', effect);
    playing?.catch(() => {});
  }
}

/** The halves lie as the face buttons do: B above A. */
function padHalf(axes: readonly number[]): Button | null {
  const [x = 0, y = 0] = axes;
  if (axes.length <= 2 && Math.hypot(x, y) > PAD_MIDDLE) return null;
  return y < 0 ? 'secondary' : 'primary';
}

/** Without the `hand-tracking` feature a hand has no joints, and only its profiles give it away. */
export function isHand(source: XRInputSource): boolean {
  return (
    !isTransient(source) && (!!source.hand || source.profiles.some((profile) => profile.startsWith('generic-hand')))
  );
}

/** Tracked hands may have a gamepad too. */
function standardButtons(source: XRInputSource): readonly GamepadButton[] | null {
  return source.gamepad?.mapping === 'xr-standard' && !isHand(source) ? source.gamepad.buttons : null;
}

/** Whether it has a squeeze button. One that lacks it may still list a placeholder, which only its profile gives away. */
export function isController(source: XRInputSource): boolean {
  return (
    (standardButtons(source)?.length ?? 0) > 1 &&
    (source.profiles.find((profile) => profile.startsWith('generic-trigger'))?.includes('squeeze') ?? true)
  );
}

/** A transient pointer lives only for as long as its pinch. */
export function isGripping(source: XRInputSource): boolean | undefined {
  return isTransient(source) || source.gamepad?.buttons[+isController(source)]?.pressed;
}

function isTransient(source: XRInputSource): boolean {
  return source.targetRayMode === 'transient-pointer' || source.targetRayMode === 'screen';
}

function takes(input: HandInput, source: XRInputSource): boolean {
  // On Vision Pro the tracked hand sends no events: a pointer that lives for one pinch takes its place.
  return !input.source || (isTransient(source) && !isTransient(input.source) && !input.buttons.gripping);
}

/** The hand that a source drives, by the source's identity. It is given one if one is free. */
export function inputFor(source: XRInputSource, left: HandInput, right: HandInput): HandInput | null {
  if (left.source === source) return left;
  if (right.source === source) return right;
  const { handedness } = source;
  const input =
    handedness !== 'left' && takes(right, source) ? right : handedness !== 'right' && takes(left, source) ? left : null;
  input?.use(source);
  return input;
}
