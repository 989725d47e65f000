import type { Reply } from '../../../../shared/api/reasons.ts';
import type { Json } from '../../../../shared/world/json.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import type { Intent } from '../../prediction.ts';
import '../../../index.ts';

export { questionsSchema as schema } from '../../../../shared/mechanics/questions/schema.ts';

export function create(client: Client): ClientMechanic {
  let latest: Json = null;

  function ask(type: string, payload: unknown): Promise<Reply> {
    const question = client.messages.pack(client.world.questions, type, payload);
    let reply: Json = null;
    const intent: Intent = {
      type: 'ask',
      source: null,
      target: null,
      // A question is the game's own, and so is telling the player that it failed.
      reportAs: () => null,
      answered(): void {
        reply = latest;
      },
    };
    const answer = client.prediction.submit(intent, { ...question, type: 'ask' });
    return answer.then((settled) => (settled.ok ? { ok: true, reply } : settled));
  }

  return {
    api: { ask: (type, payload) => client.act(() => ask(type, payload)) },
    records: {
      reply({ reply }): void {
        latest = reply;
      },
    },
  };
}
