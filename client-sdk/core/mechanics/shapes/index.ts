import '../../../index.ts';

export { shapesDefinition as definition } from '../../../../shared/mechanics/shapes/definition.ts';
