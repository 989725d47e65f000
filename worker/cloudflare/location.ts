import type { Placement } from './bindings.ts';

/** Where rooms run. */
export interface PlacementOptions {
  /** Where a room should start. It counts only the first time that a room is used. */
  readonly locationHint?: DurableObjectLocationHint | ((room: string) => DurableObjectLocationHint | undefined);
  /** Keeps rooms and the directory inside a jurisdiction. Changing it gives every name a new, empty room. */
  readonly jurisdiction?: DurableObjectJurisdiction;
}

/** What this Worker's apps were made with, by jurisdiction. It is part of the Worker's code, and no room's state. */
const apps = new Map<PlacementOptions['jurisdiction'], PlacementOptions>();

export function noteApp({ jurisdiction, locationHint }: PlacementOptions): void {
  apps.set(jurisdiction, { jurisdiction, locationHint: locationHint ?? apps.get(jurisdiction)?.locationHint });
}

/** Throws where it would have to guess, since the same name in another jurisdiction is another room. */
export function optionsOfApp(): PlacementOptions {
  const [only] = apps.values();
  if (only && apps.size === 1) return only;
  const why = only ? "this Worker's apps have different jurisdictions" : 'this Worker has not called roomApp';
  throw new TypeError(`callRoom: ${why}, so pass { jurisdiction, locationHint }, or {}, after the payload`);
}

export function placementOf({ jurisdiction, locationHint }: PlacementOptions, name: string): Placement {
  return { jurisdiction, locationHint: typeof locationHint === 'function' ? locationHint(name) : locationHint };
}
