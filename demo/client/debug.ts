import type { Room } from 'handhold/client';
import type { Stage } from './stage.ts';

/** Opens the debug overlay for `?debug` or the I key, and loads it only then. Returns a function to call on each frame. */
export function offerOverlay(room: Room, stage: Stage, signal: AbortSignal): () => void {
  let overlay: { visible: boolean; update(): void; dispose(): void } | undefined;
  let wanted = false;

  async function toggle(): Promise<void> {
    wanted = !wanted;
    const { showOverlay } = await import('handhold/debug/three');
    if (signal.aborted) return;
    overlay ??= showOverlay(room, stage);
    overlay.visible = wanted;
  }

  addEventListener(
    'keydown',
    ({ code, repeat, ctrlKey, metaKey, target }) => {
      if (code === 'KeyI' && !repeat && !ctrlKey && !metaKey && !(target instanceof HTMLInputElement)) void toggle();
    },
    { signal },
  );
  signal.addEventListener('abort', () => overlay?.dispose());
  if (new URLSearchParams(location.search).has('debug')) void toggle();
  return () => {
    if (!overlay) return;
    overlay.update();
    // The prompt and the notices keep to the left of it.
    const width = document.querySelector<HTMLElement>('.handhold-overlay')?.offsetWidth ?? 0;
    document.body.style.setProperty('--overlay-width', `${width}px`);
  };
}
