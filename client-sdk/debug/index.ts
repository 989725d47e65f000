export type { Ghost } from './ghosts.ts';
export type { Network } from './network.ts';
export { type Overlay, type OverlayOptions, openOverlay } from './overlay.ts';
export type { Report } from './report.ts';
