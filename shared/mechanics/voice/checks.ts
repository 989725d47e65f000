import type { MechanicChecks } from '../../mechanic.ts';
import { flag, integerFrom, numberFrom, settings } from '../../world/fields.ts';
import { MAX_COORDINATE } from '../../world/limits.ts';

export const voiceChecks: MechanicChecks = {
  world: { voice: settings({ range: numberFrom(1, MAX_COORDINATE), maxVoices: integerFrom(1, 32), direct: flag }) },
};
