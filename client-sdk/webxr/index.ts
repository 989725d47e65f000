export type { Button, ButtonListener } from './buttons.ts';
export { connectXR, type XRConnection, type XROptions } from './connect.ts';
