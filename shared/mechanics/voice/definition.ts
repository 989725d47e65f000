import type { MechanicDefinition } from '../../mechanic.ts';
import { withDefaults } from '../../world/defaults.ts';

export interface VoiceSettings {
  readonly range: number;
  readonly maxVoices: number;
  readonly direct: boolean | null;
}

declare module '../../world/compiled.ts' {
  interface CompiledWorld {
    /** Null in a world with no voice. */
    readonly voice: VoiceSettings | null;
  }
}

export const voiceDefinition: MechanicDefinition = {
  world: { voice: (voice): VoiceSettings => withDefaults(voice, { range: 15, maxVoices: 8, direct: null }) },
};
