/** As much of a glTF file's JSON as is read before it is loaded. */
export interface Contents {
  readonly extensions?: Record<string, unknown>;
  readonly nodes?: readonly { mesh?: number; children?: number[]; extensions?: Record<string, unknown> }[];
  readonly scenes?: readonly unknown[];
  readonly meshes?: readonly {
    primitives: readonly { mode?: number; indices?: number; attributes: { POSITION?: number } }[];
  }[];
  readonly accessors?: readonly { count: number; type: string }[];
  readonly bufferViews?: readonly { byteLength: number }[];
  readonly buffers?: readonly { uri?: string }[];
  readonly images?: readonly { uri?: string }[];
}

const GLB_MAGIC = 0x46546c67;
const GLB_JSON_START = 20;
const TRIANGLES = 4;
const MAX_NODES = 2000;
const MAX_MESHES = 200;
const MAX_SCENES = 8;
/** A small file can ask for huge arrays, by compression or by leaving them empty. */
const MAX_NUMBERS = 64_000_000;
const MAX_UNPACKED_BYTES = 4 * MAX_NUMBERS;

export function readContents(bytes: ArrayBuffer): Contents {
  const view = new DataView(bytes);
  const isBinary = bytes.byteLength > GLB_JSON_START && view.getUint32(0, true) === GLB_MAGIC;
  if (isBinary && view.getUint32(8, true) > bytes.byteLength) throw new Error('the file is cut short');
  try {
    const text = isBinary ? new Uint8Array(bytes, GLB_JSON_START, view.getUint32(12, true)) : bytes;
    const contents = JSON.parse(new TextDecoder().decode(text));
    if (contents.asset) return contents;
  } catch {
    // The parser's own words would only quote the file.
  }
  throw new Error('the file is not glTF or VRM');
}

/** Refuses what would be too much to draw or to unpack, before any of that work is done. */
export function checkContents(contents: Contents, maxTriangles: number): void {
  const { nodes = [], meshes = [], accessors = [], bufferViews = [], scenes = [] } = contents;
  const atMost = (count: number, most: number, what: string, option = ''): void => {
    if (!(count <= most)) throw new Error(`it has ${count} ${what}, and the limit is ${most}${option}`);
  };
  const sum = <Item>(items: readonly Item[], each: (item: Item) => number): number =>
    items.reduce((total, item) => total + Math.abs(each(item)), 0);
  atMost(nodes.length, MAX_NODES, 'nodes');
  atMost(scenes.length, MAX_SCENES, 'scenes');
  const parents = new Map<number, number>();
  for (const [index, { children = [], extensions }] of nodes.entries()) {
    if (extensions?.EXT_mesh_gpu_instancing) throw new Error('it has instanced meshes');
    for (const child of children) {
      let above: number | undefined = index;
      while (above !== undefined && above !== child) above = parents.get(above);
      if (above === child || parents.has(child) || !Number.isInteger(child)) throw new Error('its nodes are no tree');
      parents.set(child, index);
    }
  }
  atMost(
    sum(nodes, ({ mesh = -1 }) => meshes[mesh]?.primitives.length ?? 0),
    MAX_MESHES,
    'meshes',
  );
  const drawn = nodes.flatMap(({ mesh = -1 }) => meshes[mesh]?.primitives ?? []);
  const triangles = sum(drawn, ({ mode = TRIANGLES, indices, attributes }) => {
    const count = accessors[indices ?? attributes.POSITION ?? -1]?.count ?? 0;
    return mode === TRIANGLES ? Math.floor(count / 3) : count;
  });
  atMost(triangles, maxTriangles, 'triangles', ' (maxTriangles)');
  const numbers = sum(
    accessors,
    ({ count, type }) => count * Number(type.at(-1)?.replace('R', '1')) ** (type[0] === 'M' ? 2 : 1),
  );
  atMost(numbers, MAX_NUMBERS, 'numbers in its arrays');
  atMost(
    sum(bufferViews, ({ byteLength }) => byteLength),
    MAX_UNPACKED_BYTES,
    'bytes once unpacked',
  );
}
