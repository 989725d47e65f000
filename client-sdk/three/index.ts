export type { Avatar, AvatarFrame } from './avatars.ts';
export type { DesktopControls } from './desktop/controls.ts';
export { shapeGeometry } from './geometry.ts';
export type { Hud } from './hud/hud.ts';
export { explainError, type HudWords, hudWords } from './hud/words.ts';
export { microphoneButton } from './microphone-button.ts';
export { type RoomView, showRoom, type ViewOptions } from './view.ts';
export type { WatchedView, WatchedViewOptions } from './watching/view.ts';
