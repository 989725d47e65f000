import type { Answer } from '../../../../shared/api/reasons.ts';
import { isOwnedByUser } from '../../../../shared/mechanics/use/check.ts';
import type { AnyStep } from '../../../../shared/mechanics/use/run.ts';
import type { Room } from '../../api.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { findPlayer } from '../../state.ts';
import { Pressing } from './pressing.ts';
import { Prompts } from './prompts.ts';
import { Runs } from './runs.ts';
import '../../../index.ts';

export { useDefinition as definition } from '../../../../shared/mechanics/use/definition.ts';
export { useSchema as schema } from '../../../../shared/mechanics/use/schema.ts';

/** All that the room needs from a user who stands still is a sign of life. */
const HEARTBEAT_MS = 2000;

export function create(client: Client): ClientMechanic {
  const { sender, events } = client;
  const runs = new Runs(client);
  const prompts = new Prompts(client, runs);
  const pressing = new Pressing(client, runs, prompts);
  const hear: Runs['hear'] = (news) => runs.hear(news);
  return {
    api: {
      get prompt(): Room['prompt'] {
        return prompts.current;
      },
      using: {
        get phase(): Room['using']['phase'] {
          return pressing.hold ? 'holding' : runs.phase;
        },
        get object(): string | null {
          return (pressing.hold ?? runs.own)?.object.id ?? null;
        },
        get progress(): number {
          return pressing.progress;
        },
      },
      addStep: (code, create) => void runs.steps.set(code, create as () => AnyStep),
      use: (id) => client.act(() => pressing.use(id)),
      cancelUse: () => client.act(() => pressing.cancel()),
      tell: (id, type, payload) => client.act(() => tell(client, id, type, payload)),
    },
    records: { useStarted: hear, actionStarted: hear, useFinished: hear },
    search: () => prompts.update(),
    update(): void {
      pressing.updateHold();
      runs.update();
    },
    onShown({ id, index, usable, use }, before): void {
      const [was, user] = [findPlayer(client, before.use?.player), findPlayer(client, use?.player)];
      if (was && was !== user) was.inUse = was.inUse.filter((other) => other !== index);
      if (user && !user.inUse.includes(index)) user.inUse = [...user.inUse, index];
      if (usable !== before.usable) events.emit('usableChanged', { object: id, usable });
    },
    onDisconnect(): void {
      pressing.clearHold('Disconnected');
      runs.disconnected();
    },
    needsPoses: () => runs.own !== null && (sender.isMoving || sender.sinceSentMs >= HEARTBEAT_MS),
  };
}

/** To the object that the player is using. */
function tell(client: Client, id: string, type: string, payload: unknown): Promise<Answer<string>> {
  const { world, scene, me, prediction } = client;
  const message = client.messages.pack(world.toObject, type, payload);
  const object = scene.byId.get(id);
  const intent = { type: 'tell', source: null, target: id } as const;
  if (client.checks && !object) return prediction.refuse(intent, 'ObjectInvalid');
  if (client.checks && object && !isOwnedByUser(object, me.number)) return prediction.refuse(intent, 'NotOwner');
  return prediction.submit(intent, { ...message, type: 'tell', object: object?.index ?? null });
}
