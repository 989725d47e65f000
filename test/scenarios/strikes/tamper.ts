import { internalsOf } from '../../../client-sdk/internals.ts';
import type { Answer } from '../../../shared/index.ts';
import type { RequestOf } from '../../../shared/wire/upstream.ts';

export type Strike = RequestOf<'strike'>;

/** Makes a dishonest client, which sends what `change` returns in place of each strike. The list fills with answers. */
export function tamper(
  room: object,
  change: (strike: Strike) => Strike[],
  track?: (answer: Promise<Answer<unknown>>) => void,
): string[] {
  const { prediction } = internalsOf(room).client;
  const submit = prediction.submit.bind(prediction);
  const answers: string[] = [];
  prediction.submit = (intent, request): never => {
    if (request.type !== 'strike') return submit(intent, request) as never;
    const sent = change(request).map((each) => submit(intent, each));
    for (const answer of sent) void answer.then((settled) => answers.push(settled.ok ? 'ok' : settled.reason));
    for (const answer of sent) track?.(answer);
    return sent[0] as never;
  };
  return answers;
}
