import type { MechanicRows } from '../../mechanic.ts';
import { sizesField } from './checks.ts';

export const hitboxesRows: MechanicRows = { player: { hitboxSizes: { check: sizesField } } };
