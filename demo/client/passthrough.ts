import type { RoomView } from 'handhold/three';
import { CARD_TABLE } from '../stations/cards/world.ts';
import { TOP } from '../stations/parts.ts';
import type { DemoWorld } from '../world.ts';
import { element } from './page.ts';
import type { Stage } from './stage.ts';

const [X, , Z] = CARD_TABLE;
export const TABLE_TOP = [X, TOP, Z];
/** The two ends of one edge. */
const CORNERS = [
  [X - 0.65, TOP, Z + 0.65],
  [X + 0.65, TOP, Z + 0.65],
] as const;

/** Offers to put the card table on a real one. Call `update` on each frame, and `press` for each button. */
export function offerPassthrough(
  view: RoomView<DemoWorld>,
  { renderer, scene }: Stage,
  signal: AbortSignal,
): { update(): void; press(button: string): boolean } {
  const button = element<HTMLButtonElement>('enter-passthrough');
  const isOn = (): boolean => (renderer.xr.getSession()?.environmentBlendMode ?? 'opaque') !== 'opaque';
  let wasOn = false;

  navigator.xr?.isSessionSupported('immersive-ar').then(
    (supported) => {
      button.hidden = !supported || signal.aborted;
    },
    () => {},
  );
  button.addEventListener(
    'click',
    async () => {
      try {
        await renderer.xr.getSession()?.end();
        const optionalFeatures = ['hand-tracking', 'anchors', 'hit-test', 'shared'];
        const session = await navigator.xr?.requestSession('immersive-ar', {
          requiredFeatures: ['local-floor'],
          optionalFeatures,
        });
        await renderer.xr.setSession(session ?? null);
      } catch (error) {
        button.textContent = 'Passthrough did not start. Try again';
        button.title = String(error);
      }
    },
    { signal },
  );
  signal.addEventListener('abort', () => {
    button.hidden = true;
    Object.assign(scene.getObjectByName('sky') ?? {}, { visible: true });
  });

  return {
    update(): void {
      if (isOn() === wasOn) return;
      wasOn = !wasOn;
      // They would cover the real room.
      for (const part of [scene.getObjectByName('sky'), view.meshOf('floor'), view.meshOf('walls')])
        if (part) part.visible = !wasOn;
      if (wasOn)
        view.hud?.notify('With a friend? Both click a stick, and touch the same two corners, left first.', 10_000);
    },
    press(pressed): boolean {
      if (pressed !== 'stick' || !wasOn) return false;
      void view.align(CORNERS);
      return true;
    },
  };
}
