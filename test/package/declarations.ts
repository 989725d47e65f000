import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const DECLARATION = /^(?:export )?(?:declare )?(?:abstract )?(?:interface|type|class|function|const) (\w+)/;
const LINK = /^(import|export) (?:type )?\{([^}]*)\} from '([^']+)'/;
const STATEMENT = /^((?:\/\*\*(?:[^*]|\*(?!\/))*\*\/\n)*)([a-z].*(?:\n[^a-z/\n].*)*)/gm;

export interface Declaration {
  name: string;
  /** A function has one for each overload. `code` keeps the comments of its members. */
  statements: { comment: string; code: string }[];
  /** The declarations that it names. */
  uses: Map<string, Declaration>;
}

export const withoutComments = (code: string) => code.replace(/^ *\/\*\*[\s\S]*?\*\/\n/gm, '');

/** The top-level statements of a declaration file. The compiler starts each one in the first column. */
function readModule(path: string) {
  const declarations = new Map<string, Declaration>();
  const links = new Map<string, { from: string; name: string }>();
  const exported: string[] = [];
  for (const [, comments, statement] of readFileSync(path, 'utf8').matchAll(STATEMENT)) {
    const whole = /^export \* from '(\.[^']+)'/.exec(statement)?.[1];
    const other = whole && join(dirname(path), whole.replace(/\.[jt]s$/, '.d.ts'));
    for (const name of other ? readModule(other).exported : []) {
      // A module's own export of a name wins.
      if (!links.has(name)) links.set(name, { from: other, name });
      exported.push(name);
    }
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
    if (!declarations.has(name)) declarations.set(name, { name, statements: [], uses: new Map() });
    declarations.get(name)!.statements.push({
      comment: comments.slice(Math.max(0, comments.lastIndexOf('/**'))),
      code: statement.replace(/^(export )?(declare )?/, '').replace(/^ *#private;\n/m, ''),
    });
    if (statement.startsWith('export')) exported.push(name);
  }
  return { declarations, links, exported };
}

/** Reads what each entry point's declaration file exports, and every declaration that those lead to. */
export function readApi(entries: Record<string, string>) {
  const modules = new Map<string, ReturnType<typeof readModule>>();
  const moduleAt = (path: string) => modules.get(path) ?? modules.set(path, readModule(path)).get(path)!;
  const all = new Set<Declaration>();

  function follow(path: string, name: string): Declaration | undefined {
    const { declarations, links } = moduleAt(path);
    const declaration = declarations.get(name);
    const link = links.get(name);
    if (!declaration) return link && follow(link.from, link.name);
    if (all.has(declaration)) return declaration;
    all.add(declaration);
    for (const { code } of declaration.statements) {
      // Types are capitalised, and a value counts only after `typeof`.
      for (const [word] of withoutComments(code).matchAll(/\b[A-Z]\w*|(?<=typeof )\w+/g)) {
        const used = follow(path, word);
        if (used && used !== declaration) declaration.uses.set(word, used);
      }
    }
    return declaration;
  }

  const entryPoints = Object.entries(entries).map(([specifier, path]) => {
    const names = [...new Set(moduleAt(path).exported.toSorted())];
    return { specifier, names, exported: names.flatMap((name) => follow(path, name) ?? []) };
  });
  return { entryPoints, all: [...all] };
}
