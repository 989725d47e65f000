import { readFileSync } from 'node:fs';
import { type ParseArgsOptionsConfig, parseArgs } from 'node:util';

/** Something that the user can put right. It is printed without a stack. */
export class InputError extends Error {}

type Values<Options extends ParseArgsOptionsConfig> = ReturnType<typeof parseArgs<{ options: Options }>>['values'];

/** Reads a command's options and its one operand. `usage` is such as `level FILE`. */
export function parseCommand<const Options extends ParseArgsOptionsConfig>(
  usage: string,
  args: string[],
  options: Options,
): { operand: string; values: Values<Options> } {
  const [command, operandName] = usage.split(' ');
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    if (positionals.length > 1) throw new Error(`expected one ${operandName}, got ${positionals.join(' and ')}`);
    if (!positionals[0]) throw new Error(`${operandName} is missing`);
    return { operand: positionals[0], values: values as Values<Options> };
  } catch (error) {
    const [cause] = (error as Error).message.split(/\.\s/);
    throw new InputError(`${cause}. See "handhold ${command} --help".`);
  }
}

export function numberOption(name: string, text: string, least: number, most: number, whole = false): number {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
  throw new InputError(`--${name}: expected a ${whole ? 'whole ' : ''}number from ${least} to ${most}, got "${text}".`);
}

export function readInput(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new InputError(`${path}: there is no such file.`);
    if (code === 'EISDIR') throw new InputError(`${path}: expected a file, but this is a folder.`);
    throw error;
  }
}

/** Such as `1 mesh` or `1,200 triangles`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}
