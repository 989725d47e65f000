import type { Refusal } from '../../../../shared/api/reasons.ts';
import type { Data } from '../../../../shared/world/json.ts';
import { readPayload } from '../../../../shared/world/messages.ts';
import type { Parts } from '../../core.ts';
import type { RequestHandler, ServerMechanic } from '../../state/mechanic.ts';

interface Question {
  readonly type: string;
  readonly payload: Data;
}

export function createQuestions(room: Parts<'world' | 'rules' | 'changes'>): ServerMechanic {
  const { rules } = room;
  const ask: RequestHandler<'ask', Question> = {
    check({ player, request }): Refusal | Question {
      const question = readPayload(room.world.questions, request);
      if (!rules.handles('answers', question.type)) return 'Unavailable';
      return rules.validate(question, player.view) ?? 'ConditionFailed';
    },
    // A reply stands, even if another rule fails on hearing of what it changed.
    apply({ player }, { type, payload }): false | undefined {
      const outcome = rules.respond('answers', type, { player: player.view, payload });
      if ('problem' in outcome) return false;
      room.changes.sendTo(player, { type: 'reply', reply: outcome.value });
    },
  };

  return { requests: { ask } };
}
