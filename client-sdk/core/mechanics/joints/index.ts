import '../../../index.ts';

export { jointsDefinition as definition } from '../../../../shared/mechanics/joints/definition.ts';
