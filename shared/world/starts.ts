import { newPose, poseToRoom } from '../math/pose.ts';
import { fixedAt, type Mount } from '../scene/state.ts';
import type { Kind, Listed, Start } from './compiled.ts';
import { copyData } from './json.ts';

/** Resolves the names in a world's objects and works out where each one starts. */
export function compileStarts(objects: readonly Listed[], kinds: readonly Kind[]): Start[] {
  const indexes = new Map<string | null, number>(objects.map(({ name }, index) => [name, index]));
  const kindsByName = new Map(kinds.map((kind) => [kind.name, kind]));
  const starts: Start[] = [];

  function compile(index: number): Start {
    if (starts[index]) return starts[index];
    const object = objects[index] as Listed;
    const { name: id, was, scale } = object;
    const kind = kindsByName.get(object.kind) as Kind;
    const pose = newPose(object);
    let mount: Mount | null = kind.guide && fixedAt(newPose(pose));
    if (object.parent !== null) {
      const parent = compile(indexes.get(object.parent) as number);
      const { sockets } = parent.kind;
      const socket = object.socket === null ? null : sockets.findIndex(({ name }) => name === object.socket);
      mount = { object: parent.index, player: null, socket, offset: newPose(socket === null ? pose : sockets[socket]) };
      poseToRoom(pose, parent, mount.offset, parent.scale);
    }
    const data = copyData({ ...kind.data, ...object.data }, `objects.${id}.data`);
    starts[index] = { state: object.state ?? kind.state, index, id, was, kind, ...pose, scale, data, mount };
    return starts[index];
  }

  return objects.map((_, index) => compile(index));
}
