import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { tscPath } from '../../tools/scripts/tsc.js';
import { root } from './project.ts';

const FENCE = /^( *)```(?:tsx?|typescript)\b.*\n([\s\S]*?)^\1```/gm;
const RUNS_IN_WORKER = /from '(handhold\/worker|cloudflare:\w+|\.\/worker\.ts)'/;

export function blocksOf(page: string, markdown: string) {
  return [...markdown.matchAll(FENCE)].map((match) => ({
    page,
    name: /^\s*\/\/ ([\w./-]+\.tsx?)\b/.exec(match[2])?.[1],
    line: markdown.slice(0, match.index).split('\n').length,
    code: match[2],
  }));
}

/** Compiles each block as a module in a folder for its page, and returns the errors by page and line. */
export function compileBlocks(pages: Record<string, string>) {
  const blocks = Object.entries(pages).flatMap(([page, markdown]) => blocksOf(page, markdown));
  const problems = blocks.filter(({ name }) => !name).map(({ page, line }) => `${page}:${line}: no "// name.ts" line`);
  const files = new Map<string, (typeof blocks)[number]>();
  for (const block of blocks.filter(({ name }) => name)) {
    // A name that a page uses twice is compiled twice, and imports get the first.
    const path = posix.join(block.page, block.name!);
    files.set(files.has(path) ? path.replace(/\.ts$/, `.${block.line}.ts`) : path, block);
  }

  const folder = mkdtempSync(join(tmpdir(), 'handhold-docs-'));
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  try {
    symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
    for (const page of Object.keys(pages)) {
      for (const name of ['world.ts', 'rules.ts']) {
        write(`${page}/${name}`, `export * from './${posix.relative(page, 'README.md')}/${name}';`);
      }
    }
    for (const [path, { code }] of files) write(path, code);

    for (const inWorker of [false, true]) {
      const paths = [...files.keys()].filter((path) => RUNS_IN_WORKER.test(files.get(path)!.code) === inWorker);
      if (paths.length === 0) continue;
      const config = {
        extends: join(root, inWorker ? 'tsconfig.worker.json' : 'tsconfig.json'),
        compilerOptions: { moduleDetection: 'force', jsx: 'react-jsx' },
        files: [...paths, join(root, 'shared/math/gl-matrix.d.ts')],
        include: [],
      };
      write('tsconfig.json', JSON.stringify(config));
      const run = spawnSync(process.execPath, [tscPath, '--pretty', 'false'], { cwd: folder, encoding: 'utf8' });
      if (run.status === 0) continue;
      const located = (run.stdout + run.stderr).replace(/^(.+?)\((\d+),\d+\)/gm, (whole, path, line) => {
        const block = files.get(path);
        return block ? `${block.page}:${block.line + Number(line)}` : whole;
      });
      problems.push(...located.trim().split(/\n(?! )/));
    }
    return problems;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
