import { type Context, Hono } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { isPlainObject } from '../../shared/world/json.ts';
import type { Outcome } from '../room/host/driver.ts';
import { admissionRequest, type Placement, type RoomBindings, type RoomStub, roomStub } from './bindings.ts';
import { askDirectory } from './directory.ts';
import { isUpgrade, RouteError } from './route-error.ts';
import { MIN_SECRET_LENGTH } from './tickets.ts';

type Locate = (c: Context) => { name: string; placement: Placement };

export function adminRoutes(locate: Locate, directory: Placement): Hono<{ Bindings: RoomBindings }> {
  const routes = new Hono<{ Bindings: RoomBindings }>();

  function room(c: Context): RoomStub {
    const { name, placement } = locate(c);
    return roomStub(c.env, name, placement);
  }

  routes.use(async (c, next) => {
    await requireSecret(c.env.ADMIN_SECRET, c.req.header('Authorization'));
    c.header('Cache-Control', 'no-store');
    await next();
  });

  routes.get('/', async (c) => c.json({ rooms: await askDirectory(c.env, directory, 'survey') }));

  routes.get('/:name', async (c) => {
    const details: object = opened(await room(c).handholdCall('inspect', [c.req.query('probe') !== undefined]));
    return c.json({ name: locate(c).name, ...details });
  });

  routes.post('/:name/kick', async (c) => {
    const { player, message } = await bodyOf(c);
    if (typeof player !== 'string' || (message !== undefined && typeof message !== 'string')) {
      throw new RouteError(400, 'Malformed', 'Expected { "player": an id or account, "message": optional text }.');
    }
    return c.json({ kicked: found(await room(c).handholdCall('kick', [player, message])) });
  });

  routes.post('/:name/mute', async (c) => {
    const { player, muted = true } = await bodyOf(c);
    if (typeof player !== 'string' || typeof muted !== 'boolean') {
      throw new RouteError(400, 'Malformed', 'Expected { "player": an id or account, "muted": true or false }.');
    }
    return c.json({ players: found(await room(c).handholdCall('mute', [player, muted])), muted });
  });

  routes.get('/:name/world', async (c) => {
    const packed = (await room(c).handholdCall('world', [])) as Uint8Array<ArrayBuffer>;
    return c.body(packed, 200, { 'Content-Type': 'application/json' });
  });

  // Never through a relay, which would count as an audience.
  routes.get('/:name/watch', (c) => {
    if (!isUpgrade(c.req.raw)) throw new RouteError(426, 'UpgradeRequired', 'Watch a room with a WebSocket.');
    return room(c).fetch(admissionRequest({ account: null, name: null, data: {}, spectator: true, admin: true }));
  });

  routes.post('/:name/reset', async (c) => {
    await room(c).handholdCall('reset', []);
    return c.json({ rows: 0 });
  });

  routes.get('/:name/export', async (c) => {
    const file = await room(c).handholdCall('exportFile', [locate(c).name]);
    if (!file) throw new RouteError(404, 'NotFound', 'No room is stored under that name.');
    return c.body(file, 200, { 'Content-Type': 'application/json' });
  });

  routes.post('/:name/import', async (c) => {
    const outcome = await room(c).handholdCall('importFile', [locate(c).name, c.req.raw.body ?? new Blob([]).stream()]);
    if ('rows' in outcome) return c.json({ rows: outcome.rows });
    throw outcome.malformed
      ? new RouteError(400, 'Malformed', outcome.problem)
      : new RouteError(422, 'InvalidImport', outcome.problem);
  });

  return routes;
}

async function requireSecret(secret: string | undefined, authorization = ''): Promise<void> {
  if (!secret || secret.length < MIN_SECRET_LENGTH) {
    const message = `Admin routes are off until the Worker has an ADMIN_SECRET of at least ${MIN_SECRET_LENGTH} characters.`;
    throw new RouteError(404, 'NotFound', message);
  }
  const given = /^Bearer +(.+)$/i.exec(authorization)?.[1] ?? '';
  if (await timingSafeEqual(secret, given)) return;
  throw new RouteError(401, 'Unauthorized', 'Admin routes need the header "Authorization: Bearer <ADMIN_SECRET>".');
}

async function bodyOf(c: Context): Promise<Record<string, unknown>> {
  const body: unknown = await c.req.json().catch(() => null);
  if (!isPlainObject(body)) throw new RouteError(400, 'Malformed', 'The body must be a JSON object.');
  return body;
}

function opened<Value>(outcome: Outcome<Value>): Value {
  if ('problem' in outcome) throw new RouteError(500, 'StorageUnreadable', outcome.problem);
  return outcome.value;
}

function found(outcome: Outcome<string[]>): string[] {
  const ids = opened(outcome);
  if (ids.length === 0) throw new RouteError(404, 'NotFound', 'No player in this room has that id or account.');
  return ids;
}
