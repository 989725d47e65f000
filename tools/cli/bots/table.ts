import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse } from 'csv-parse/sync';
import { InputError, readInput } from '../arguments.ts';

export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

const DELIMITERS = [',', ';', '\t', '|', ' '];
const MAX_TITLE_LINES = 100;
/** A spreadsheet's errors, such as #N/A and #DIV/0!, start the same way and are not comments. */
const COMMENT = /^#(?!N\/A|[A-Z/0]+[!?]|#{2,}[,;\t])#*\s*/;

/** A CSV file as people save it. The header is the line with the most of `names`, and is put in lower case. */
export function readTable(path: string, names: readonly string[]): { header: string[]; rows: Row[] } {
  // This is the Encoding Standard's "decode": UTF-8, unless a byte-order mark says otherwise.
  const lines = legacyHookDecode(readInput(path)).split(/\r*\n|\r/);
  if (lines[0]?.startsWith('PK\x03\x04')) throw new InputError(`${path} is a workbook or an archive. Save it as CSV.`);
  const namesIn = (line: string, delimiter: string | RegExp): number =>
    line.split(delimiter).filter((cell) => names.includes(cell.replaceAll('"', '').trim().toLowerCase())).length;
  // NumPy writes its header as a comment, which counts unless a plain line is as good.
  const scores = lines
    .slice(0, MAX_TITLE_LINES)
    .map((line) => namesIn(line, /[,;|#\s]/) - (COMMENT.test(line) ? 0.5 : 0));
  const start = scores.indexOf(Math.max(1, ...scores));
  if (start < 0)
    throw new InputError(
      `${path} has no header line. Expected the columns ${names.join(', ')}, in UTF-8 or in UTF-16 with a byte-order mark.`,
    );
  const first = (lines[start] as string).replace(COMMENT, '');
  lines[start] = first;
  const delimiter = DELIMITERS.reduce((best, next) => (namesIn(first, next) > namesIn(first, best) ? next : best));

  const rows: Row[] = [];
  // Blanked, not cut, so that line numbers stay true.
  const kept = lines.map((line, i) => (i < start || COMMENT.test(line) ? '' : line));
  const text = delimiter === ' ' ? kept.map((line) => line.trim().replace(/ +/g, ' ')) : kept;
  try {
    parse(text.join('\n'), {
      delimiter,
      record_delimiter: '\n',
      trim: delimiter !== ' ' && delimiter !== '\t',
      relax_column_count: true,
      on_record(cells: string[], { lines: line }): null {
        if (cells.some((cell) => cell.trim() !== '')) rows.push({ line, cells: cells.map((cell) => cell.trim()) });
        return null;
      },
    });
  } catch (error) {
    throw new InputError(`${path} is not valid CSV: ${(error as Error).message}.`);
  }
  const header = rows[0]?.cells ?? [];
  // Files that were joined end to end repeat their header.
  const data = rows.filter(({ cells }) => cells.some((cell, i) => cell !== header[i]));
  // A second header line, of units, has no digit in it.
  if (data[0] && !/\d|nan/i.test(data[0].cells.join())) data.shift();
  return { header: header.map((name) => name.toLowerCase()), rows: data };
}
