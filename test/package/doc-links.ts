import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { root } from './project.ts';

const prose = (markdown: string) => markdown.replace(/^```[\s\S]*?^```/gm, '');

/** As GitHub makes them from headings. */
function anchorsOf(markdown: string) {
  const headings = [...prose(markdown).matchAll(/^#+ (.*)/gm)].map(([, text]) => text.toLowerCase());
  return headings.map((text) => text.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

export function brokenLinks(pages: Record<string, string>) {
  return Object.entries(pages).flatMap(([page, markdown]) =>
    [...prose(markdown).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const path = file ? posix.join(posix.dirname(page), file) : page;
      const found = anchor ? anchorsOf(pages[path] ?? '').includes(anchor) : existsSync(join(root, path));
      return found ? [] : [`${page}: ${link.slice(1)}`];
    }),
  );
}
