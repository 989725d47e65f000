import type { Forwarding } from '../../../shared/wire/passes.ts';
import type { Room } from '../core.ts';
import { isPass } from '../saving/departed.ts';
import type { Forward } from '../saving/traces.ts';
import type { Connection } from '../state/connection.ts';
import { closeFinal } from './closing.ts';

/** An account that keeps coming back has evidently not been let in where it was sent, as after a reset of that room. */
const MAX_TOLD = { times: 3, withinMs: 60_000 };

/** The account that a pass stands for, in place of a ticket. */
export function accountOfPass({ traces }: Room, token: string | null): string | null {
  return (isPass(token) && traces.get('token', token)?.account) || null;
}

/** Where a player who dials has been sent, if anywhere. */
export function findForward(room: Room, account: string | null, token: string | null): Forward | undefined {
  const { traces, nowMs } = room;
  if (token !== null) {
    const trace = traces.get('token', token);
    return trace?.account === account ? trace.forward : undefined;
  }
  if (account === null) return undefined;
  const { forward, journey = '', toldMs = [] } = traces.get('account', account) ?? {};
  if (!forward) return undefined;
  const lately = toldMs.filter((atMs) => Math.abs(nowMs - atMs) < MAX_TOLD.withinMs);
  const stands = lately.length < MAX_TOLD.times;
  traces.set('account', account, stands ? { forward, journey, toldMs: [...lately, nowMs] } : undefined);
  return stands ? forward : undefined;
}

/** Tells a client where to go, and closes it. Its player, if it has one, leaves. */
export function sendOn(room: Room, connection: Connection, { to, pass }: Forward): void {
  closeFinal(room, connection, 'Transferred', 'this player has been sent to another room');
  connection.closing &&= { ...connection.closing, farewell: JSON.stringify([to, pass] satisfies Forwarding) };
}
