import { mat4, vec3 } from 'gl-matrix';
import type { BodyDefinition, KindDefinition } from '../../../shared/api/definition.ts';
import { newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { box, compound, mesh, type Shape, sphere } from '../../../shared/world/shapes.ts';
import { InputError } from '../arguments.ts';
import type { Motion } from './declarations.ts';
import type { Extensions } from './extensions.ts';
import type { Filtered } from './filters.ts';
import { isMesh, partOf } from './forms.ts';
import { boundsOf, hullOf, matrixOf, nameOf, rounded, type Triangle, weld } from './geometry.ts';
import type { KindMarks } from './marks.ts';
import { bodySettings, surfaceSettings } from './materials.ts';
import { cushionOf } from './seats.ts';
import type { Found } from './survey.ts';

/** What a kind is made from. */
export interface Model extends Found {
  /** From the file's space to its own frame, in metres. */
  readonly toOwn: mat4;
  /** In its own frame, with any stretch, shear or mirroring worked in. */
  readonly triangles: Triangle[];
}

/** In metres. For a body that has neither a collider nor a mesh, as a link between two joints may. */
const STAND_IN_RADIUS = 0.02;

/** A node's marks win over the physics that it declares. Null if it has nothing to take a shape from. */
export function kindOf(file: Extensions, model: Model, marks: KindMarks): Omit<Filtered, 'name'> | null {
  const { node, motion, volumes, zone, triangles } = model;
  if (model.seat) return { kind: cushionOf(model.seat, matrixOf(node, model.toOwn)), filters: [undefined] };
  const { grab, interact, tags } = marks;
  const falls = motion?.type === 'dynamic';
  const mass = marks.mass ?? (falls ? motion.mass : undefined);
  const mustBeConvex = !!(mass || zone);
  const declared = marks.shape
    ? []
    : volumes.flatMap((volume) => {
        const part = partOf(volume.form, matrixOf(volume.node, model.toOwn), mustBeConvex);
        if (!part) file.leaveOut('a shape with no size', volume.node);
        else if (mustBeConvex && isMesh(volume.form))
          file.leaveOut(`the hollows of a ${zone ? 'trigger' : 'moving'} mesh, which becomes its hull`, volume.node);
        return part ? { part, filter: volume.filter } : [];
      });
  const [first] = declared;
  let shape: Shape;
  if (first)
    shape =
      declared.length === 1 && Object.keys(first.part).length === 1
        ? first.part.shape
        : compound(declared.map(({ part }) => part));
  else if (triangles.length > 0) shape = shapeOf(model, marks.shape ?? (mass || grab ? 'hull' : 'mesh'));
  else if (falls) shape = sphere(STAND_IN_RADIUS);
  else return null;
  if (motion && volumes.length === 0 && !marks.shape)
    file.leaveOut("a body's lack of a collider, for which its meshes or a small ball stand in", node);

  const kind = {
    shape,
    ...(mass && {
      body: {
        mass: Number(mass.toPrecision(6)),
        ...(falls ? declaredBody(model, motion) : first && bodySettings(model)),
      },
    }),
    ...(!mass && !zone && first && { surface: surfaceSettings(model) }),
    ...(zone && { zone: {} }),
    ...(grab && { grab: {} }),
    ...(interact && { interact }),
    ...(tags && { tags }),
  };
  const whole = zone?.filter ?? volumes[0]?.filter;
  return { kind: kind as KindDefinition, filters: first && !zone ? declared.map(({ filter }) => filter) : [whole] };
}

/** A file cannot say how a body is damped, and means none. */
function declaredBody(model: Model, { gravityScale = 1, centerOfMass, inertia }: Motion): Omit<BodyDefinition, 'mass'> {
  const scale = mat4.getScaling(newVec3(), model.toOwn)[0];
  const centre =
    centerOfMass && vec3.transformMat4(newVec3(), newVec3(centerOfMass), matrixOf(model.node, model.toOwn));
  return {
    ...bodySettings(model),
    damping: 0,
    ...(gravityScale !== 1 && { gravityScale: rounded(gravityScale) }),
    ...(centre && { centerOfMass: (centre as Vec3).map((value) => rounded(value)) }),
    ...(inertia && { inertia: inertia.map((moment) => Number((moment * scale * scale).toPrecision(6))) }),
  };
}

function shapeOf({ node, triangles }: Model, type: NonNullable<KindMarks['shape']>): Shape {
  if (type === 'mesh') {
    const { vertices, indices } = weld(triangles);
    return mesh(vertices, indices);
  }
  const { min, max, size } = boundsOf(triangles);
  if (type !== 'sphere' && rounded(Math.min(...size)) === 0) {
    throw new InputError(`"${nameOf(node)}" is flat, so it cannot be a ${type}. Give it some thickness.`);
  }
  if (type === 'hull') return hullOf(triangles);
  const [width, height, depth] = size.map((value) => rounded(value)) as Vec3;
  const shape = type === 'box' ? box(width, height, depth) : sphere(Math.max(width, height, depth) / 2);
  const position = min.map((low, axis) => rounded((low + max[axis]!) / 2));
  return position.some(Boolean) ? compound([{ shape, position }]) : shape;
}
