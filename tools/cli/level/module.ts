import type { WorldDefinition } from '../../../shared/api/definition.ts';
import type { Navmesh } from '../../../shared/api/npc.ts';

export const FIRST_WORDS = '// Written by "handhold level"';
/** A compiler checks every element of an array literal, and an engine parses JSON faster than code. */
const LONG_LIST = 30;

/** The source of a module that exports the level. It imports nothing, since a shape is plain data. */
export function moduleText(level: WorldDefinition, sourceName: string, typed: boolean): string {
  function print(value: unknown, depth: number): string {
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    if (Array.isArray(value)) {
      const long = value.length > LONG_LIST && value.every((item) => typeof item === 'number');
      if (long) return `JSON.parse("[${value}]")${typed ? ' as number[]' : ''}`;
      return `[${value.map((item) => print(item, depth)).join(', ')}]`;
    }
    const entries = Object.entries(value).map(([key, item]) => `${keyText(key)}: ${print(item, depth + 1)}`);
    if (entries.length === 0) return '{}';
    if (depth >= 2) return `{ ${entries.join(', ')} }`;
    const indent = '  '.repeat(depth);
    return `{\n${entries.map((entry) => `${indent}  ${entry},\n`).join('')}${indent}}`;
  }

  return `${headingFor(sourceName)}\nexport const level = ${print(level, 0)}${typed ? ' as const' : ''};\n`;
}

/** It is a module of its own, which only the rules import, so that no page loads it. It is parsed when first used. */
export function navmeshText({ version, scenery, tiles }: Navmesh, sourceName: string, typed: boolean): string {
  const type = typed ? ': Record<string, string>' : '';
  return `${headingFor(sourceName)}
// Give it to the rules. It does not belong in the world, which pages load.
let tiles${type && `${type} | undefined`};
export const navmesh = {
  version: ${version},
  scenery: [${scenery.join(', ')}],
  get tiles()${type} {
    tiles ??= JSON.parse('${JSON.stringify(tiles)}')${typed ? ' as Record<string, string>' : ''};
    return tiles;
  },
};
`;
}

function headingFor(sourceName: string): string {
  return `${FIRST_WORDS} from ${JSON.stringify(sourceName)}. The next run overwrites any edits.`;
}

function keyText(key: string): string {
  return /^[a-z]\w*$/i.test(key) ? key : JSON.stringify(key);
}
