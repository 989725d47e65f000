import type { CloseReason } from '../../shared/api/reasons.ts';
import { closeText } from '../../shared/wire/close-text.ts';
import { FINAL_CLOSE_CODE, RETRY_CLOSE_CODE } from '../../shared/wire/closing.ts';

type Reason =
  CloseReason | 'NoDirectory' | 'NoBucket' | 'Unavailable' | 'TooManyDials' | 'InvalidImport' | 'UpgradeRequired';

/** Thrown by a route to answer with a named error. */
export class RouteError extends Error {
  readonly status: number;
  readonly reason: Reason;

  constructor(status: number, reason: Reason, message: string) {
    super(message);
    this.status = status;
    this.reason = reason;
  }
}

export function isUpgrade(request: Request): boolean {
  return request.headers.get('Upgrade')?.toLowerCase() === 'websocket';
}

/** A browser cannot read the HTTP answer to a failed upgrade, so a socket is opened just to be closed with a reason. */
export function refuse(request: Request, { status, reason, message }: RouteError): Response {
  if (!isUpgrade(request)) return Response.json({ error: reason, message }, { status });
  const { 0: client, 1: server } = new WebSocketPair();
  server.accept();
  const passing = reason === 'Unavailable' || reason === 'TooManyDials';
  server.close(passing ? RETRY_CLOSE_CODE : FINAL_CLOSE_CODE, closeText(reason, message));
  return new Response(null, { status: 101, webSocket: client });
}
