import type { WebGLRenderer } from 'three';

/** What the button says, and what it asks for. */
export interface VRButtonOptions {
  /** Replacements for its English words. The last five say why VR is off. */
  readonly words?: {
    readonly [Name in 'enter' | 'leave' | 'insecure' | 'unsupported' | 'noHeadset' | 'blocked' | 'refused']?: string;
  };
  /** WebXR features to ask for, besides `local-floor` and `hand-tracking`. */
  readonly optionalFeatures?: readonly string[];
}

const WORDS = {
  enter: 'Enter VR',
  leave: 'Leave VR',
  insecure: 'VR needs an HTTPS address',
  unsupported: 'This browser has no VR',
  noHeadset: 'No VR headset found',
  blocked: 'VR is blocked on this page',
  refused: 'VR was refused. Try again',
};

// The HUD leaves the top 64 px free, and the recording badge has the middle of them.
const STYLES = `@layer handhold {
.handhold-vr { position: fixed; z-index: 1; top: 10px; right: 10px; box-sizing: border-box; min-height: 44px; padding: 4px 16px;
  max-width: max(124px, 50vw - 72px); border: 0; border-radius: 12px; background: #ffc233; color: #1b2130;
  font: 600 15px / 1.15 system-ui, sans-serif; cursor: pointer }
.handhold-vr:disabled, .handhold-vr[title] { padding-inline: 8px; font-size: 12px }
.handhold-vr:disabled { background: #1b2130c0; color: #fff; cursor: default } }`;

/**
 * Makes a button that enters and leaves VR, or says why it cannot. Add it to the page. It sits in the top right corner,
 * unless a style for the class `handhold-vr` moves it.
 */
export function vrButton(renderer: Pick<WebGLRenderer, 'xr'>, options: VRButtonOptions = {}): HTMLButtonElement {
  const button = Object.assign(document.createElement('button'), { type: 'button', className: 'handhold-vr' });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  const { xr } = navigator;
  let isStarting = false;

  function show(state: keyof typeof WORDS): void {
    button.textContent = options.words?.[state] ?? WORDS[state];
    button.disabled = !['enter', 'leave', 'refused'].includes(state);
    button.removeAttribute('title');
  }

  async function check(): Promise<void> {
    if (!xr) return show(isSecureContext ? 'unsupported' : 'insecure');
    const state = await xr.isSessionSupported('immersive-vr').then(
      (isSupported) => (isSupported ? 'enter' : 'noHeadset'),
      (error: Error) => (error.name === 'SecurityError' ? 'blocked' : 'noHeadset'),
    );
    show(renderer.xr.isPresenting ? 'leave' : (state as keyof typeof WORDS));
  }

  async function toggle(): Promise<void> {
    if (!xr || isStarting) return;
    if (renderer.xr.isPresenting) return renderer.xr.getSession()?.end();
    let session: XRSession | undefined;
    isStarting = true;
    try {
      const optionalFeatures = ['hand-tracking', ...(options.optionalFeatures ?? [])];
      session = await xr.requestSession('immersive-vr', { requiredFeatures: ['local-floor'], optionalFeatures });
      await renderer.xr.setSession(session);
    } catch (error) {
      // A session that is left open would refuse the next try.
      await session?.end().catch(() => {});
      show('refused');
      button.title = String(error);
    }
    isStarting = false;
  }

  button.addEventListener('click', toggle);
  xr?.addEventListener('devicechange', check);
  renderer.xr.addEventListener('sessionstart', () => show('leave'));
  renderer.xr.addEventListener('sessionend', () => show('enter'));
  show('enter');
  button.disabled = true;
  void check();
  return button;
}
