import type { DownRecord } from '../wire/downstream.ts';
import type { CompiledWorld } from '../world/compiled.ts';
import { StrokeReplica } from './pens/replica.ts';

/** A copy of the state that a mechanic sends in records of its own, and not in fields. */
export interface Replica {
  /** Takes any record. */
  apply(record: DownRecord): void;
  snapshot(): Iterable<DownRecord>;
}

/** For a relay's mirror. */
export function createReplicas({ mechanics }: CompiledWorld): Replica[] {
  return mechanics.includes('pens') ? [new StrokeReplica()] : [];
}
