import { type Material, Mesh, type Object3D, SphereGeometry, type Sprite } from 'three';
import type { Avatar } from './avatars.ts';
import { disposeIcon, microphoneIcon } from './microphone-icon.ts';

/** Below this a level is the room's noise. */
const SPEAKING = 0.15;
const ICON_METRES = 0.13;
/** The share of the way to the new level that is covered on each frame. */
const SMOOTHING = 0.3;

/** Gives the default avatar a mouth, and its name tag a badge. Nothing is made until the player is in voice. */
export function showSpeech(head: Object3D, label: Sprite, lips: Material): Required<Pick<Avatar, 'speak' | 'dispose'>> {
  let parts: { mouth: Mesh; speaking: Sprite; silenced: Sprite } | null = null;
  let shown = 0;

  function create(): NonNullable<typeof parts> {
    const mouth = new Mesh(new SphereGeometry(1, 12, 8), lips);
    const [speaking, silenced] = [microphoneIcon(true, ICON_METRES), microphoneIcon(false, ICON_METRES)];
    mouth.position.set(0, -0.074, -0.05);
    head.add(mouth);
    for (const icon of [speaking, silenced]) {
      // Moved by its centre, so that it stays beside the name from every side.
      icon.position.copy(label.position);
      icon.center.x = -0.1 - label.scale.x / 2 / ICON_METRES;
      label.parent?.add(icon);
    }
    return { mouth, speaking, silenced };
  }

  return {
    speak(level, muted): void {
      if (!parts && level === 0 && !muted) return;
      parts ??= create();
      shown += (level - shown) * (level > shown ? SMOOTHING : SMOOTHING / 3);
      parts.mouth.scale.set(0.026 * Math.min(1, 8 * shown), 0.003 + 0.02 * shown, 0.014);
      parts.speaking.visible = !muted && shown > SPEAKING;
      parts.silenced.visible = muted;
    },
    dispose(): void {
      parts?.mouth.geometry.dispose();
      if (parts) [parts.speaking, parts.silenced].forEach(disposeIcon);
    },
  };
}
