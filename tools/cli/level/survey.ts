import type { Node, Scene } from '@gltf-transform/core';
import { InputError } from '../arguments.ts';
import { type Declaration, declarationOf, type Filter, type Motion, type Volume } from './declarations.ts';
import type { Extensions } from './extensions.ts';
import { nameOf, triangleCount } from './geometry.ts';
import { type Link, linkOf } from './links.ts';
import { type Marks, marksOf, NO_MARKS, strayMarks } from './marks.ts';
import { type Seat, seatOf } from './seats.ts';
import { type Spawn, spawnOf } from './spawns.ts';

/** What becomes one object: a node that is marked with a kind, a body, a trigger, a seat or a fixed collider. */
export interface Found {
  readonly node: Node;
  readonly marks: Marks;
  /** Its own mesh and its children's. */
  readonly meshes: Node[];
  /** The shapes that the file declares for it, which are used in place of its meshes. */
  readonly volumes: Volume[];
  readonly motion?: Motion | undefined;
  /** Only a trigger has this. `parent` is what it moves with. */
  readonly zone?: { readonly filter: Filter | undefined; readonly parent: Found | undefined };
  /** Only a seat's cushion has this. */
  readonly seat?: Seat & { readonly parent: Found | undefined };
  /** It is a fixed collider with no mark, and so only a piece of the scenery. */
  readonly isScenery?: boolean;
}

/** A scene's nodes, by what each is for. */
export interface Survey {
  /** The meshes and the mesh colliders that make up the one large mesh. */
  readonly scenery: Node[];
  readonly sceneryVolumes: Volume[];
  readonly objects: Found[];
  /** The object that each node is a part of, if any. */
  readonly owners: Map<Node, Found | undefined>;
  readonly links: Link[];
  readonly spawns: Spawn[];
  readonly leftOut: string[];
  readonly notes: string[];
  /** How many of the meshes that were left out have a skin. */
  skinned: number;
}

/** What a node is inside. */
interface Within {
  readonly object?: Found | undefined;
  /** Where its meshes go. */
  readonly meshes: Node[];
  /** The compound triggers above it, innermost first, each with the nodes that it lists. */
  readonly triggers: readonly (readonly [Found, readonly Node[] | undefined])[];
  readonly isSolid: boolean;
}

