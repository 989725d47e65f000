import { Group, Quaternion, Vector3 } from 'three';
import type { World } from '../../shared/api/definition.ts';
import type { Room } from '../core/api.ts';
import { disposeIcon, microphoneIcon } from './microphone-icon.ts';
import type { RoomView } from './view.ts';

/** Behind the left hand, in its grip space. */
const WRIST = new Vector3(0, 0.09, 0.09);
const REACH = 0.09;
/** A hand that only brushes past must not turn a microphone on. */
const DWELL_MS = 400;
/** Long enough to read a remedy. */
const PROBLEM_MS = 10_000;

const hand = new Vector3();
const turn = new Quaternion();

/** A button that mutes and unmutes `view.voice`. */
export interface MicrophoneButton {
  /** Call on each frame, after `view.update`. */
  update(): void;
  dispose(): void;
}

/**
 * Makes a page's button mute and unmute `view.voice`, and keeps its text current. In a headset there is a badge on the
 * left wrist, which the right hand presses by resting on it. A problem is a notice if the view has a HUD, and otherwise
 * the button's text.
 */
export function microphoneButton<W extends World>(
  room: Room<W>,
  view: RoomView<W>,
  button: HTMLElement,
): MicrophoneButton {
  const [on, off] = [microphoneIcon(true, 0.045), microphoneIcon(false, 0.045)];
  const badge = Object.assign(new Group().add(on, off), { name: 'microphone', visible: false });
  // The hand that presses it would otherwise hide it.
  for (const icon of [on, off]) icon.material.depthTest = false;
  let touchedMs: number | null = null;
  let told = '';
  view.rig.parent?.add(badge);
  button.addEventListener('click', toggle);

  function toggle(): void {
    if (view.voice) view.voice.muted = !view.voice.muted;
    told = '';
  }

  function followWrist(): void {
    const { left, right } = room.me;
    badge.visible = !!(view.xr && view.voice && left);
    if (!badge.visible || !left) return;
    badge.position.copy(WRIST).applyQuaternion(turn.fromArray(left.rotation)).add(hand.fromArray(left.position));
    const isFree = !room.hands.left.held && !room.hands.right.held;
    const touches = isFree && !!right && hand.fromArray(right.position).distanceTo(badge.position) < REACH;
    touchedMs = touches ? (touchedMs ?? performance.now()) : null;
    badge.scale.setScalar(touches ? 1.3 : 1);
    if (touchedMs === null || performance.now() - touchedMs < DWELL_MS) return;
    touchedMs = Infinity;
    toggle();
  }

  return {
    update(): void {
      const { muted = true, problem = null } = view.voice ?? {};
      const message = problem?.message ?? '';
      // A button on a phone has no room for a sentence.
      if (message && message !== told) view.hud?.notify(message, PROBLEM_MS);
      if (message !== told) button.title = told = message;
      const usual = message ? (view.hud ? 'Voice problem' : message) : `Microphone ${muted ? 'off' : 'on'}`;
      const text = room.me.muted ? 'Muted by the room' : usual;
      if (button.textContent !== text) button.textContent = text;
      if (button.ariaPressed !== String(!muted)) button.ariaPressed = String(!muted);
      on.visible = !muted && !room.me.muted;
      off.visible = !on.visible;
      followWrist();
    },
    dispose(): void {
      button.removeEventListener('click', toggle);
      [on, off].forEach(disposeIcon);
      badge.removeFromParent();
    },
  };
}
