import type { MechanicRows, RowForm } from '../../mechanic.ts';
import * as field from '../../world/fields.ts';

const flag: RowForm<boolean, unknown> = { check: field.flag, write: (value) => value || undefined };

export const voiceRows: MechanicRows = {
  player: { muted: flag, heardEverywhere: flag },
};
