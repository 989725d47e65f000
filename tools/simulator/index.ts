export type { Link, SimulatedJoinOptions, SimulateOptions, Simulation } from './api.ts';
export { simulate } from './simulate.ts';
