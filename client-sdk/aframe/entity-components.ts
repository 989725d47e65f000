import type { Overlay } from '../debug/overlay.ts';
import { showOverlay } from '../debug/three/index.ts';
import { type Component, putBack, registerComponent } from './host.ts';
import { joinedBy } from './scene-component.ts';
import type { Joined } from './visit.ts';

interface Follower extends Component<string> {
  undo?: () => void;
  restart(): void;
  overlay?: Overlay | null;
}

/** Registers a component that does something for as long as its scene is in a room. `start` returns what undoes it. */
function whileJoined(
  name: string,
  start: (component: Follower, joined: Joined) => (() => void) | undefined,
  definition: object & ThisType<Follower> = {},
): void {
  const changes = ['handhold-joined', 'handhold-left'];
  registerComponent<Follower>(name, {
    ...definition,
    init(): void {
      this.restart = (): void => {
        this.undo?.();
        const joined = joinedBy(this.el.sceneEl);
        this.undo = joined ? start(this, joined) : undefined;
      };
      for (const change of changes) this.el.sceneEl.addEventListener(change, this.restart);
    },
    update(): void {
      this.restart();
    },
    remove(): void {
      for (const change of changes) this.el.sceneEl.removeEventListener(change, this.restart);
      this.undo?.();
    },
  });
}

function followObject({ el, data }: Follower, { room, view }: Joined): (() => void) | undefined {
  const id = data || el.id;
  if (room.objects.has(id)) {
    view.bind(id, el.object3D);
  } else if (Object.hasOwn(room.world.definition.objects, id) || id.startsWith('#')) {
    // It was destroyed before this player came.
    el.object3D.removeFromParent();
  } else {
    console.error(`handhold-object: the world has no object "${id}"`);
    return undefined;
  }
  return () => {
    if (view.meshOf(id) === el.object3D) view.bind(id, null);
    putBack(el);
  };
}

function followRig({ el }: Follower, { view }: Joined): () => void {
  view.rig.add(el.object3D);
  return () => putBack(el);
}

function debug(component: Follower, { room }: Joined): () => void {
  const { renderer, camera, object3D } = component.el.sceneEl;
  const overlay = showOverlay(room, { renderer, camera, scene: object3D });
  // On the right it would cover A-Frame's VR button.
  Object.assign(overlay.element.style, { left: '12px', right: 'auto' });
  component.overlay = overlay;
  return () => {
    overlay.dispose();
    component.overlay = null;
  };
}

export function registerEntityComponents(): void {
  whileJoined('handhold-object', followObject, { schema: { type: 'string' } });
  whileJoined('handhold-rig', followRig);
  whileJoined('handhold-debug', debug, {
    sceneOnly: true,
    after: ['handhold'],
    tick(): void {
      this.overlay?.update();
    },
  });
}
