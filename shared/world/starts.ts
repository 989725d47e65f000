import { newPose, poseToRoom } from '../math/pose.ts';
import { newVec3 } from '../math/vectors.ts';
import { DEFINITIONS } from '../mechanics/definitions.ts';
import { merge } from '../merge.ts';
import { fixedAt, type Mount } from '../scene/state.ts';
import type { Kind, Start } from './compiled.ts';
import { expected, named, offsetFields, oneOf, optional, orElse, pick, record, scale, text, vector } from './fields.ts';
import { wasField } from './former-names.ts';
import { copyData } from './json.ts';
import { matchesTags } from './tags.ts';

export const objectsField = named(
  record({
    kind: text,
    was: wasField,
    position: optional(vector),
    rotation: offsetFields.rotation,
    scale: orElse(scale, 1),
    data: orElse(copyData, {}),
    state: optional(text),
    parent: optional(text),
    socket: optional(text),
    ...merge(DEFINITIONS, 'object'),
  }),
);
type Listed = ReturnType<typeof objectsField>[number];

/** Resolves the names in a world's objects and works out where each one starts. */
export function compileStarts(objects: readonly Listed[], kinds: readonly Kind[]): Start[] {
  const indexes = new Map(objects.map((object, index) => [object.name, index]));
  const starts: Start[] = [];
  const seats = new Set<string>();

  function indexOf(id: string, path: string): number {
    return indexes.get(id) ?? expected(path, "another object's id", id);
  }

  function seatIn(parent: Start, name: string, kind: Kind, path: string): Mount {
    const socket = pick(parent.kind.sockets, name, path);
    const seat = `${parent.index}/${name}`;
    if (seats.has(seat) || !matchesTags(kind, socket.accepts)) {
      expected(path, 'a free socket that accepts this kind', name);
    }
    seats.add(seat);
    return { object: parent.index, player: null, socket: parent.kind.sockets.indexOf(socket), offset: newPose(socket) };
  }

  function compile(index: number, waiting: readonly number[]): Start {
    const known = starts[index];
    if (known) return known;
    const object = objects[index] as Listed;
    const id = object.name;
    const path = `objects.${id}`;
    if (!/^[^#@]/.test(id)) expected(path, 'an id that does not start with # or @', id);
    if (waiting.includes(index)) expected(`${path}.parent`, 'no cycle of parents', object.parent);
    const kind = pick(kinds, object.kind, `${path}.kind`);
    if (object.socket === null) vector(object.position ?? undefined, `${path}.position`);
    else if (object.parent === null) expected(`${path}.parent`, "the id of the socket's object", undefined);

    const pose = newPose({ ...object, position: newVec3(object.position ?? undefined) });
    let mount: Mount | null = kind.guide && fixedAt(newPose(pose));
    if (object.parent !== null) {
      const parent = compile(indexOf(object.parent, `${path}.parent`), [...waiting, index]);
      mount =
        object.socket === null
          ? { object: parent.index, player: null, socket: null, offset: newPose(pose) }
          : seatIn(parent, object.socket, kind, `${path}.socket`);
      poseToRoom(pose, parent, mount.offset, parent.scale);
    }
    const data = copyData({ ...kind.data, ...object.data }, `${path}.data`);
    const state = object.state === null ? kind.state : oneOf(...kind.states)(object.state, `${path}.state`);
    starts[index] = { state, index, id, was: object.was, kind, ...pose, scale: object.scale, data, mount };
    return starts[index];
  }

  for (let index = 0; index < objects.length; index++) compile(index, []);
  return starts;
}
