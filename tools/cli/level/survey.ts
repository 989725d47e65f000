import type { Node, Scene } from '@gltf-transform/core';
import { InputError } from '../arguments.ts';
import { nameOf, triangleCount } from './geometry.ts';
import { type Marks, marksOf, strayMarks } from './marks.ts';

export interface MarkedObject {
  readonly node: Node;
  readonly marks: Marks;
  /** Its own mesh and its children's. */
  readonly meshes: Node[];
}

/** A scene's nodes, by what each is for. */
export interface Survey {
  readonly scenery: Node[];
  readonly objects: MarkedObject[];
  readonly spawns: Node[];
  readonly leftOut: string[];
  readonly notes: string[];
  /** How many of the meshes that were left out have a skin. */
  skinned: number;
}

export function surveyScene(scene: Scene, exclude: readonly string[]): Survey {
  const survey: Survey = { scenery: [], objects: [], spawns: [], leftOut: [], notes: [], skinned: 0 };
  const patterns = exclude.map(toPattern);
  const matches = (pattern: RegExp, node: Node): boolean =>
    pattern.test(nameOf(node)) || pattern.test(node.getMesh()?.getName() ?? '');

  function visit(node: Node, owner: Node[]): void {
    const marks = patterns.some((pattern) => matches(pattern, node)) ? null : marksOf(node);
    if (!marks || marks.ignore) {
      survey.leftOut.push(nameOf(node));
      return;
    }
    if (marks.spawn) {
      // Whatever shows where a spawn point is must not stand in the player's way.
      survey.spawns.push(node);
      return;
    }
    const meshes = marks.kind === undefined ? owner : [];
    const [stray] = strayMarks(node);
    if (marks.kind !== undefined) survey.objects.push({ node, marks, meshes });
    else if (stray)
      survey.notes.push(`"${nameOf(node)}" has the property "${stray}", which does nothing without "kind".`);
    if (node.getSkin()) {
      survey.leftOut.push(`${nameOf(node)} (skinned)`);
      survey.skinned++;
    } else if (triangleCount(node) > 0) meshes.push(node);
    else if (node.getMesh()) survey.leftOut.push(`${nameOf(node)} (no triangles)`);
    for (const child of node.listChildren()) visit(child, meshes);
  }

  const nodes: Node[] = [];
  scene.traverse((node) => nodes.push(node));
  for (const [i, pattern] of patterns.entries()) {
    if (nodes.some((node) => matches(pattern, node))) continue;
    throw new InputError(`--exclude "${exclude[i]}" matches nothing. --list prints every mesh's name.`);
  }
  for (const node of scene.listChildren()) visit(node, survey.scenery);
  return survey;
}

function toPattern(glob: string): RegExp {
  return new RegExp(`^${glob.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replaceAll('*', '.*')}$`, 'i');
}
