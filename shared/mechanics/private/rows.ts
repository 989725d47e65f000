import type { MechanicRows } from '../../mechanic.ts';
import * as field from '../../world/fields.ts';
import { copyData, type Data } from '../../world/json.ts';
import { isEmpty } from './schema.ts';

const write = (values: Data | null): Data | undefined => (values && !isEmpty(values) ? values : undefined);

export const privateRows: MechanicRows = {
  object: {
    private: {
      check: copyData,
      skipsReset: true,
      write,
      read: (stored: Data, { kind }) => (kind.private ? copyData(stored, 'private') : undefined),
    },
    shownTo: {
      check: (value, path) => value === 'everyone' || field.listOf(field.count)(value, path),
      renumber: (stored: 'everyone' | number[], numberOf) =>
        stored === 'everyone' ? stored : stored.flatMap((player) => numberOf(player) ?? []).sort((a, b) => a - b),
      read: (stored: 'everyone' | number[], { kind }) => (kind.private ? stored : undefined),
    },
  },
  player: {
    private: { check: copyData, write, read: (stored: Data) => copyData(stored, 'private'), isGameData: true },
  },
};
