export type { Button, ButtonListener } from '../controls/actions.ts';
export type { AlignOptions, Landmark } from './alignment.ts';
export { connectXR, type XRConnection, type XROptions } from './connect.ts';
