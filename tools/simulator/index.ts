export type {
  Link,
  RoomsSimulation,
  SimulatedBucket,
  SimulatedJoinOptions,
  SimulateOptions,
  Simulation,
} from './api.ts';
export { simulate } from './simulate.ts';
export { simulateRooms } from './simulate-rooms.ts';
