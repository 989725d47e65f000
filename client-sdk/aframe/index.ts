import { registerEntityComponents } from './entity-components.ts';
import { registerRoomComponent } from './scene-component.ts';

export type { Joined } from './visit.ts';
export { registerWorld, type WorldOptions } from './worlds.ts';

// A server that renders the page imports this too, and has nothing to register with.
if ('AFRAME' in globalThis || 'document' in globalThis) {
  registerRoomComponent();
  registerEntityComponents();
}
