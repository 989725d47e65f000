import type { Room, WatchedRoom } from '../../../client-sdk/index.ts';
import type { ServerRoom } from '../../../shared/index.ts';
import { idsInside, type Yard, zonesIn } from './game.ts';
import { MILL } from './touching.ts';

export const OBJECT_FIELDS = [
  'kind',
  'heldBy',
  'holders',
  'claimedBy',
  'linkedTo',
  'offeredTo',
  'attachedTo',
  'socket',
  'grabbable',
  'state',
  'usedBy',
  'ownedBy',
  'ink',
  'data',
] as const;
export const PLAYER_FIELDS = ['name', 'using', 'away', 'lockTarget', 'standingOn', 'data'] as const;
/** Resting positions are exact to 0.1 mm on each axis. */
const AT_REST = 0.0002;
/** What follows a parent inherits the error in that one's rotation, or in a player's head. */
const MOUNTED = 0.01;
const QUARTER_DEGREE = (0.25 * Math.PI) / 180;

type Numbers = ArrayLike<number>;
const gap = (a: Numbers, b: Numbers): number => Math.hypot(...Array.from(a, (value, i) => value - (b[i] as number)));
const sorted = (value: object): unknown[] =>
  Object.entries(value)
    .filter(([, part]) => part !== undefined)
    .sort();
const byId = (a: { id: string }, b: { id: string }): number => a.id.localeCompare(b.id);
const turn = (a: Numbers, b: Numbers): number => {
  const opposite = Array.from(b, (value) => -value);
  return 2 * Math.min(gap(a, b), gap(a, opposite));
};

/** Every way in which a client's picture of a resting room differs from the room. */
export function differences(client: Room<Yard> | WatchedRoom<Yard>, server: ServerRoom<Yard>): string[] {
  const found: string[] = [];
  const same = (what: string, shown: unknown, real: unknown): void => {
    const [a, b] = [JSON.stringify(shown), JSON.stringify(real)];
    if (a !== b) found.push(`${what} is ${a}, not ${b}`);
  };
  const near = (what: string, error: number, most: number): void => {
    if (!(error <= most)) found.push(`${what} is off by ${error}`);
  };
  same('data', client.data, server.data);
  same('objects', [...client.objects.keys()].sort(), [...server.objects.keys()].sort());
  same('strokes', [...client.strokes.values()].sort(byId), [...server.strokes.values()].sort(byId));
  same('players', [...client.players.keys()].sort(), [...server.players.keys()].sort());
  for (const zone of zonesIn(server, client.world))
    same(`inside ${zone}`, idsInside(client, zone), idsInside(server, zone));
  for (const real of server.objects.values()) {
    const shown = client.objects.get(real.id);
    if (!shown) continue;
    for (const field of OBJECT_FIELDS) same(`${real.id}.${field}`, shown[field], real[field]);
    same(`${real.id}.joints`, shown.joints.map(sorted), real.joints.map(sorted));
    // A player's holsters and hands are drawn on their own poses, which the room need not have accepted.
    if (client.me && [real.attachedTo, ...real.holders].includes(client.me.id)) continue;
    // A motor never rests, and has a check of its own.
    if (real.kind === MILL) continue;
    // What an idle player still holds is drawn from their hand.
    const follows = real.attachedTo || real.heldBy;
    near(`${real.id}.position`, gap(shown.position, real.position), follows ? MOUNTED : AT_REST);
    near(`${real.id}.rotation`, turn(shown.rotation, real.rotation), QUARTER_DEGREE * (follows ? 2 : 1));
    near(`${real.id}.scale`, Math.abs(shown.scale - real.scale), 0.01);
    near(`${real.id}.travel`, Math.abs(shown.travel - real.travel), real.heldBy ? MOUNTED : AT_REST);
  }
  for (const real of server.players.values()) {
    const shown = client.players.get(real.id);
    if (!shown) continue;
    for (const field of PLAYER_FIELDS) same(`${real.id}.${field}`, shown[field], real[field]);
    if (shown === client.me) continue;
    near(`${real.id}.head`, gap(shown.head.position, real.head.position), 0.002);
    for (const side of ['left', 'right'] as const) {
      const [drawn, hand] = [shown[side], real[side]];
      if (!drawn || !hand) continue;
      near(`${real.id}.${side}.aim`, gap(drawn.aim.direction, hand.aim.direction), 2 * QUARTER_DEGREE);
      near(`${real.id}.${side}.aim.origin`, gap(drawn.aim.origin, hand.position), 2);
    }
  }
  return found;
}
