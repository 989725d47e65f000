import type { World } from '../shared/api/definition.ts';
import type { Forwarding } from '../shared/wire/passes.ts';
import { declared } from '../shared/world/compiled.ts';
import { connect } from './connection.ts';
import type { JoinOptions, Room } from './core/api.ts';
import { loadMechanics } from './core/mechanics/index.ts';
import { internalsOf } from './internals.ts';
import { joinRoom } from './join.ts';
import { remember, store } from './remember.ts';
import { JoinError, type Transport } from './transport.ts';
// This file loads on demand, as a mechanic does.
import './index.ts';

const RETRY_MS = 2000;

/** A room's address beside another's, spelled in the same way. */
export function addressBeside(address: string, name: string): string {
  return address.replace(/[^/?#]*(?=[?#]|$)/, () => encodeURIComponent(name));
}

/** What a dial shows in place of a ticket: the pass without its secret. It can wake the room, and gets nobody in. */
export function sealOf(pass: string): string {
  return pass.slice(0, pass.lastIndexOf('.'));
}

/** Joins the room that a player was sent to, for as long as that takes. Their things are there, so there is no going back. */
export async function follow(
  from: object,
  address: string,
  before: JoinOptions & { readonly remember?: boolean },
  to: Forwarding,
  world: World,
  given: JoinOptions = {},
): Promise<Room> {
  const [name, pass] = to;
  const options = { ...before, signal: undefined, ...given, resumeToken: pass };
  const next = addressBeside(address, name);
  const internals = internalsOf(from);
  internals.journey ??= new Set();
  const { journey } = internals;
  if (options.remember) journey.add(address);
  // A reloaded page may start from any room that it has been in, and goes straight to the latest.
  const forwarding = JSON.stringify(to);
  for (const each of journey) store(each, forwarding);

  await loadMechanics(declared(world).mechanics);
  const room = await persist(() => joinRoom(world, next, options)).catch((error: unknown) => {
    // The room has forgotten the player, so a reload must start afresh.
    if (error instanceof JoinError && error.reason === 'Unauthorized') for (const each of journey) store(each, false);
    throw error;
  });
  letGoAsBefore(from, room);
  internalsOf(room).journey = journey;
  for (const each of journey) if (each !== next) remember(each, { resumeToken: forwarding, on: room.on });
  return room;
}

/** A hand that let go too late for the old room to act on it lets go in the new one. */
export function letGoAsBefore(from: object, room: object): void {
  const { world, me } = internalsOf(from).client;
  for (const hand of internalsOf(room).client.hands ?? [])
    if (hand.held && me.sources[world.sources.indexOf(hand.name)]?.opened) void hand.cancel();
}

async function persist(join: () => Promise<Room>): Promise<Room> {
  for (;;) {
    try {
      return await join();
    } catch (error) {
      if (!(error instanceof JoinError && error.reason === 'Unreachable')) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Connects with a token that is a pass, or that `follow` remembered: the latest room's name, and the pass for it. */
export async function connectWithPass<W extends World>(
  world: W,
  transport: Transport,
  options: JoinOptions,
): Promise<Room<W>> {
  const token = options.resumeToken as string;
  if (token.startsWith('pass.')) return connect(world, transport, { ...options, ticket: sealOf(token) });
  if (!token.startsWith('["')) return connect(world, transport, options);
  // It answers the hello as the room would.
  const dial: Transport['dial'] = (_ticket, events) => {
    queueMicrotask(events.open);
    return { send: () => queueMicrotask(() => events.message(token)), close(): void {} };
  };
  const room = await connect(world, { ...transport, dial }, { ...options, ticket: undefined, resumeToken: undefined });
  internalsOf(room).client.token = token;
  return room;
}
