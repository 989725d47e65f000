import type { KindDefinition, SocketDefinition, World, WorldDefinition } from '../api/definition.ts';
import { newVec3 } from '../math/vectors.ts';
import { mechanicsOf } from '../mechanics/keys.ts';
import { DEFAULT_FRICTION, type DeclaredKind, type DeclaredWorld, type Listed, type Socket } from './compiled.ts';
import { byName, offsetOf, shapeOf, withDefaults } from './defaults.ts';
import { hashData } from './hash.ts';
import { copyData } from './json.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import type { MessageKind } from './messages.ts';
import { spotOf } from './places.ts';

const BODY = { friction: DEFAULT_FRICTION, restitution: 0.2, damping: 1, gravityScale: 1, drag: 0, magnus: 0 };

/**
 * The first half of defining a world, which fills in the core's defaults. It needs no mechanic's code and checks nothing,
 * so it is all of `defineWorld` in a production page: the room has checked the same definition, as the hash shows.
 */
export function declareWorld(definition: WorldDefinition): World {
  const { messages = {}, bounds, ...given } = definition;
  const messagesOf = (list: keyof typeof messages): MessageKind[] => byName(messages[list], (fields) => ({ fields }));
  const world = {
    ...withDefaults(given, { skipOccupiedSpawns: false, fingers: false }),
    kinds: byName(given.kinds, declareKind),
    objects: byName(
      given.objects,
      (object, id): Omit<Listed, 'name'> => ({
        ...withDefaults(object, { scale: 1, state: null, parent: null, socket: null }),
        ...offsetOf(object),
        was: [object.was ?? []].flat(),
        data: copyData(object.data ?? {}, `objects.${id}.data`),
      }),
    ),
    spawns: (given.spawns ?? [[0, 0, 0]]).map(spotOf),
    limits: withDefaults(given.limits, DEFAULT_LIMITS),
    gravity: newVec3(given.gravity ?? [0, -9.81, 0]),
    bounds: bounds ? { min: newVec3(bounds.min), max: newVec3(bounds.max) } : null,
    sources: ['left', 'right', ...(given.sources ?? [])],
    holsters: byName(given.holsters, (holster) => declareSocket({ ...holster, reserve: true })),
    data: copyData(given.data ?? {}, 'data'),
    playerData: copyData(given.playerData ?? {}, 'playerData'),
    toServer: messagesOf('toServer'),
    toClient: messagesOf('toClient'),
    toObject: messagesOf('toObject'),
    questions: messagesOf('questions'),
  };
  // Only the room reads that limit, so changing it outdates no page.
  const hash = hashData({ ...world, limits: { ...world.limits, maxRowsPerHour: 0 } });
  const declared: DeclaredWorld = { ...world, definition, hash, mechanics: mechanicsOf(world) };
  return declared;
}

function declareKind(kind: KindDefinition, name: string): Omit<DeclaredKind, 'name'> {
  const { body, surface } = kind;
  return {
    ...withDefaults(kind, { tags: [], solid: null, carries: false }),
    was: [kind.was ?? []].flat(),
    shape: shapeOf(kind.shape),
    body: body ? withDefaults(body, BODY) : null,
    surface: surface ? withDefaults(surface, { friction: null, restitution: null }) : null,
    sockets: byName(kind.sockets, declareSocket),
    data: copyData(kind.data ?? {}, `kinds.${name}.data`),
  };
}

function declareSocket(socket: SocketDefinition): Omit<Socket, 'name'> {
  return {
    ...withDefaults(socket, { accepts: null, radius: 0.15, reserve: false, sendBack: false }),
    ...offsetOf(socket),
  };
}