export function surveyScene(
  scene: Scene,
  file: Extensions,
  names: { exclude: readonly string[]; solid: readonly string[] },
): Survey {
  const survey: Survey = {
    scenery: [],
    sceneryVolumes: [],
    objects: [],
    owners: new Map(),
    links: [],
    spawns: [],
    leftOut: [],
    notes: [],
    skinned: 0,
  };
  const isExcluded = matcherOf(scene, 'exclude', names.exclude);
  const isNamedSolid = matcherOf(scene, 'solid', names.solid);
  const plain: Node[] = [];
  let hasFixedCollider = false;

  function add(node: Node, marks: Marks, rest: Partial<Found>): Found {
    const found = { node, marks, meshes: [], volumes: [], ...rest };
    survey.objects.push(found);
    return found;
  }

  /** Makes whatever objects begin at this node, and says what it and its children are inside. */
  function enter(node: Node, marks: Marks, { motion, collider, trigger }: Declaration, above: Within): Within {
    let { object, meshes, triggers } = above;
    const isMarked = marks.kind !== undefined;
    // In early versions of OMI's extension, the shapes under a trigger look like colliders.
    const area = triggers[0];
    if (collider && !motion && area && file.of(node).has('OMI_physics_shape')) {
      area[0].volumes.push(collider);
      return above;
    }
    const isOwn = !!motion || (isMarked && (!trigger || !!collider));
    if (isOwn || (collider && (!object || (object.isScenery && !object.motion)))) {
      const isScenery = !isMarked && (motion?.type ?? 'static') === 'static';
      object = add(node, marks, { motion, isScenery });
      meshes = isScenery ? plain : object.meshes;
      triggers = [];
    }
    if (collider) object?.volumes.push(collider);
    hasFixedCollider ||= !!collider && (object?.motion?.type ?? 'static') === 'static';
    if (trigger) {
      const whole = triggers.find(([, parts]) => parts?.includes(node) ?? !!trigger.volume)?.[0];
      const parent = object?.isScenery ? undefined : object;
      const zone = whole ?? add(node, isOwn ? NO_MARKS : marks, { zone: { filter: trigger.filter, parent } });
      if (trigger.volume) zone.volumes.push(trigger.volume);
      if (trigger.parts || !trigger.volume) triggers = [[zone, trigger.parts], ...triggers];
      if (object?.node !== node) meshes = zone.meshes;
    }
    return { ...above, object, meshes, triggers };
  }

  function visit(node: Node, above: Within): void {
    const marks = isExcluded(node)
      ? null
      : marksOf(
          node,
          file.of(node).keys.some((key) => /physics.*bod/.test(key)),
        );
    if (!marks || marks.ignore) {
      file.forget(node);
      survey.leftOut.push(nameOf(node));
      return;
    }
    const spawn = spawnOf(file, node);
    if (marks.spawn) {
      // Whatever shows where a spawn point is must not stand in the player's way.
      survey.spawns.push({ node, facing: -1 });
      return;
    }
    if (spawn) survey.spawns.push(spawn);
    const within = {
      ...enter(node, marks, declarationOf(file, node), above),
      isSolid: above.isSolid || isNamedSolid(node),
    };
    const { object, meshes, isSolid } = within;
    survey.owners.set(node, object);
    const seat = seatOf(file, node);
    if (seat) add(node, NO_MARKS, { seat: { ...seat, parent: object?.isScenery ? undefined : object } });
    const link = linkOf(file, node);
    if (link) survey.links.push(link);
    const [stray] = strayMarks(node);
    if (stray && marks.kind === undefined && (object?.node !== node || object.isScenery))
      survey.notes.push(`"${nameOf(node)}" has the property "${stray}", which does nothing without "kind".`);
    if (node.getSkin()) {
      survey.leftOut.push(`${nameOf(node)} (skinned)`);
      survey.skinned++;
    } else if (triangleCount(node) > 0) (meshes === plain && isSolid ? survey.scenery : meshes).push(node);
    else if (node.getMesh()) survey.leftOut.push(`${nameOf(node)} (no triangles)`);
    for (const child of node.listChildren()) visit(child, within);
  }

  for (const node of scene.listChildren()) visit(node, { meshes: plain, triggers: [], isSolid: false });
  // A file that says what is fixed and solid means the rest for looks. One that does not would have no floor.
  if (!hasFixedCollider) survey.scenery.push(...plain);
  else
    for (const node of plain)
      if (!hasCollider(survey, node)) file.leaveOut('meshes with no collider, unless you name them with --solid', node);
  survey.objects.splice(0, Infinity, ...survey.objects.flatMap((found) => sorted(survey, file, found)));
  return survey;
}

/** Whether a collider is probably there for this mesh: on it, above it, or just under it. */
function hasCollider({ owners }: Survey, node: Node): boolean {
  return [node, ...node.listChildren()].some((each) => owners.get(each)?.volumes[0]);
}

/**
 * The objects that something ends up as. A fixed collider is an object of its own, which queries find far sooner than
 * one part of many, unless it is a plain mesh. What a joint is tied to stays whole, since the joint may pass through it.
 */
function sorted(survey: Survey, file: Extensions, found: Found): Found[] {
  const { node, marks, volumes, motion, isScenery } = found;
  if (found.seat) return [found];
  if (volumes.length === 0 && motion?.type !== 'dynamic' && (marks.kind === undefined || found.zone)) {
    if (motion?.type === 'kinematic' && found.meshes.length > 0) return [found];
    if (!isScenery) file.leaveOut(`a ${found.zone ? 'trigger' : 'kinematic body'} with no shape`, node);
    return [];
  }
  const isTied = survey.links.some(({ ends }) => ends.some((end) => survey.owners.get(end) === found));
  if (!isScenery || isTied) return [found];
  return volumes.flatMap((volume) => {
    if (volume.form.type !== 'mesh' || volume.material || volume.filter)
      return { ...found, node: volumes.length > 1 ? volume.node : node, volumes: [volume] };
    survey.sceneryVolumes.push(volume);
    return [];
  });
}

function matcherOf(scene: Scene, option: string, globs: readonly string[]): (node: Node) => boolean {
  const patterns = globs.map(toPattern);
  const matches = (pattern: RegExp, node: Node): boolean =>
    pattern.test(nameOf(node)) || pattern.test(node.getMesh()?.getName() ?? '');
  const nodes: Node[] = [];
  scene.traverse((node) => nodes.push(node));
  for (const [i, pattern] of patterns.entries()) {
    if (nodes.some((node) => matches(pattern, node))) continue;
    throw new InputError(`--${option} "${globs[i]}" matches nothing. --list prints every mesh's name.`);
  }
  return (node) => patterns.some((pattern) => matches(pattern, node));
}

function toPattern(glob: string): RegExp {
  return new RegExp(`^${glob.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replaceAll('*', '.*')}$`, 'i');
}
