import type { Velocity } from '../../../shared/math/velocity.ts';
import { ObjectView } from '../../../shared/scene/object-view.ts';
import { INSIDE } from '../../../shared/scene/view.ts';
import type { Client } from '../core.ts';
import type { ShownObject } from '../state.ts';

/** By object, since a test runner's copy of a view has no private fields. */
const clients = new WeakMap<ShownObject, Pick<Client, 'renderPoses'>>();

/** An object as a game's client reads it. */
export class ClientObjectView extends ObjectView<ShownObject> {
  constructor(client: Pick<Client, 'scene' | 'renderPoses'>, object: ShownObject) {
    super(client.scene, object);
    clients.set(object, client);
  }

  get velocity(): Velocity | undefined {
    const { object } = this[INSIDE]();
    return clients.get(object)?.renderPoses.velocityOf(object);
  }
}
