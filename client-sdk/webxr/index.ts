export type { Button, ButtonListener } from '../controls/actions.ts';
export { connectXR, type XRConnection, type XROptions } from './connect.ts';
