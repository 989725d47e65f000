export type {
  Link,
  RoomsSimulation,
  SimulatedJoinOptions,
  SimulateOptions,
  Simulation,
} from './api.ts';
export { simulate } from './simulate.ts';
export { simulateRooms } from './simulate-rooms.ts';
