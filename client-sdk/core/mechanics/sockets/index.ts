import '../../../index.ts';

export { socketsDefinition as definition } from '../../../../shared/mechanics/sockets/definition.ts';
