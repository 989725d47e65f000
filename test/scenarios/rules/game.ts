import { box, sphere } from 'handhold';
import { onFloor } from '../manipulation/stage.ts';

const floating = { mass: 0.2, gravityScale: 0 };
export const BALL = [0, 1.2, -0.5];
export const SEAT = [0.5, 1.4, -0.5];

export const world = onFloor({
  kinds: {
    ball: { shape: sphere(0.05), body: floating, grab: {}, interact: true, data: { colour: 'red' } },
    rock: {
      shape: box(0.1, 0.1, 0.1),
      body: { mass: 1 },
      grab: { mode: 'physics' },
      damage: { health: 5, minSpeed: 20 },
    },
    rack: { shape: box(0.1, 0.1, 0.1), sockets: { top: { position: [0, 0.2, 0], accepts: ['ball'] } } },
    drawer: { shape: box(0.2, 0.1, 0.1), grab: {}, handle: { type: 'slider', axis: [0, 0, 1], range: [0, 0.4] } },
    button: { shape: box(0.05, 0.02, 0.05), handle: { type: 'button', axis: [0, -1, 0], range: [0, 0.01] } },
  },
  objects: {
    ball: { kind: 'ball', position: BALL },
    other: { kind: 'ball', position: [-0.3, 1.2, -0.5], data: { colour: 'blue' } },
    rock: { kind: 'rock', position: [2, 0.05, 0] },
    rack: { kind: 'rack', position: [0.5, 1.2, -0.5] },
    drawer: { kind: 'drawer', position: [-0.7, 1, -0.5] },
    button: { kind: 'button', position: [0.7, 1, 0] },
  },
  holsters: { hip: { position: [0.25, -0.7, 0.2] } },
  data: { score: 0 },
  playerData: { team: 'none' },
  messages: {
    toServer: { say: { text: 'string', at: 'vec3' } },
    toClient: { said: { text: 'string', count: 'number', loud: 'boolean', extra: 'json' } },
  },
});

export const said = (text) => ({ text, count: 1, loud: true, extra: { list: [1, null] } });

export function fail() {
  throw new Error('a bug in the game');
}

/** Rules that note the named events, with objects and players as their ids. */
export function recorder(...names) {
  const heard = [];
  const plain = (value) => value?.id ?? (Array.isArray(value) ? [...value] : value);
  const note = (name) => (_, event) => {
    heard.push([name, Object.fromEntries(Object.entries(event).map(([key, value]) => [key, plain(value)]))]);
  };
  return { heard, rules: Object.fromEntries(names.map((name) => [name, note(name)])) };
}
