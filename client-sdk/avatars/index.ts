export { type HumanoidOptions, humanoidAvatars } from './humanoid.ts';
