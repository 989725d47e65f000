import { type Context, Hono, type Next } from 'hono';
import { flag } from '../../shared/world/fields.ts';
import type { Admission } from '../room/host/contract.ts';
import { errorText } from '../room/host/driver.ts';
import { type AccessOptions, checkOrigins, requireAdmission, requireOrigin, ticketOf } from './access.ts';
import { adminRoutes } from './admin.ts';
import { admissionRequest, type Placement, type RoomBindings, roomStub, roomsOf } from './bindings.ts';
import { limitDials } from './dial-limits.ts';
import { askDirectory } from './directory.ts';
import { noteApp, type PlacementOptions, placementOf } from './location.ts';
import { log } from './log.ts';
import { ROOM_NAME_RULE, roomName } from './names.ts';
import { admissionByPass } from './passes.ts';
import { adminRecordingRoutes, publicRecordingRoutes, type ReplayAccess } from './recording-routes.ts';
import { dialRelay } from './relays.ts';
import { isUpgrade, RouteError, refuse } from './route-error.ts';
import { hearStage, limitStageBody } from './stage-voice.ts';

/** Who gets in, which rooms are shown, and where and in which world each runs. */
export interface RoomAppOptions<Env = RoomBindings> extends AccessOptions<Env>, PlacementOptions, ReplayAccess<Env> {
  /** Which rooms `GET /rooms` shows. Only `true` lists a room. Default false. */
  readonly listed?: boolean | ((room: string) => boolean);
}

/** A Hono app with sockets at `/rooms/:name`, the directory's routes and the admin routes. Add your own to it. */
export function roomApp<Env extends RoomBindings = RoomBindings>(
  options: RoomAppOptions<Env> = {},
): Hono<{ Bindings: Env }> {
  const { origins = [], listed = false, jurisdiction } = options;
  checkOrigins(origins);
  if (typeof listed !== 'function') flag(listed, 'listed');
  if (typeof options.replays !== 'function') flag(options.replays ?? false, 'replays');
  noteApp(options);

  function locate(c: Context): { name: string; placement: Placement } {
    const name = roomName(c.req.param('name'));
    if (name === null) throw new RouteError(400, 'InvalidName', ROOM_NAME_RULE);
    const placement = placementOf(options, name);
    // Checked here, since a relay or the directory would only log it.
    roomsOf(c.env, placement);
    return { name, placement };
  }

  async function admit(c: Context, name: string, byPass: Admission | null = null): Promise<Admission> {
    const admission = byPass ?? (await requireAdmission(options, c.req.raw, c.env as Env, name));
    return limitDials(c.req.raw, c.env, name, admission);
  }

  async function allowOrigin(c: Context, next: Next): Promise<void> {
    requireOrigin(c.req.raw, origins);
    await next();
    if (isUpgrade(c.req.raw)) return;
    c.header('Access-Control-Allow-Origin', c.req.header('Origin'));
    c.header('Vary', 'Origin', { append: true });
  }

  const routes = new Hono<{ Bindings: RoomBindings }>().onError(answerError);

  routes.get('/rooms/:name', allowOrigin, async (c) => {
    const { name, placement } = locate(c);
    const admission = await admit(c, name, admissionByPass(options, c.req.raw, c.env, name, placement));
    if (!isUpgrade(c.req.raw)) throw new RouteError(426, 'UpgradeRequired', 'Connect to a room with a WebSocket.');
    const relayed = admission.spectator && c.env.RELAYS && (await dialRelay(c.env, name, c.req.raw, placement));
    return relayed || roomStub(c.env, name, placement).fetch(admissionRequest(admission));
  });

  routes.get('/rooms', allowOrigin, async (c) => {
    const rooms = listed === false ? [] : await askDirectory(c.env, { jurisdiction }, 'list');
    // An asynchronous function's promise must not pass for a yes.
    return c.json({ rooms: typeof listed === 'function' ? rooms.filter(({ name }) => listed(name) === true) : rooms });
  });

  routes.post('/rooms/:name/seat', allowOrigin, async (c) => {
    const { name, placement } = locate(c);
    const { account, address } = await admit(c, name);
    const caller = account === null ? `address ${address}` : `account ${account}`;
    const wanted = { name, caller, locationHint: placement.locationHint };
    const seat = await askDirectory(c.env, placement, 'seat', wanted).catch((error: unknown) => {
      if (error instanceof RouteError) throw error;
      // The room itself still works, and will say so if it is full.
      log(name, { level: 'warn', event: 'directoryUnreachable', error: errorText(error) });
      return name;
    });
    if (seat === null) throw new RouteError(409, 'RoomFull', 'Every instance of this room is full.');
    return c.json({ name: seat });
  });

  routes.post('/rooms/:name/voice', allowOrigin, limitStageBody, async (c) => {
    const { name } = locate(c);
    return hearStage(c, name, await admit(c, name));
  });

  routes.route('/rooms', publicRecordingRoutes(locate, options, allowOrigin));
  routes.route('/admin/rooms', adminRoutes(locate, { jurisdiction }).route('/', adminRecordingRoutes(locate)));

  // Mounted, so that the error handler covers these routes and none that a game adds.
  return new Hono<{ Bindings: Env }>()
    .notFound((c) => refuse(c.req.raw, new RouteError(404, 'NotFound', 'Nothing is here. Rooms are at /rooms/<name>.')))
    .route('/', routes);
}

function answerError(error: Error, c: Context): Response {
  const room = roomName(c.req.param('name'));
  if (error instanceof RouteError) {
    log(room, { level: 'warn', event: 'requestRefused', reason: error.reason, message: error.message });
    return refuse(c.req.raw, error);
  }
  // A game's own check may have put the ticket into its error.
  const ticket = ticketOf(c.req.raw);
  const text = ticket ? errorText(error).replaceAll(ticket, '[ticket]') : errorText(error);
  log(room, { level: 'error', event: 'requestFailed', error: text });
  return refuse(c.req.raw, new RouteError(503, 'Unavailable', "The server failed. The cause is in the Worker's log."));
}
