import { isPlainObject } from '../../shared/world/json.ts';
import type { Row } from './bindings.ts';
import { RouteError } from './route-error.ts';

const FORMAT = 'handhold-room';
/** Of one row, and of all that is not a row. A stored row holds 2 MB, and this leaves room for indentation. */
const MAX_PART_LENGTH = 8 * 2 ** 20;
const ROWS_KEY = /[{,]\s*"rows"\s*:\s*$/;

/** Streams an export. It takes each page of rows only when the reader is ready for it. */
export function writeExport(room: string, pages: Iterable<Row[]>): ReadableStream<Uint8Array> {
  const texts = exportTexts(room, pages);
  const encoder = new TextEncoder();
  return new ReadableStream({
    pull(controller): void {
      const { done, value } = texts.next();
      if (done) controller.close();
      else controller.enqueue(encoder.encode(value));
    },
    cancel: () => void texts.return(),
  });
}

function* exportTexts(room: string, pages: Iterable<Row[]>): Generator<string, void> {
  const damaged: Row[] = [];
  let text = `{"format":"${FORMAT}","room":${JSON.stringify(room)},"rows":{`;
  let comma = '';
  for (const page of pages) {
    for (const [key, value] of page) {
      if (parsed(value) === undefined) {
        damaged.push([key, value]);
        continue;
      }
      text += `${comma}${JSON.stringify(key)}:${value}`;
      comma = ',';
    }
    if (text !== '') yield text;
    text = '';
  }
  yield `${text}}${damaged.length > 0 ? `,"damaged":${JSON.stringify(Object.fromEntries(damaged))}` : ''}}`;
}

/**
 * Gives an export's rows as they arrive, and at the end tells `onSource` which room they are from. It throws a
 * `RouteError`, perhaps only at the end, if it is not an export.
 */
export async function* readExport(
  body: ReadableStream<Uint8Array>,
  onSource?: (room: unknown) => void,
): AsyncGenerator<Row[], void> {
  const splitter = new Splitter();
  let count = 0;
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    const page = splitter.take(text).flatMap(rowsIn);
    count += page.length;
    yield page;
  }
  const { format, room, rows, damaged } = objectIn(splitter.outline);
  if (format !== FORMAT || !isPlainObject(rows))
    throw invalid(`Expected an export: { "format": "${FORMAT}", "rows": { … } }.`);
  if (damaged !== undefined) throw invalid('Repair the rows under "damaged" and move them to "rows", or delete them.');
  const rest = toRows(rows);
  if (count + rest.length === 0) throw invalid('The export has no rows. To erase a room, reset it.');
  onSource?.(room);
  yield rest;
}

/**
 * Cuts the members of `rows` out of a JSON text, and leaves the parsing of every piece to `JSON.parse`.
 * The streaming parser @streamparser/json would not do: it drops U+FEFF from the start of a string.
 */
class Splitter {
  /** The text so far, with `rows` left empty. */
  outline = '';
  /** The member that is being read, or null outside `rows`. */
  #member: string | null = null;
  #afterComma = false;
  #depth = 0;
  #inString = false;
  #escaped = false;

  /** Returns the members that this text completes. */
  take(text: string): string[] {
    const members: string[] = [];
    let start = 0;
    for (let i = 0; i < text.length; i++) {
      const char = text[i];
      if (this.#inString) {
        this.#inString = this.#escaped || char !== '"';
        this.#escaped = !this.#escaped && char === '\\';
        continue;
      }
      if (this.#member !== null && this.#depth === 2 && (char === ',' || char === '}')) {
        const member = this.#member + text.slice(start, i);
        if (member.trim() === '' && (char === ',' || this.#afterComma)) throw malformed();
        members.push(member);
        this.#afterComma = char === ',';
        this.#member = this.#afterComma ? '' : null;
        start = this.#afterComma ? i + 1 : i;
      } else if (this.#member === null && this.#depth === 1 && char === '{') {
        this.outline += text.slice(start, i);
        if (ROWS_KEY.test(this.outline.slice(-200))) this.#member = '';
        this.outline += char;
        start = i + 1;
      }
      if (char === '"') this.#inString = true;
      else if (char === '{' || char === '[') this.#depth++;
      else if (char === '}' || char === ']') this.#depth--;
    }
    if (this.#member === null) this.outline += text.slice(start);
    else this.#member += text.slice(start);
    if (Math.max(this.outline.length, this.#member?.length ?? 0) > MAX_PART_LENGTH)
      throw invalid(`One row, or all that is outside "rows", has over ${MAX_PART_LENGTH} characters.`);
    return members;
  }
}

function rowsIn(member: string): Row[] {
  return toRows(objectIn(`{${member}}`));
}

function toRows(rows: Record<string, unknown>): Row[] {
  return Object.entries(rows).map(([key, value]) => [key, JSON.stringify(value)]);
}

function objectIn(text: string): Record<string, unknown> {
  const value = parsed(text);
  if (!isPlainObject(value)) throw malformed();
  return value;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function malformed(): RouteError {
  return new RouteError(400, 'Malformed', 'The body must be a JSON object.');
}

function invalid(message: string): RouteError {
  return new RouteError(422, 'InvalidImport', message);
}
