// Writes docs/reference from the built declaration files. TypeDoc needs the compiler API that TypeScript 7 dropped.
import { type Declaration, readApi, withoutComments } from './declarations.ts';

const NOTICE = '<!-- Generated from the doc comments by `npm test -- package/api -u`. Edit those, not this page. -->';
/** An interface's member with its comment. The compiler indents the first line by four spaces and the rest by more. */
const MEMBER = /^( {4}\/\*\*[\s\S]*?\*\/\n)?( {4}[^ }].*(?:\n {4}[ }].*)*)/gm;

type Link = (to: Declaration, text?: string) => string;

const fileOf = (specifier: string) => `${specifier.replace('handhold/', '').replaceAll('/', '-')}.md`;
const byName = (a: Declaration, b: Declaration) => a.name.localeCompare(b.name, 'en');
const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
const proseOf = (comment = '') => oneLine(comment.replace(/\/\*\*|\*\/|^ *\* /gm, ''));
const codeSpan = (code: string) => (code.includes('`') ? `\`\` ${code} \`\`` : `\`${code}\``);
const row = (...cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

/** One row for each member. A nested object whose members have comments gets rows for those too. */
function rowsOf(body: string, typeOf: (type: string) => string, prefix = ''): string[] {
  const members = [...body.matchAll(MEMBER)];
  const someReadOnly = members.some(([, , code]) => code.startsWith('    readonly '));
  return members.flatMap(([, comment, code]) => {
    const signature = oneLine(withoutComments(code))
      .replace(/(^|[{;] )readonly /g, '$1')
      .replace(/;$|;(?= \})/g, '');
    const [, name, type] = /^([\w'~]+\??|\[.*?\]): (.*)/.exec(signature) ?? /^(\w+\??)([(<].*)/.exec(signature) ?? [];
    if (!name) throw new Error(`The reference cannot read this member: ${signature}`);
    const settable = someReadOnly && /^ {4}\w+\??:/.test(code) ? 'Can be set.' : '';
    const nested = code.includes('/**');
    const isObject = nested && /^\{.*\}$/.test(type);
    const meaning = oneLine(`${proseOf(comment)} ${settable}`);
    const own = row(codeSpan(prefix + name), isObject ? 'An object' : typeOf(type), meaning);
    if (!nested) return [own];
    const inner = code.replace(/^ {4}/gm, '');
    return [own, ...rowsOf(inner, typeOf, `${prefix}${name.replace('?', '')}${isObject ? '.' : ': '}`)];
  });
}

function sectionOf({ name, statements, uses }: Declaration, link: Link): string[] {
  const linked = new Set<Declaration>();
  const typeOf = (type: string) => {
    const named = uses.get(/^(\w+)(<\w+>)?$/.exec(type)?.[1] ?? '');
    if (named) linked.add(named);
    return named ? link(named, type) : codeSpan(type);
  };
  const parts = statements.flatMap(({ comment, code }) => {
    const [, head, body] = /^(interface .*) \{\n([\s\S]*)\}$/.exec(code) ?? [];
    if (!body) return [proseOf(comment), `\`\`\`ts\n${code}\n\`\`\``];
    const table = [row('Member', 'Type', 'Meaning'), '|---|---|---|', ...rowsOf(body, typeOf)].join('\n');
    return [proseOf(comment), head === `interface ${name}` ? '' : codeSpan(head), table];
  });
  const others = [...uses.values()].filter((used) => !linked.has(used)).sort(byName);
  return [`### ${name}`, ...parts, others.length > 0 ? `See ${others.map((used) => link(used)).join(', ')}.` : ''];
}

/** The text of each page, by file name. A type that is not exported goes with the first entry point that leads to it. */
export function writeReference(entries: Record<string, string>): Record<string, string> {
  const { entryPoints, all } = readApi(entries);
  const homes = new Map<Declaration, string>();
  function place(declarations: Iterable<Declaration>, specifier: string) {
    const homeless = [...declarations].filter((declaration) => !homes.has(declaration));
    for (const declaration of homeless) homes.set(declaration, specifier);
    return homeless;
  }
  function placeUsed(by: Declaration[], specifier: string) {
    for (const { uses } of by) placeUsed(place(uses.values(), specifier), specifier);
  }
  for (const { specifier, exported } of entryPoints) place(exported, specifier);
  for (const { specifier, exported } of entryPoints) placeUsed(exported, specifier);

  const linkFrom =
    (page: string): Link =>
    (to, text = to.name) =>
      `[${codeSpan(text)}](${homes.get(to) === page ? '' : fileOf(homes.get(to)!)}#${to.name.toLowerCase()})`;
  const page = (...parts: string[]) => `${[NOTICE, ...parts].filter(Boolean).join('\n\n')}\n`;

  const pages = entryPoints.map(({ specifier, exported }) => {
    const link = linkFrom(specifier);
    const own = all.filter((declaration) => homes.get(declaration) === specifier).sort(byName);
    const isValue = ({ statements }: Declaration) => !/^(interface|type) /.test(statements[0].code);
    const groups = {
      'Functions and classes': own.filter((each) => exported.includes(each) && isValue(each)),
      'Exported types': own.filter((each) => exported.includes(each) && !isValue(each)),
      'Types that are not exported': own.filter((each) => !exported.includes(each)),
    };
    const sections = Object.entries(groups).flatMap(([title, group]) =>
      group.length > 0 ? [`## ${title}`, ...group.flatMap((each) => sectionOf(each, link))] : [],
    );
    const contents = `Exports ${exported.map((each) => link(each)).join(', ')}.`;
    return [fileOf(specifier), page(`# \`${specifier}\``, contents, ...sections)];
  });

  const rows = entryPoints.map(({ specifier, exported }) =>
    row(`[\`${specifier}\`](${fileOf(specifier)})`, exported.map((each) => linkFrom('')(each)).join(', ')),
  );
  const index = page(
    '# Reference',
    'Every public function, type and option, with its default. A `?` after a name marks it as optional. Values are in ' +
      '[metres, kilograms and radians](../api.md#units) unless a name ends in `Ms`, `Hz` or `Deg`. The type parameter ' +
      "`W` is [your world's type](../api.md#types).",
    [row('Import', 'Exports'), '|---|---|', ...rows].join('\n'),
  );
  return Object.fromEntries([['README.md', index], ...pages]);
}
