import { describe } from '../../shared/world/json.ts';
import type { Placement } from './bindings.ts';
import { firstInstance } from './names.ts';

/** Where rooms run, and in which world. */
export interface PlacementOptions {
  /**
   * For a game with several worlds: the name of the Durable Object binding whose class has this room's world. It is
   * given `lobby` for `lobby~2` too. Changing a room's binding gives its name a new, empty room. Default `ROOMS`.
   */
  readonly binding?: (room: string) => string;
  /** Where a room should start. It counts only the first time that a room is used. */
  readonly locationHint?: DurableObjectLocationHint | ((room: string) => DurableObjectLocationHint | undefined);
  /** Keeps rooms and the directory inside a jurisdiction. Changing it gives every name a new, empty room. */
  readonly jurisdiction?: DurableObjectJurisdiction;
}

/**
 * What this Worker's apps were made with, by jurisdiction. It is part of the Worker's code, and no room's state. Rooms,
 * relays and the directory run the same script, so this is also how they find a room.
 */
const apps = new Map<PlacementOptions['jurisdiction'], PlacementOptions>();

export function noteApp({ jurisdiction, locationHint, binding }: PlacementOptions): void {
  if (binding !== undefined && typeof binding !== 'function')
    throw new TypeError(`binding: expected a function of a room's name, got ${describe(binding)}`);
  const before = apps.get(jurisdiction);
  apps.set(jurisdiction, {
    jurisdiction,
    locationHint: locationHint ?? before?.locationHint,
    binding: binding ?? before?.binding,
  });
}

/** Throws where it would have to guess, since the same name in another jurisdiction is another room. */
export function optionsOfApp(): PlacementOptions {
  const [only] = apps.values();
  if (only && apps.size === 1) return only;
  const why = only ? "this Worker's apps have different jurisdictions" : 'this Worker has not called roomApp';
  throw new TypeError(`callRoom: ${why}, so pass { jurisdiction, locationHint }, or {}, after the payload`);
}

export function placementOf(options: PlacementOptions, name: string): Placement {
  const { jurisdiction, locationHint, binding = apps.get(jurisdiction)?.binding } = options;
  return {
    jurisdiction,
    locationHint: typeof locationHint === 'function' ? locationHint(name) : locationHint,
    binding: binding ? String(binding(firstInstance(name))) : undefined,
  };
}

/** Where a Durable Object finds a room: as the app does, and always in its own jurisdiction. */
export function placementFrom(id: DurableObjectId, name: string): Placement {
  const jurisdiction = id.jurisdiction as Placement['jurisdiction'];
  return placementOf({ ...apps.get(jurisdiction), jurisdiction }, name);
}

/** False if this Worker's apps all have other jurisdictions than the object, so that their rooms are beyond its reach. */
export function isServed(id: DurableObjectId): boolean {
  return apps.size === 0 || apps.has(id.jurisdiction as Placement['jurisdiction']);
}
