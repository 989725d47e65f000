// What both servers build their rooms from.
import { quat } from 'gl-matrix';
import { seededRandom } from '../../../tools/simulator/clock.ts';

export const PLAYERS = 32;
export const OBJECTS = 300;
export const TICK_HZ = 30;
export const FLOOR_SIZE = 60;
export const CRATE_SIZE = 0.2;
const CRATE_SPACING = 0.7;
const PLAYER_SPACING = 2;

function onGrid(index: number, count: number, spacing: number, y: number): [number, number, number] {
  const side = Math.ceil(Math.sqrt(count));
  return [((index % side) - side / 2) * spacing, y, (Math.floor(index / side) - side / 2) * spacing];
}

export const spawnPoint = (index: number, players: number) => onGrid(index, players, PLAYER_SPACING, 0);

export const crateStart = (index: number, crates: number) => onGrid(index, crates, CRATE_SPACING, CRATE_SIZE / 2);

/** Where play might leave the crates: each far from its start, on any of its faces and turned any way. */
export function scatteredCrates(crates: number) {
  const random = seededRandom(5);
  const cells = Array.from({ length: crates }, (_, index) => ({ index, order: random() }));
  return cells
    .sort((a, b) => a.order - b.order)
    .map(({ index }) => {
      const [x, y, z] = crateStart(index, crates);
      const quarterTurns = () => 90 * Math.floor(4 * random());
      const face = quat.fromEuler([0, 0, 0, 1], quarterTurns(), 0, quarterTurns());
      const rotation = quat.multiply(face, quat.fromEuler([0, 0, 0, 1], 0, 360 * random(), 0), face);
      return { position: [x + 0.3 * (random() - 0.5), y, z + 0.3 * (random() - 0.5)], rotation: [...rotation] };
    });
}

/** A loose block of crates over a place on the floor, each turned any way, which falls into a heap. */
export function pouredCrates(crates: number, centre: readonly number[]) {
  const random = seededRandom(6);
  const layer = Math.ceil(Math.cbrt(crates)) ** 2;
  const spacing = 2 * CRATE_SIZE;
  return Array.from({ length: crates }, (_, index) => {
    const [x, y, z] = onGrid(index % layer, layer, spacing, 1 + spacing * Math.floor(index / layer));
    const rotation = quat.fromEuler([0, 0, 0, 1], 360 * random(), 360 * random(), 360 * random());
    return { position: [x + centre[0], y, z + centre[2]], rotation: [...rotation] };
  });
}
