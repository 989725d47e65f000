import '../../../index.ts';

export { gripsDefinition as definition } from '../../../../shared/mechanics/grips/definition.ts';
