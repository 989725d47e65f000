import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Admission } from '../room/host/contract.ts';
import { isVoices } from '../room/mechanics/voice/service.ts';
import type { RoomBindings } from './bindings.ts';
import { log } from './log.ts';
import { readPass, realtimeServices, signPass } from './realtime.ts';
import { RouteError } from './route-error.ts';

const MAX_BODY_BYTES = 16_384;

export const limitStageBody = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError(): never {
    throw new RouteError(413, 'MessageTooLarge', `The limit is ${MAX_BODY_BYTES} bytes.`);
  },
});

/**
 * Lets a spectator hear a player who is heard everywhere. `{ pass }` gives an offer and a second pass, and
 * `{ pass, answer }` completes the connection. With `ice: true`, the offer comes with TURN credentials. No Durable
 * Object hears of it, however many listen.
 */
export async function hearStage(
  c: Context<{ Bindings: RoomBindings }>,
  room: string,
  admission: Admission,
): Promise<Response> {
  const { sfu, turn } = realtimeServices(c.env, room);
  const secret = c.env.REALTIME_APP_SECRET;
  if (!sfu || !secret) throw new RouteError(404, 'NotFound', 'Spectators hear voices only through the SFU.');
  if (!admission.spectator) throw new RouteError(401, 'Unauthorized', 'This route is for spectators.');
  const { pass, answer, ice } = (await c.req.json<Record<string, unknown>>().catch(() => null)) ?? {};
  const answers = typeof answer === 'string' && isVoices(answer, 1);
  if (typeof pass !== 'string' || (answer !== undefined && !answers))
    throw new RouteError(400, 'Malformed', 'Expected JSON with a pass, and perhaps an answer for one audio track.');
  const session = await readPass(secret, room, answers ? 'listener' : 'source', pass);
  if (session === null) throw new RouteError(401, 'Unauthorized', 'That pass is not for a voice in this room.');
  try {
    if (answers) return await sfu.answer(session, answer).then(() => c.json({}));
    const { session: own, description } = await sfu.pull([session]);
    // Only now, so that a pass whose voice has ended earns no credentials.
    const iceServers = await (ice === true ? turn?.() : undefined)?.catch((error: Error) => {
      log(room, { level: 'warn', event: 'turnFailed', error: error.message });
      return null;
    });
    const listenerPass = await signPass(secret, room, 'listener', own);
    return c.json({ offer: description, pass: listenerPass, iceServers: turn ? iceServers : [] });
  } catch (error) {
    log(room, { level: 'warn', event: 'sfuFailed', error: (error as Error).message });
    throw new RouteError(503, 'Unavailable', 'The voice could not be pulled from the SFU.');
  }
}
