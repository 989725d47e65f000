import type { WebGLRenderer } from 'three';
import { element } from './page.ts';

export async function offerVR(renderer: WebGLRenderer): Promise<void> {
  const button = element<HTMLButtonElement>('enter-vr');
  const { xr } = navigator;
  if (!xr || !(await xr.isSessionSupported('immersive-vr').catch(() => false))) {
    button.title = isSecureContext ? 'This browser has found no headset' : 'A headset needs HTTPS or localhost';
    return;
  }
  button.disabled = false;
  renderer.xr.addEventListener('sessionstart', () => button.replaceChildren('Leave VR'));
  renderer.xr.addEventListener('sessionend', () => button.replaceChildren('Enter VR'));
  button.addEventListener('click', async () => {
    const running = renderer.xr.getSession();
    if (running) return running.end();
    try {
      const features = { requiredFeatures: ['local-floor'], optionalFeatures: ['hand-tracking'] };
      await renderer.xr.setSession(await xr.requestSession('immersive-vr', features));
    } catch (error) {
      button.textContent = 'VR did not start. Try again';
      button.title = String(error);
    }
  });
}
