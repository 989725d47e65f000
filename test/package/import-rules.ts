import { posix } from 'node:path';
import { entryPoints } from './project.ts';

const MAY_IMPORT = {
  shared: [],
  'client-sdk/core': ['shared'],
  'client-sdk': ['shared', 'client-sdk/core'],
  'worker/physics': ['shared'],
  'worker/room': ['shared', 'worker/physics'],
  'worker/relay': ['shared', 'worker/room'],
  'worker/cloudflare': ['shared', 'worker/room', 'worker/relay', 'worker/physics'],
  'worker/local': ['shared', 'worker/room', 'worker/physics'],
};
const LAYERS = [...Object.keys(MAY_IMPORT), 'tools', 'demo', 'examples'];
const STATEMENT = /^(?:import|export)\s+(type\s+)?(?:[\w\s{},*$]*?\sfrom\s+)?'([^']+)'|\bimport\('([^']+)'\)/gm;

/** What loads on demand imports the client's entry, for the bundler's sake alone. */
const CHUNK_HINT = /^import '(\.\/|(\.\.\/){3})index\.ts'/;

const layerOf = (path: string) => LAYERS.find((layer) => path.startsWith(`${layer}/`));
const CORES = ['shared', 'worker/room', 'worker/relay', 'worker/physics', 'client-sdk/core'];
/** The only files outside the mechanics' folders that import from them. */
const LISTS = /\/mechanics\/\w+\.ts$|^worker\/room\/tick\.ts$/;
/** Transfers seat and unseat players as the core does, but must know what grips, joints and private data are. */
const ABOVE_CORE = /^worker\/room\/transfers\//;
/** Grips, handles, joints and sockets add to what a grab does, and an NPC makes the requests of a client, walks and has a body. */
const BUILDS_ON: Record<string, string[]> = {
  grab: ['handles'],
  handles: ['grab'],
  joints: ['grab'],
  sockets: ['grab'],
  grips: ['grab'],
  climbing: ['grab'],
  npcs: ['grab', 'use', 'lock', 'navigation', 'hitboxes'],
};

/** The parts of `worker/room`, lowest first. Its other files, which put a room together, come last. */
const ROOM_ORDER = [
  ...['host', 'state', 'motion', 'saving', 'rules', 'objects', 'simulation', 'core.ts', 'replication', 'poses'],
  ...['players', 'requests.ts', 'loading', 'connections', 'relays', 'recording', 'views', 'transfers', 'mechanics'],
];

function heightOf(path: string) {
  const part = path.split('/')[2];
  return ROOM_ORDER.includes(part) ? ROOM_ORDER.indexOf(part) : part.endsWith('.ts') ? Infinity : Number.NaN;
}

export const mechanicOf = (path: string) => /\/mechanics\/(\w+)\//.exec(path)?.[1];
export const isCore = (path: string) =>
  CORES.includes(layerOf(path) as string) && !mechanicOf(path) && !LISTS.test(path) && !ABOVE_CORE.test(path);

function importsOf(from: string, text: string) {
  return [...text.matchAll(STATEMENT)].flatMap(([statement, typeOnly, named, dynamic]) => {
    if (CHUNK_HINT.test(statement)) return [];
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
  if (own === 'worker/room' && other === own && !(heightOf(to) <= heightOf(from)))
    return 'a lower part of the room does not import a higher one';
  const [mine, theirs] = [mechanicOf(from), mechanicOf(to)];
  if (theirs && (isCore(from) || ABOVE_CORE.test(from))) return `the core does not import ${theirs}`;
  return mine && theirs && mine !== theirs && !BUILDS_ON[mine]?.includes(theirs)
    ? `${mine} does not import ${theirs}`
    : null;
}

export function wrongDirections(files: Record<string, string>) {
  return Object.entries(files).flatMap(([from, text]) =>
    importsOf(from, text).flatMap(({ to, isPublic }) => {
      const rule = brokenRule(from, to, isPublic);
      return rule ? [`${from} imports ${to}, but ${rule}`] : [];
    }),
  );
}

/** The largest group of files that all import one another, counting the imports of types. */
export function largestCircle(files: Record<string, string>) {
  const edges = new Map(Object.entries(files).map(([path, text]) => [path, importsOf(path, text).map(({ to }) => to)]));
  const reach = new Map<string, Set<string>>();
  for (const [path, imported] of edges) {
    const reached = new Set(imported);
    for (const next of reached) for (const further of edges.get(next) ?? []) reached.add(further);
    reach.set(path, reached);
  }
  const circles = [...reach].map(([path, reached]) => [...reached].filter((other) => reach.get(other)?.has(path)));
  return circles.sort((a, b) => b.length - a.length)[0];
}

/** Cycles of values. Those of types are harmless at run time, and left out. */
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
