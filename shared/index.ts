export * from './page.ts';
export { defineWorld } from './world/define.ts';
