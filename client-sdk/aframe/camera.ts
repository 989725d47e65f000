import { putBack, type SceneElement } from './host.ts';

const CONTROLS = ['look-controls', 'wasd-controls'];

/**
 * A-Frame moves a camera by moving its entity, but the view moves the camera itself. So the two change places: the
 * entity hangs from the camera, and whatever is inside it still follows the head. Returns what undoes that.
 */
export function borrowCamera({ camera, renderer }: SceneElement): () => void {
  const entity = camera.el;
  const { object3D } = entity;
  const [position, rotation] = [object3D.position.clone(), object3D.rotation.clone()];
  const running = CONTROLS.filter((name) => (entity.getAttribute(name) as { enabled: boolean } | null)?.enabled);
  for (const name of running) entity.setAttribute(name, 'enabled', false);
  camera.removeFromParent().add(object3D);
  renderer.xr.setPoseTarget(null);
  object3D.position.set(0, 0, 0);
  object3D.rotation.set(0, 0, 0);

  return () => {
    putBack(entity);
    object3D.add(camera);
    renderer.xr.setPoseTarget(object3D);
    camera.position.set(0, 0, 0);
    camera.rotation.set(0, 0, 0);
    object3D.position.copy(position);
    object3D.rotation.copy(rotation);
    for (const name of running) entity.setAttribute(name, 'enabled', true);
  };
}
