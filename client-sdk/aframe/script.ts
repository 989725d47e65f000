// What the script tag's global `Handhold` holds.
export { box, capsule, compound, cylinder, defineWorld, hull, mesh, sphere } from '../../shared/index.ts';
export { registerWorld } from './index.ts';
