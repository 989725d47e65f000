import type { MechanicDefinition } from '../../mechanic.ts';
import { flag, integerFrom, numberFrom, optional, orElse, record } from '../../world/fields.ts';
import { MAX_COORDINATE } from '../../world/limits.ts';

const voiceField = record({
  range: orElse(numberFrom(1, MAX_COORDINATE), 15),
  maxVoices: orElse(integerFrom(1, 32), 8),
  direct: optional(flag),
});
export type VoiceSettings = ReturnType<typeof voiceField>;

declare module '../../world/compiled.ts' {
  interface CompiledWorld {
    /** Null in a world with no voice. */
    readonly voice: VoiceSettings | null;
  }
}

export const voiceDefinition: MechanicDefinition = { world: { voice: optional(voiceField) } };
