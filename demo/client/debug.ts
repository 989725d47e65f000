import type { Room } from 'handhold/client';
import type { DemoWorld } from '../world.ts';
import type { Stage } from './stage.ts';

/** Opens the debug overlay for `?debug` or the I key, and loads it only then. Returns a function to call on each frame. */
export function offerOverlay(room: Room<DemoWorld>, stage: Stage): () => void {
  let overlay: { visible: boolean; update(): void } | undefined;
  let wanted = false;

  async function toggle(): Promise<void> {
    wanted = !wanted;
    const { showOverlay } = await import('handhold/debug/three');
    overlay ??= showOverlay(room, stage);
    overlay.visible = wanted;
  }

  addEventListener('keydown', ({ code, repeat, ctrlKey, metaKey, target }) => {
    if (code === 'KeyI' && !repeat && !ctrlKey && !metaKey && !(target instanceof HTMLInputElement)) void toggle();
  });
  if (new URLSearchParams(location.search).has('debug')) void toggle();
  return () => {
    if (!overlay) return;
    overlay.update();
    // The prompt and the notices keep to the left of it.
    const width = document.querySelector<HTMLElement>('.handhold-overlay')?.offsetWidth ?? 0;
    document.body.style.setProperty('--overlay-width', `${width}px`);
  };
}
