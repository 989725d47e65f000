import { PING, PONG } from '../../shared/wire/closing.ts';
import type { SocketId } from '../room/host/contract.ts';
import type { SocketTable } from '../room/host/driver.ts';

/** The server's end of one socket. */
export interface SocketEnd {
  message(data: Uint8Array | string): void;
  close(code: number, reason: string): void;
}

/** Does for sockets in this process what Cloudflare does for those that hibernate. */
export class LocalSockets implements SocketTable {
  readonly open = new Map<SocketId, { end: SocketEnd; state: string | null; keptAliveMs: number | null }>();

  accept(id: SocketId, end: SocketEnd): void {
    this.open.set(id, { end, state: null, keptAliveMs: null });
  }

  /** Returns whether the message was a keep-alive, which runs no handler. */
  answerKeepAlive(id: SocketId, data: Uint8Array | string, timeOfDayMs: number): boolean {
    if (data !== PING) return false;
    Object.assign(this.open.get(id) ?? {}, { keptAliveMs: timeOfDayMs });
    this.send(id, PONG);
    return true;
  }

  states(): [SocketId, string | null][] {
    return Array.from(this.open, ([id, { state }]) => [id, state]);
  }

  lastKeepAliveMs(id: SocketId): number | null {
    return this.open.get(id)?.keptAliveMs ?? null;
  }

  attach(id: SocketId, state: string): void {
    Object.assign(this.open.get(id) ?? {}, { state });
  }

  send(id: SocketId, data: Uint8Array | string): void {
    this.open.get(id)?.end.message(data);
  }

  close(id: SocketId, code: number, reason: string): void {
    this.open.get(id)?.end.close(code, reason);
    this.open.delete(id);
  }

  closeAll(code: number, reason: string): void {
    for (const id of this.open.keys()) this.close(id, code, reason);
  }
}
