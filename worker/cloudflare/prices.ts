/** Dollars a million, on Cloudflare's paid plan. A test holds the manual's table to these. */
export const PRICES = { requests: 0.15, gigabyteSeconds: 12.5, rows: 1 };
const MESSAGES_PER_REQUEST = 20;
const GIGABYTES = 0.128;

/** Running totals of what a room is billed for. */
export interface Usage {
  readonly messages: number;
  readonly requests: number;
  readonly rows: number;
  readonly awakeMs: number;
}

export interface Reading {
  readonly atMs: number;
  readonly usage: Usage;
}

/** What a room would cost if it went on as it did between two readings. */
export function dollarsPerHour(from: Reading, to: Reading): number {
  // Totals start again when a room is loaded.
  const used = (name: keyof Usage): number => Math.max(0, to.usage[name] - from.usage[name]);
  const millionths =
    PRICES.requests * (used('requests') + used('messages') / MESSAGES_PER_REQUEST) +
    PRICES.gigabyteSeconds * GIGABYTES * (used('awakeMs') / 1000) +
    PRICES.rows * used('rows');
  return to.atMs > from.atMs ? ((millionths / 1e6) * 3_600_000) / (to.atMs - from.atMs) : 0;
}
