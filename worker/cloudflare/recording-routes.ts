import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { ReplayError } from '../../shared/recording/segments.ts';
import type { Outcome } from '../room/host/driver.ts';
import { NO_BUCKET, Recordings } from '../room/host/recordings.ts';
import { type Placement, type RoomBindings, type RoomStub, roomStub } from './bindings.ts';
import { bucketOf } from './bucket.ts';
import { RouteError } from './route-error.ts';

type Locate = (c: Context) => { name: string; placement: Placement };
type Routes = Hono<{ Bindings: RoomBindings }>;

/** Who may play recordings without the admin secret. */
export interface ReplayAccess<Env> {
  /**
   * Whether `/rooms/:name/recordings/:id` serves a recording. `true` serves anyone who has its id, which cannot be
   * guessed. A function is asked on each request, and only `true` allows it. Default false.
   */
  readonly replays?:
    | boolean
    | ((request: Request, context: { env: Env; room: string; id: string }) => boolean | Promise<boolean>);
}

const ONE = '/:name/recordings/:id';

/** For mounting behind the admin routes' check of the secret. */
export function adminRecordingRoutes(locate: Locate): Routes {
  const routes = playingRoutes(locate, (_c, next) => next());

  function room(c: Context): RoomStub {
    const { name, placement } = locate(c);
    recordingsOf(c, locate);
    return roomStub(c.env, name, placement);
  }

  routes.get('/:name/recordings', async (c) => c.json({ recordings: await recordingsOf(c, locate).list(Date.now()) }));

  routes.post('/:name/recordings', async (c) => {
    const id = done(await room(c).handholdCall('startRecording', []));
    if (id === null) throw new RouteError(404, 'NotFound', 'No room is stored under that name.');
    return c.json({ id });
  });

  routes.post('/:name/recordings/stop', async (c) =>
    c.json({ id: done(await room(c).handholdCall('stopRecording', [])) }),
  );

  routes.delete(ONE, async (c) => {
    const id = c.req.param('id');
    // First, or the room might write more of it. One that cannot open writes nothing.
    await room(c).handholdCall('discardRecording', [id]);
    if (await recordingsOf(c, locate).delete(id)) return c.json({ id });
    throw new RouteError(404, 'NotFound', 'This room has no recording with that id.');
  });

  return routes;
}

export function publicRecordingRoutes<Env>(
  locate: Locate,
  { replays = false }: ReplayAccess<Env>,
  allowOrigin: MiddlewareHandler,
): Routes {
  return playingRoutes(locate, (c, next) =>
    allowOrigin(c, async () => {
      const context = { env: c.env as Env, room: locate(c).name, id: c.req.param('id') as string };
      if ((typeof replays === 'function' ? await replays(c.req.raw, context) : replays) === true) return next();
      const message = "This recording may not be played. roomApp's `replays` option says which may.";
      // Not thrown, so that a page of an allowed origin can read it.
      c.res = c.json({ error: 'Unauthorized', message }, 401);
    }),
  );
}

/** These read the bucket alone, and wake no room. */
function playingRoutes(locate: Locate, guard: MiddlewareHandler): Routes {
  const routes: Routes = new Hono();

  function get(path: string, answer: (c: Context, recordings: Recordings, id: string) => Promise<Response>): void {
    routes.get(ONE + path, guard, (c) => {
      c.header('Cache-Control', 'no-store');
      return answer(c, recordingsOf(c, locate), c.req.param('id') as string).catch((error: unknown) => {
        if (!(error instanceof ReplayError)) throw error;
        return c.json({ error: 'NotFound', message: 'This room has no recording with that id.' }, 404);
      });
    });
  }

  const numberIn = (c: Context, name: string): number => Number(c.req.param(name) ?? 0);

  for (const path of ['', '/from/:first{\\d{1,5}}'])
    get(path, async (c, recordings, id) => c.json({ segments: await recordings.heads(id, numberIn(c, 'first')) }));

  get('/segments/:first{\\d{1,5}}/:last{\\d{1,5}}', async (c, recordings, id) =>
    streamed(c, await recordings.read(id, numberIn(c, 'first'), numberIn(c, 'last'))),
  );

  get('/file', async (c, recordings, id) => {
    const segments = await recordings.read(id);
    c.header('Content-Disposition', `attachment; filename="${id}.handhold"`);
    return streamed(c, segments);
  });

  return routes;
}

function recordingsOf(c: Context, locate: Locate): Recordings {
  const bucket = bucketOf(c.env);
  if (!bucket) throw new RouteError(501, 'NoBucket', `This Worker cannot record: ${NO_BUCKET}.`);
  return new Recordings(bucket, locate(c).name);
}

/** Holds one segment at a time. */
function streamed(c: Context, segments: AsyncIterable<Uint8Array>): Response {
  const iterator = segments[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
  return c.body(body, 200, { 'Content-Type': 'application/octet-stream' });
}

function done<Value>(outcome: Outcome<Value>): Value {
  if ('problem' in outcome) throw new RouteError(409, 'Refused', outcome.problem);
  return outcome.value;
}
