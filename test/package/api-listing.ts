import { readApi, withoutComments } from './declarations.ts';

/** What each entry point exports, and then every declaration that those lead to, without comments or file names. */
export function listApi(entries: Record<string, string>): string {
  const { entryPoints, all } = readApi(entries);
  const heads = entryPoints.map(({ specifier, names }) => [`# ${specifier}`, ...names].join('\n'));
  const bodies = all
    .map(({ name, statements }) => ({ name, body: statements.map(({ code }) => withoutComments(code)).join('\n') }))
    .sort((a, b) => (a.name + a.body < b.name + b.body ? -1 : 1));
  return `${[...heads, '# Declarations', ...bodies.map(({ body }) => body)].join('\n\n')}\n`;
}
