import { registerEntityComponents } from './entity-components.ts';
import { registerRoomComponent } from './scene-component.ts';

export type { Joined } from './visit.ts';
export { registerWorld, type WorldOptions } from './worlds.ts';

registerRoomComponent();
registerEntityComponents();
