import type { Document, GLTF, Mesh, Node } from '@gltf-transform/core';
import { nameOf } from './geometry.ts';
import { Properties } from './properties.ts';

/** Extensions, and components of Hubs, that change only what is seen or heard. */
export const ONLY_LOOKS =
  /material|texture|light|animation|visib|xmp|audio|sky|environment|_lod|single_root|shadow|fog|background|billboard|camera|particle|probe|scroll|frust|networked|^(video|image|text|mirror|simple-water)/i;

/** What a file says besides its meshes, and a record of how much of that has been left out. */
export class Extensions {
  readonly document: Document;
  /** These are in the file's order, which its indexes count in. */
  readonly nodes: readonly Node[];
  readonly meshes: readonly Mesh[];
  /** Those of the whole file. */
  readonly root: Properties;
  /** glTF 2.1 has shapes of its own. */
  readonly shapes: readonly Properties[];
  readonly #json: GLTF.IGLTF;
  readonly #indexes: ReadonlyMap<Node, number>;
  readonly #opened = new Map<Node, Properties>();
  readonly #excluded = new Set<Node>();
  readonly #others: Properties[];
  /** By what was left out, the nodes that had it. */
  readonly #omissions = new Map<string, Set<string>>();

  constructor(document: Document, json: GLTF.IGLTF) {
    this.document = document;
    this.#json = json;
    this.nodes = document.getRoot().listNodes();
    this.meshes = document.getRoot().listMeshes();
    this.#indexes = new Map(this.nodes.map((node, index) => [node, index]));
    this.root = new Properties(json.extensions ?? {}, '', 'the file');
    const core = new Properties({ shapes: (json as { shapes?: unknown }).shapes ?? [] }, '', 'the file');
    this.shapes = core.children('shapes');
    const scene = new Properties(json.scenes?.[json.scene ?? 0]?.extensions ?? {}, '', 'the scene');
    scene.child('MOZ_hubs_components');
    // Its version is all that is there.
    this.root.skip('MOZ_hubs_components', 'HUBS_components');
    this.#others = [this.root, core, scene];
  }

  of(node: Node): Properties {
    const json = this.#json.nodes?.[this.#indexes.get(node) ?? -1];
    // three.js keeps extensions that it does not know among the extras, and some of its exporters leave them there.
    const kept = (json?.extras as { gltfExtensions?: object } | undefined)?.gltfExtensions;
    const properties =
      this.#opened.get(node) ?? new Properties({ ...kept, ...json?.extensions }, '', `"${this.nameOf(node)}"`);
    properties.skip('EXT_mesh_gpu_instancing');
    this.#opened.set(node, properties);
    return properties;
  }

  /** For a node that is left out whole, with its children. */
  forget(node: Node): void {
    this.#opened.delete(node);
    node.traverse((each) => this.#excluded.add(each));
  }

  wasExcluded(node: Node): boolean {
    return this.#excluded.has(node);
  }

  nameOf(node: Node): string {
    return node.getName() || node.getMesh()?.getName() ? nameOf(node) : `node ${this.#indexes.get(node)}`;
  }

  /** Records something that affects play, and that the level will not have. */
  leaveOut(what: string, ...nodes: Node[]): void {
    const names = this.#omissions.get(what) ?? new Set();
    for (const node of nodes) names.add(this.nameOf(node));
    this.#omissions.set(what, names);
  }

  /** All that was left out, with the names of its nodes. Call once everything has been read. */
  omissions(): [what: string, names: string[]][] {
    const affectsPlay = (path: string): boolean => {
      const [extension = '', component = ''] = path.split('.');
      return !ONLY_LOOKS.test(/hubs_components/i.test(extension) ? component : extension);
    };
    for (const [node, properties] of this.#opened)
      for (const path of properties.unread().filter(affectsPlay)) this.leaveOut(path, node);
    for (const path of this.#others.flatMap((each) => each.unread()).filter(affectsPlay)) this.leaveOut(path);
    for (const { target } of (this.#json.animations ?? []).flatMap(({ channels }) => channels ?? [])) {
      const node = this.nodes[target?.node ?? -1];
      if (node && this.#opened.has(node) && this.#movesSomething(node)) this.leaveOut('animation', node);
    }
    return [...this.#omissions].map(([what, names]) => [what, [...names]]);
  }

  /** The bones of a skin and a flickering lamp do not. */
  #movesSomething(root: Node): boolean {
    let moves = false;
    root.traverse((node) => {
      moves ||=
        (!!node.getMesh() && !node.getSkin()) || !!this.#opened.get(node)?.keys.some((key) => /physics/.test(key));
    });
    return moves;
  }
}
