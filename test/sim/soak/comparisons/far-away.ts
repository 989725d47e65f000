import { vec3 } from 'gl-matrix';
import { defineWorld, type Vec3, type World, type WorldDefinition } from '../../../../shared/index.ts';
import { newVec3 } from '../../../../shared/math/vectors.ts';
import { Dice } from '../dice.ts';
import type { Trial } from '../trial.ts';
import { generate } from '../world/generate.ts';
import { plus, show } from '../world/geometry.ts';
import { anyJourney, differencesOf, travel } from './journey.ts';
import { anySession, practise } from './latency.ts';

/** Above the floor, so that the level goes no lower than it did. */
const FAR = [300, 1, 0] as const;
const BOUNDS = { min: [-18, -8, -18], max: [330, 8, 18] };
/** Objects are numbered in the order of their ids, and these come last. */
const PREFIX = 'zz';
const NAMING_KEYS = ['kind', 'parent', 'drives', 'tags', 'accepts', 'into', 'hits'];
/** The order in which the engine solves contacts depends on all its colliders, so only flight is the same exactly. */
const [IN_FLIGHT, IN_CONTACT] = [0.001, 0.03];

/** Flights, a journey and a drill go the same way when part of another seed's world stands 300 m away. */
export async function compareFarAway(trial: Trial): Promise<void> {
  const dice = new Dice(trial.seed + 4e9);
  const near = { ...trial.world.definition, bounds: BOUNDS };
  const annex = annexFrom((await generate(trial.seed + 1e6)).world, dice);
  for (const each of [annex.kinds, annex.objects].flatMap(Object.values)) delete each.was;
  const both = { ...near, kinds: { ...near.kinds, ...annex.kinds }, objects: { ...near.objects, ...annex.objects } };
  const [journey, session] = [anyJourney(dice, 2500 * trial.length), anySession(trial, dice)];
  const loose = Object.keys(near.kinds).filter((kind) => near.kinds[kind]?.body);
  const play = async (world: World) => ({
    flights: await fly(trial, world, loose),
    ending: await travel(trial, world, journey, null),
    verdicts: `${await practise(trial, world, session, journey.latencyMs)}`,
  });
  const [alone, beside] = [await play(defineWorld(near)), await play(defineWorld(both))];
  const found = differencesOf(trial, alone.ending, beside.ending, IN_CONTACT);
  for (const [i, position] of alone.flights.entries()) {
    const other = beside.flights[i] as Vec3;
    trial.count('flight compared');
    if (!(vec3.distance(position, other) <= IN_FLIGHT))
      found.push(`a ${loose[i]} flew to ${show(other)}, not ${show(position)}`);
  }
  if (alone.verdicts !== beside.verdicts) found.push(`${session.name} gave ${beside.verdicts}, not ${alone.verdicts}`);
  const far = Object.keys(annex.objects).join(' ');
  if (found.length > 0) trial.fail('far away', `${found.slice(0, 5).join('; ')}, with these far away: ${far}`);
}

/** Throws one of each kind, high above the level and apart, and says where each has got to before it lands. */
async function fly(trial: Trial, world: World, kinds: readonly string[]): Promise<Vec3[]> {
  const positions: Vec3[] = [];
  await trial.inRoom(world, { frameHz: 10 }, async (sim) => {
    await sim.join();
    sim.server.stayAwake(1000);
    const thrown = kinds.map((kind, i) => {
      const position = [(i % 7) * 4 - 12, 6, Math.floor(i / 7) * 4 - 12];
      return sim.server.spawn(kind, { position, linear: [2, 2, 1], angular: [0, 5, 0] });
    });
    await sim.run(400);
    positions.push(...thrown.map(({ position }) => newVec3(position)));
  });
  return positions;
}

/** A world's floor and some of its objects, under new names that nothing near refers to. */
function annexFrom({ definition }: World, dice: Dice): Pick<WorldDefinition, 'kinds' | 'objects'> {
  const objects = { ...definition.objects };
  for (const id of Object.keys(objects)) if (!['floor', 'ferry'].includes(id) && dice.chance(0.65)) delete objects[id];
  for (const [id, object] of Object.entries(objects)) {
    if (!object.parent) objects[id] = { ...object, position: plus(newVec3(object.position), FAR) };
    else if (!objects[object.parent]) delete objects[id];
  }
  for (const [id, { parent }] of Object.entries(objects)) if (parent && !objects[parent]) delete objects[id];
  const used = new Set(['ball', ...Object.values(objects).map(({ kind }) => kind)]);
  const kinds = Object.entries(definition.kinds).filter(([name]) => used.has(name));
  const prefixed = (entries: [string, unknown][]) =>
    Object.fromEntries(entries.map(([name, value]) => [PREFIX + name, renamed(value)])) as never;
  return { kinds: prefixed(kinds), objects: prefixed(Object.entries(objects)) };
}

function renamed(value: unknown, isName = false): unknown {
  if (typeof value === 'string') return isName ? PREFIX + value : value;
  if (Array.isArray(value)) return value.map((item) => renamed(item, isName));
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value as object);
  return Object.fromEntries(entries.map(([key, part]) => [key, renamed(part, NAMING_KEYS.includes(key))]));
}
