import type { Object3D, PerspectiveCamera, WebGLRenderer } from 'three';

// The little of A-Frame that is used here, so that no package of types is needed.

export interface Entity extends HTMLElement {
  readonly object3D: Object3D;
  readonly sceneEl: SceneElement;
  readonly parentEl: Entity | null;
  getAttribute(name: string): never;
  setAttribute(name: string, value: unknown, propertyValue?: unknown): void;
  emit(name: string, detail?: unknown): void;
}

export interface SceneElement extends Entity {
  readonly camera: PerspectiveCamera & { readonly el: Entity };
  readonly renderer: WebGLRenderer & { readonly xr: { setPoseTarget(target: Object3D | null): void } };
  readonly renderStarted: boolean;
  readonly systems: { readonly webxr?: { readonly sessionConfiguration: { optionalFeatures: string[] } } };
}

export interface Component<Data> {
  readonly el: Entity;
  readonly data: Data;
}

interface AFrame {
  readonly components: Record<string, unknown>;
  registerComponent(name: string, definition: object): void;
}

/** A-Frame throws if a name is registered twice, as after a hot reload. */
export function registerComponent<Self>(name: string, definition: object & ThisType<Self>): void {
  const aframe = (globalThis as { AFRAME?: AFrame }).AFRAME;
  if (!aframe) throw new Error('handhold/aframe: load A-Frame first');
  if (!aframe.components[name]) aframe.registerComponent(name, definition);
}

/** Puts an entity's object back where A-Frame had it. */
export function putBack(entity: Entity): void {
  if (entity.isConnected) entity.parentEl?.object3D.add(entity.object3D);
  else entity.object3D.removeFromParent();
}
