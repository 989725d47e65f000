import type { Object3D, WebGLRenderer } from 'three';
import type { Room } from '../../core/api.ts';
import { type Overlay, type OverlayOptions, openOverlay } from '../overlay.ts';
import { GhostMeshes } from './ghost-meshes.ts';
import { HeadsetPanel } from './headset-panel.ts';

/** What `showOverlay` draws with. */
export interface ThreeOverlayOptions extends OverlayOptions {
  readonly renderer: Pick<WebGLRenderer, 'xr'>;
  /** Its space is the room's. */
  readonly scene: Object3D;
  /** Its parent is taken to be the rig. */
  readonly camera: Object3D;
}

/** Opens the overlay on the page, and also draws it in the headset and its ghosts in a three.js scene. */
export function showOverlay(room: Room, options: ThreeOverlayOptions): Overlay {
  const { renderer, scene, camera } = options;
  const overlay = openOverlay(room, options);
  const { update, dispose } = overlay;
  const ghosts = new GhostMeshes();
  const panel = new HeadsetPanel(overlay);
  scene.add(ghosts.group);

  return Object.assign(overlay, {
    update(): boolean {
      const painted = update();
      if (painted) panel.texture.needsUpdate = true;
      ghosts.show(overlay.ghosts);
      const frame = renderer.xr.isPresenting && overlay.visible ? renderer.xr.getFrame() : null;
      const space = renderer.xr.getReferenceSpace();
      if (frame && space) panel.show(camera.parent ?? scene, frame, space);
      else panel.hide();
      return painted;
    },
    dispose(): void {
      dispose();
      ghosts.dispose();
      panel.dispose();
    },
  });
}
