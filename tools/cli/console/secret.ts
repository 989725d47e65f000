import { existsSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { MIN_SECRET_LENGTH } from '../../../worker/cloudflare/tickets.ts';
import { InputError, readInput } from '../arguments.ts';

const FILE = '.dev.vars';

export interface Secret {
  readonly value: string;
  /** Where it was found, for messages. */
  readonly source: string;
}

/** It is never an argument, which other users of the machine could read, and the shell would remember. */
export function findSecret(): Secret {
  const given = process.env.ADMIN_SECRET?.trim();
  const source = given ? 'the environment' : FILE;
  const value = given || (existsSync(FILE) ? parseEnv(new TextDecoder().decode(readInput(FILE))).ADMIN_SECRET : '');
  if (!value) throw new InputError(`there is no ADMIN_SECRET in the environment, or in ${FILE} in this folder.`);
  if (value.length < MIN_SECRET_LENGTH)
    throw new InputError(
      `the ADMIN_SECRET in ${source} is too short. A game takes ${MIN_SECRET_LENGTH} characters or more.`,
    );
  if (/[^ -~]/.test(value))
    throw new InputError(`the ADMIN_SECRET in ${source} has a character that is not printable ASCII.`);
  return { value, source };
}
