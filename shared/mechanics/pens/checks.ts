import type { MechanicChecks } from '../../mechanic.ts';
import { expected, flag, numberFrom, settings, vector } from '../../world/fields.ts';
import { colorField, widthField } from './ink.ts';

export const pensChecks: MechanicChecks = {
  kind: {
    pen: settings({ color: colorField, width: widthField, air: flag, touch: flag }, { tip: vector }),
    eraser: settings({ radius: numberFrom(0.001, 0.5), others: flag, touch: flag }, { tip: vector }),
    canvas: flag,
  },
  checkKind({ pen, eraser, canvas, grab, zone }, path): void {
    if (pen && eraser) expected(`${path}.eraser`, 'nothing, since the kind is a pen', eraser);
    if ((pen || eraser) && !grab) expected(`${path}.grab`, 'a way to hold a pen or an eraser, such as {}', undefined);
    if (canvas && zone) expected(`${path}.canvas`, 'nothing, since a zone has no surface', canvas);
  },
};
