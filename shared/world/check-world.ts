import { CHECKS } from '../mechanics/checks.ts';
import type { CompiledWorld, DeclaredKind, DeclaredWorld, Listed } from './compiled.ts';
import { expected, oneOf, pick, vector } from './fields.ts';
import { filtersOf, MAX_FILTERS } from './filters.ts';
import { matchesTags } from './tags.ts';

/** Checks that a definition's parts agree with one another, as far as compiling it relies on that. */
export function checkDeclared(world: DeclaredWorld): void {
  const { kinds, objects, limits, sources, bounds, definition } = world;
  if (objects.length > limits.maxObjects) {
    expected('objects', `at most ${limits.maxObjects} (limits.maxObjects)`, objects.length);
  }
  for (const { name, body, solid, carries } of kinds) {
    const path = `kinds.${name}`;
    if (carries && body) expected(`${path}.body`, 'nothing, since what carries players is solid', body);
    if (carries && solid === false) expected(`${path}.solid`, 'true, since players stand on it', false);
    if (body && solid) expected(`${path}.solid`, 'false, since a loose object is never solid', true);
  }
  checkFormerNames(kinds, 'kinds');
  checkFormerNames(objects, 'objects');
  checkObjects(world);
  if (new Set(['head', ...sources]).size <= sources.length) {
    expected('sources', 'different names, none of them head, left or right', definition.sources);
  }
  if (bounds?.min.some((low, axis) => low >= (bounds.max[axis] as number))) {
    expected('bounds.max', 'more than bounds.min on every axis', bounds.max);
  }
}

/** Checks what follows from the mechanics' settings and from the shapes. */
export function checkCompiled(world: CompiledWorld): void {
  const { kinds, starts, limits } = world;
  for (const kind of kinds) {
    const path = `kinds.${kind.name}`;
    for (const { checkKind } of CHECKS) checkKind?.(kind, path, world);
    for (const tag of [...filtersOf([kind]).values()].flatMap(({ ignores }) => ignores)) {
      if (!kinds.some((other) => matchesTags(other, [tag])))
        expected(`${path}.${kind.ignores?.includes(tag) ? '' : 'shape: '}ignores`, 'the name or a tag of a kind', tag);
    }
    if (kind.body && kind.collider.triangles > 0) {
      expected(`${path}.shape`, 'no mesh in a kind with a body; use hull or compound', 'mesh');
    }
  }
  const filters = filtersOf(kinds).size;
  if (filters > MAX_FILTERS) expected('kinds', `at most ${MAX_FILTERS} different lists in ignores`, filters);
  for (const { id, kind, state } of starts)
    if (state !== kind.state) oneOf(...kind.states)(state, `objects.${id}.state`);
  const triangles = starts.reduce((sum, start) => sum + start.kind.collider.triangles, 0);
  if (triangles > limits.maxTriangles) {
    expected('objects', `at most ${limits.maxTriangles} triangles (limits.maxTriangles)`, triangles);
  }
  for (const { checkWorld } of CHECKS) checkWorld?.(world);
}

/** Stored rows would not know which of two things they belong to. */
function checkFormerNames(items: readonly { name: string; was: readonly string[] }[], path: string): void {
  const taken = new Set(items.map(({ name }) => name));
  for (const { name, was } of items) {
    for (const old of was) {
      if (taken.has(old) || /^[#@]/.test(old))
        expected(`${path}.${name}.was`, 'a name that nothing else has or had', old);
      taken.add(old);
    }
  }
}

function checkObjects({ kinds, objects, definition }: DeclaredWorld): void {
  const byId = new Map(objects.map((object) => [object.name, object]));
  const kindsByName = new Map(kinds.map((kind) => [kind.name, kind]));
  const kindOf = ({ name, kind }: Listed): DeclaredKind =>
    kindsByName.get(kind) ?? pick(kinds, kind, `objects.${name}.kind`);
  const parentOf = ({ name, parent }: Listed): Listed | null =>
    parent === null ? null : (byId.get(parent) ?? expected(`objects.${name}.parent`, "another object's id", parent));
  const seats = new Set<string>();
  const rooted = new Set<Listed>();
  for (const object of objects) {
    const { name: id, socket } = object;
    const path = `objects.${id}`;
    if (!/^[^#@]/.test(id)) expected(path, 'an id that does not start with # or @', id);
    const kind = kindOf(object);
    for (const key of ['linear', 'angular'] as const) {
      if (object[key] && (!kind.body || object.parent !== null))
        expected(`${path}.${key}`, 'nothing, since only a body with no parent can start moving', object[key]);
    }
    const line = new Set<Listed>();
    for (let next: Listed | null = object; next && !rooted.has(next); next = parentOf(next)) {
      if (line.has(next)) expected(`objects.${next.name}.parent`, 'no cycle of parents', next.parent);
      line.add(next);
    }
    for (const each of line) rooted.add(each);
    if (socket === null) {
      vector(definition.objects[id]?.position, `${path}.position`);
      continue;
    }
    const parent = parentOf(object) ?? expected(`${path}.parent`, "the id of the socket's object", undefined);
    const { accepts } = pick(kindOf(parent).sockets, socket, `${path}.socket`);
    const seat = JSON.stringify([parent.name, socket]);
    if (seats.has(seat) || !matchesTags(kind, accepts)) {
      expected(`${path}.socket`, 'a free socket that accepts this kind', socket);
    }
    seats.add(seat);
  }
}
