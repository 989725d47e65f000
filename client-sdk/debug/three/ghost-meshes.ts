import {
  type BufferGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
} from 'three';
import type { Shape } from '../../../shared/world/shapes.ts';
import { shapeGeometry } from '../../three/geometry.ts';
import { COLORS } from '../brush.ts';
import type { Ghost } from '../ghosts.ts';

const CREASE_DEG = 40;

/** Draws ghosts as tinted glass. Meshes are handed out in turn on each frame, so none belongs to one ghost. */
export class GhostMeshes {
  readonly group = new Group();
  readonly #glass = new MeshBasicMaterial({
    color: COLORS.accent,
    transparent: true,
    opacity: 0.35,
    depthWrite: false,
    toneMapped: false,
  });
  readonly #ink = new LineBasicMaterial({ color: COLORS.accent, toneMapped: false });
  readonly #geometries = new Map<Shape, readonly [BufferGeometry, BufferGeometry]>();
  readonly #meshes: { readonly faces: Mesh; readonly edges: LineSegments }[] = [];

  constructor() {
    this.group.name = 'handhold-ghosts';
  }

  show(ghosts: readonly Ghost[]): void {
    while (this.#meshes.length < ghosts.length) {
      const edges = new LineSegments(undefined, this.#ink);
      const faces = new Mesh(undefined, this.#glass).add(edges);
      this.#meshes.push({ faces, edges });
      this.group.add(faces);
    }
    for (const [i, { faces, edges }] of this.#meshes.entries()) {
      const ghost = ghosts[i];
      faces.visible = ghost !== undefined;
      if (!ghost) continue;
      [faces.geometry, edges.geometry] = this.#geometriesOf(ghost.shape);
      faces.position.fromArray(ghost.position);
      faces.quaternion.fromArray(ghost.rotation);
      faces.scale.setScalar(ghost.scale);
    }
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const part of [this.#glass, this.#ink, ...[...this.#geometries.values()].flat()]) part.dispose();
  }

  #geometriesOf(shape: Shape): readonly [BufferGeometry, BufferGeometry] {
    let geometries = this.#geometries.get(shape);
    if (!geometries) {
      const faces = shapeGeometry(shape);
      geometries = [faces, new EdgesGeometry(faces, CREASE_DEG)];
      this.#geometries.set(shape, geometries);
    }
    return geometries;
  }
}
