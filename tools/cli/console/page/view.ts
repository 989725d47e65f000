import { button, card, h, setText } from './dom.ts';
import type { Stage } from './stage.ts';

const RETRY_MS = 3000;

export interface ViewCard {
  readonly element: HTMLElement;
  follow(id: string): void;
  /** Shows the recording at this path, in place of the live room. */
  play(path: string): void;
}

/** The 3D view, of the live room or of a recording. A hidden tab does not watch. */
export function viewCard(room: string, signal: AbortSignal): ViewCard {
  const [canvas, caption, title] = [h('canvas'), h('p', 'caption'), h('span')];
  const back = button('Back to live', () => show(null));
  const overview = button('Overview', () => stage?.overview());
  const help = h('span', 'quiet', 'Drag to look, WASD to fly');
  const element = card(title, [h('div', 'stage', canvas, caption)], help, overview, back);
  element.id = 'view';
  // Apart from the rest of the page, which works without WebGL and does not wait for three.js.
  const loading = import('./stage.ts').then(({ Stage }) => new Stage(canvas, signal));
  let stage: Stage | undefined;
  let recording: string | null = null;
  let showing = new AbortController();

  async function open(until: AbortSignal): Promise<void> {
    try {
      stage = await loading;
    } catch (error) {
      return setText(caption, `There is no 3D view: ${(error as Error).message}`);
    }
    const failed = ({ message }: { message: string }): void => {
      if (until.aborted) return;
      setText(caption, message);
      // After a reset or a deploy, the world may be another.
      if (recording === null) setTimeout(() => until.aborted || show(null), RETRY_MS);
    };
    const say = (text: string): void => void (until.aborted || setText(caption, text));
    const opening = recording === null ? stage.watch(room, until, say, failed) : stage.play(recording, until);
    await opening.then(() => say(''), failed);
  }

  function show(path: string | null): void {
    showing.abort();
    showing = new AbortController();
    recording = path;
    setText(title, path === null ? 'Live' : 'Recording');
    setText(caption, 'Loading…');
    [back.hidden, help.hidden] = [path === null, path !== null];
    if (path !== null || !document.hidden) void open(AbortSignal.any([signal, showing.signal]));
  }

  document.addEventListener('visibilitychange', () => recording === null && show(null), { signal });
  show(null);
  return {
    element,
    follow(id): void {
      stage?.follow(id);
      element.scrollIntoView({ block: 'nearest' });
    },
    play(path): void {
      show(path);
      element.scrollIntoView({ block: 'nearest' });
    },
  };
}
