export type { Button, ButtonListener } from './buttons.ts';
export { connectXR, type XRConnection, type XROptions } from './connect.ts';
export type { TeleportAim } from './locomotion.ts';
export type { RigMatrix } from './rig.ts';
