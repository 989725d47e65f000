import { BackSide, type ColorRepresentation, Group, Mesh, MeshBasicMaterial, type Object3D } from 'three';

/** Outlines any mesh by drawing it again, so that the game's own materials are left alone. */
export class Highlight {
  readonly group = new Group();
  readonly #tint = new MeshBasicMaterial({
    transparent: true,
    opacity: 0.16,
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: -1,
    polygonOffsetUnits: -1,
  });
  readonly #outline = new MeshBasicMaterial({ side: BackSide, toneMapped: false });
  #target: Object3D | null = null;
  #copies: { source: Mesh; copy: Mesh }[] = [];

  constructor() {
    // Pushed out in view space, so that the line is equally wide at any distance and scale.
    this.#outline.onBeforeCompile = (shader): void => {
      shader.vertexShader = shader.vertexShader.replace(
        '#include <project_vertex>',
        `#include <project_vertex>
        mvPosition.xyz += normalize(normalMatrix * normal) * 0.005 * length(mvPosition.xyz);
        gl_Position = projectionMatrix * mvPosition;`,
      );
    };
  }

  show(target: Object3D | null, color: ColorRepresentation): void {
    if (target !== this.#target) this.#copy(target);
    if (!target) return;
    this.#tint.color.set(color);
    this.#outline.color.set(color);
    target.updateWorldMatrix(true, true);
    for (const { source, copy } of this.#copies) copy.matrixWorld.copy(source.matrixWorld);
  }

  dispose(): void {
    this.#tint.dispose();
    this.#outline.dispose();
  }

  #copy(target: Object3D | null): void {
    this.#target = target;
    this.#copies = [];
    this.group.clear();
    target?.traverseVisible((source) => {
      // Glass and lettering would get a rectangle round them.
      if (!(source instanceof Mesh) || source.material.depthWrite === false) return;
      for (const material of [this.#tint, this.#outline]) {
        const copy = new Mesh(source.geometry, material);
        copy.matrixWorldAutoUpdate = false;
        this.#copies.push({ source, copy });
        this.group.add(copy);
      }
    });
  }
}
