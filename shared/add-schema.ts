import type { MechanicSchema } from './mechanic.ts';
import { KEYS, type MechanicName } from './mechanics/keys.ts';
import { OBJECT_GETTERS, PLAYER_GETTERS } from './mechanics/members.ts';
import { CLAIMANTS, OBJECT_FIELDS, PLAYER_FIELDS } from './scene/field-table.ts';
import { NOTICES, RECORDS, REQUESTS } from './wire/additions.ts';

const added = new Set<MechanicName>();

/** Makes a mechanic's state and messages known. A room does this for all of them, and a page as it loads each one. */
export function addSchema(name: MechanicName, schema: MechanicSchema | undefined): void {
  if (!schema || added.has(name)) return;
  added.add(name);
  const place = Object.keys(KEYS).indexOf(name);
  OBJECT_FIELDS.add(schema.objectFields, place);
  PLAYER_FIELDS.add(schema.playerFields, place);
  RECORDS.add(place, schema.records);
  REQUESTS.add(place, schema.requests);
  NOTICES.add(place, schema.notices);
  Object.assign(OBJECT_GETTERS, schema.objectView);
  Object.assign(PLAYER_GETTERS, schema.playerView);
  if (schema.claimant) CLAIMANTS.push(schema.claimant);
}
