import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const DECLARATION = /^(?:export )?(?:declare )?(?:abstract )?(?:interface|type|class|function|const) (\w+)/;
const LINK = /^(import|export) (?:type )?\{([^}]*)\} from '([^']+)'/;

/** The top-level statements of a declaration file. The compiler starts each one in the first column. */
function readModule(path: string) {
  const text = readFileSync(path, 'utf8').replace(/^ *\/\*\*[\s\S]*?\*\/\n/gm, '');
  const declarations = new Map<string, string>();
  const links = new Map<string, { from: string; name: string }>();
  const exported: string[] = [];
  for (const statement of text.split(/\n(?=[a-z])/).map((part) => part.trimEnd())) {
    const [, keyword, names, from] = LINK.exec(statement) ?? [];
    for (const entry of names?.split(',').filter((part) => part.trim()) ?? []) {
      const [name, alias = name] = entry
        .replace(/\btype /, '')
        .trim()
        .split(' as ');
      if (from.startsWith('.'))
        links.set(alias, { from: join(dirname(path), from.replace(/\.[jt]s$/, '.d.ts')), name });
      if (keyword === 'export') exported.push(alias);
    }
    const name = DECLARATION.exec(statement)?.[1];
    if (!name) continue;
    const body = statement.replace(/^(export )?(declare )?/, '').replace(/^ *#private;\n/m, '');
    declarations.set(name, [declarations.get(name), body].filter(Boolean).join('\n'));
    if (statement.startsWith('export')) exported.push(name);
  }
  return { declarations, links, exported };
}

/** What each entry point exports, and then every declaration that those lead to, without comments or file names. */
export function listApi(entries: Record<string, string>): string {
  const modules = new Map<string, ReturnType<typeof readModule>>();
  const moduleAt = (path: string) => modules.get(path) ?? modules.set(path, readModule(path)).get(path)!;
  const found = new Map<string, { name: string; body: string }>();

  function follow(path: string, name: string) {
    const { declarations, links } = moduleAt(path);
    const body = declarations.get(name);
    const link = links.get(name);
    if (body && !found.has(`${path} ${name}`)) {
      found.set(`${path} ${name}`, { name, body });
      // Types are capitalised, and a value counts only after `typeof`.
      for (const [word] of body.matchAll(/\b[A-Z]\w*|(?<=typeof )\w+/g)) follow(path, word);
    } else if (!body && link) {
      follow(link.from, link.name);
    }
  }

  const heads = Object.entries(entries).map(([specifier, path]) => {
    const names = moduleAt(path).exported.toSorted();
    for (const name of names) follow(path, name);
    return [`# ${specifier}`, ...new Set(names)].join('\n');
  });
  const bodies = [...found.values()].sort((a, b) => (a.name + a.body < b.name + b.body ? -1 : 1));
  return `${[...heads, '# Declarations', ...bodies.map(({ body }) => body)].join('\n\n')}\n`;
}
