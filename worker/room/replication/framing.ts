import { BitReader, BitWriter } from '../../../shared/wire/bits.ts';
import { type DownRecord, FRAME_TIME_BITS, PIECE_BYTES, record, wireTime } from '../../../shared/wire/downstream.ts';

/** Starts a frame afresh. Records follow, and then `endRecords`. */
export function startFrame(writer: BitWriter, timeMs: number): BitWriter {
  writer.clear().write(wireTime(timeMs), FRAME_TIME_BITS);
  return writer;
}

export function writeRecords(writer: BitWriter, records: Iterable<DownRecord>): BitWriter {
  for (const next of records) {
    writer.writeFlag(true);
    record.write(writer, next);
  }
  return writer;
}

export function endRecords(writer: BitWriter, tickFollows: boolean): BitWriter {
  writer.writeFlag(false);
  writer.writeFlag(tickFollows);
  return writer;
}

/** A frame as it is, or announced and cut into pieces. */
export function toMessages(frame: Uint8Array, token?: string): Uint8Array[] {
  if (frame.length <= PIECE_BYTES) return [frame];
  const writer = startFrame(new BitWriter(), new BitReader(frame).read(FRAME_TIME_BITS));
  const messages: Uint8Array[] = [
    endRecords(writeRecords(writer, [{ type: 'pieces', bytes: frame.length, token }]), false).toBytes(),
  ];
  for (let at = 0; at < frame.length; at += PIECE_BYTES) messages.push(frame.slice(at, at + PIECE_BYTES));
  return messages;
}

export function isSnapshot(frame: Uint8Array): boolean {
  const reader = new BitReader(frame);
  reader.read(FRAME_TIME_BITS);
  return reader.readFlag() && record.read(reader).type === 'snapshot';
}

/** Whether a frame has no records, and so only poses and motion. */
export function isBareTick(frame: Uint8Array): boolean {
  const reader = new BitReader(frame);
  reader.read(FRAME_TIME_BITS);
  return !reader.readFlag();
}
