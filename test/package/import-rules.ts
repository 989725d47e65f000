import { posix } from 'node:path';
import { entryPoints } from './project.ts';

const MAY_IMPORT = {
  shared: [],
  'client-sdk/core': ['shared'],
  'client-sdk': ['shared', 'client-sdk/core'],
  'worker/physics': ['shared'],
  'worker/room': ['shared', 'worker/physics'],
  'worker/cloudflare': ['shared', 'worker/room', 'worker/physics'],
  'worker/local': ['shared', 'worker/room', 'worker/physics'],
};
const LAYERS = [...Object.keys(MAY_IMPORT), 'tools', 'demo', 'examples'];
const STATEMENT = /^(?:import|export)\s+(type\s+)?(?:[\w\s{},*$]*?\sfrom\s+)?'([^']+)'|\bimport\('([^']+)'\)/gm;

const layerOf = (path: string) => LAYERS.find((layer) => path.startsWith(`${layer}/`));
/** A mechanic's code is in folders or files that are named after it. */
const mechanicOf = (path: string) => /\/(grab|use|lock)[/.-]/.exec(path)?.[1];

function importsOf(from: string, text: string) {
  return [...text.matchAll(STATEMENT)].flatMap(([, typeOnly, named, dynamic]) => {
    const specifier = named ?? dynamic;
    const isPublic = Object.hasOwn(entryPoints, specifier);
    if (!isPublic && !specifier.startsWith('.')) return [];
    const to = isPublic ? entryPoints[specifier] : posix.join(posix.dirname(from), specifier);
    return [{ to, isPublic, eager: !typeOnly && !dynamic }];
  });
}

function brokenRule(from: string, to: string, isPublic: boolean) {
  const [own, other] = [layerOf(from), layerOf(to)];
  if (own === undefined) return 'it is in no known layer';
  if (own === 'demo') return other === 'demo' || isPublic ? null : 'the demo uses only public entry points';
  if (own === 'examples') return other === own || isPublic ? null : 'the examples use only public entry points';
  if (own === 'tools') return other === 'demo' || other === 'examples' ? `tools do not import the ${other}` : null;
  if (own !== other && !MAY_IMPORT[own].includes(other)) return `${own} does not import ${other}`;
  const [mine, theirs] = [mechanicOf(from), mechanicOf(to)];
  return mine && theirs && mine !== theirs ? `${mine} does not import ${theirs}` : null;
}

export function wrongDirections(files: Record<string, string>) {
  return Object.entries(files).flatMap(([from, text]) =>
    importsOf(from, text).flatMap(({ to, isPublic }) => {
      const rule = brokenRule(from, to, isPublic);
      return rule ? [`${from} imports ${to}, but ${rule}`] : [];
    }),
  );
}

/** Cycles of types are harmless, and left out. */
export function cycles(files: Record<string, string>) {
  const found: string[] = [];
  const done = new Set<string>();
  function visit(path: string, trail: string[]) {
    if (trail.includes(path)) found.push([...trail.slice(trail.indexOf(path)), path].join(' -> '));
    else if (!done.has(path)) {
      for (const { to, eager } of importsOf(path, files[path] ?? '')) if (eager) visit(to, [...trail, path]);
      done.add(path);
    }
  }
  for (const path of Object.keys(files)) visit(path, []);
  return found;
}
