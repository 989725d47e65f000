import '../../../index.ts';

export { voiceDefinition as definition } from '../../../../shared/mechanics/voice/definition.ts';
export { voiceSchema as schema } from '../../../../shared/mechanics/voice/schema.ts';
