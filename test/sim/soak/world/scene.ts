import { quat } from 'gl-matrix';
import type { KindDefinition, Pose, Vec3, WorldDefinition } from '../../../../shared/index.ts';
import { newQuat, ORIGIN, UP } from '../../../../shared/math/vectors.ts';
import type { Dice } from '../dice.ts';
import { FLOOR_HALF } from './floors.ts';
import { anySize, ball, FORMS, hollow, sheets, slab, wallsRound } from './forms.ts';
import { anyDirection, type Block, type Form, LEVEL, plus, show, toRoom, turn } from './geometry.ts';

/** The yard has the middle of the floor. */
const PLOT = 7.5;

export type Role = 'scenery' | 'thing' | 'shot' | 'vase' | 'drawer' | 'door' | 'gate' | 'steered';

/** An object with a kind of its own, under the same name. A shot is a kind with no object yet. */
export interface Piece {
  readonly id: string;
  readonly role: Role;
  readonly form: Form;
  kind: Omit<KindDefinition, 'shape'>;
  readonly start: Pose;
}

/** A space with walls on all six sides: a room, or a box that is moved about. */
export interface Seal {
  readonly piece: Piece;
  readonly inner: Block;
  readonly thickness: number;
  readonly contents: readonly Piece[];
}

export const falls = ({ kind }: Piece): boolean => !!kind.body && kind.grab?.release !== 'stay';
export const isSolid = ({ role }: Piece): boolean => role !== 'thing' && role !== 'shot';

export function describe({ id, form, kind, start }: Piece): string {
  return `${id}: ${form.text} ${JSON.stringify({ ...kind, shape: undefined })}, starts at ${show(start.position)} ${show(start.rotation)}`;
}

/** A level and what is in it, drawn from the dice. Each fixture has a plot of floor to itself. */
export class Scene {
  readonly pieces = new Map<string, Piece>();
  readonly seals: Seal[] = [];
  /** The sealed room. */
  readonly vault: Seal;
  /** Whether the second player starts in it. */
  readonly prisoner: boolean;
  /** Its kinds and objects, before any feature has changed them. */
  readonly parts: Pick<WorldDefinition, 'kinds' | 'objects'>;
  /** The whole world that it is part of. */
  definition: WorldDefinition;
  readonly #dice: Dice;
  /** Whether its bodies may bounce or slide until the room stops them, which takes long to simulate. */
  readonly #lively: boolean;
  readonly #plots: Vec3[] = [-PLOT, 0, PLOT]
    .flatMap((x) => [-PLOT, 0, PLOT].map((z): Vec3 => [x, 0, z]))
    .filter(([x, , z]) => x || z);

  constructor(dice: Dice, floor: 'box' | 'mesh' | 'imported') {
    this.#dice = dice;
    this.#lively = dice.chance(0.15);
    // An imported floor takes the place of a mesh, and the checkers judge it by its top.
    const thickness = floor === 'box' ? dice.pick([0.02, 0.2]) : 0;
    this.#plate('floor', FLOOR_HALF, FLOOR_HALF, { position: ORIGIN, rotation: LEVEL }, thickness);
    this.vault = this.#vault(this.#plot());
    const heap = this.#plot();
    for (let i = 0, count = 3 + dice.below(4); i < count; i++) {
      const position = toRoom(heap, [(i % 3) * 1.5 - 1.5, 0.8, i < 3 ? -0.8 : 0.8]);
      this.#thing(dice.pick(i === 0 ? [FORMS.bat, FORMS.shield] : Object.values(FORMS))(dice), position);
    }
    const fixtures = [this.#slope, this.#wall, this.#drawer, this.#gate, this.#steered, this.#rattle, this.#basket];
    for (let left = 3; left > 0; left--) fixtures.splice(dice.below(fixtures.length), 1)[0]?.call(this, this.#plot());
    this.#add('shot', 'shot', this.#small(), { body: this.#body() }, ORIGIN);
    this.prisoner = dice.chance(0.25);
    const pieces = [...this.pieces.values()];
    const placed = pieces.filter(({ role }) => role !== 'shot');
    this.parts = {
      kinds: Object.fromEntries(pieces.map(({ id, form, kind }) => [id, { shape: form.shape, ...kind }])),
      objects: Object.fromEntries(placed.map(({ id, start }) => [id, { kind: id, ...start }])),
    };
    this.definition = this.parts;
  }

  /** Takes in the keys that the features have given the world and its kinds. */
  adopt(definition: WorldDefinition): void {
    this.definition = definition;
    for (const piece of this.pieces.values()) piece.kind = definition.kinds[piece.id] as KindDefinition;
  }

  all(role: Role): Piece[] {
    return [...this.pieces.values()].filter((piece) => piece.role === role);
  }

  #plot(): Pose {
    const dice = this.#dice;
    const [position] = this.#plots.splice(dice.below(this.#plots.length), 1) as [Vec3];
    return { position, rotation: turn(UP, dice.chance(0.5) ? 0 : dice.between(0, 2 * Math.PI)) };
  }

  #add(
    name: string,
    role: Role,
    form: Form,
    kind: Piece['kind'],
    at: Readonly<Vec3>,
    rotation: Pose['rotation'] = LEVEL,
  ): Piece {
    const id = this.pieces.has(name) ? `${name}${this.pieces.size}` : name;
    const piece = { id, role, form, kind, start: { position: at, rotation } };
    this.pieces.set(id, piece);
    return piece;
  }

  #body(): NonNullable<KindDefinition['body']> {
    const dice = this.#dice;
    return {
      mass: anySize(dice, 0.005, 10),
      friction: dice.pick([0.3, 0.6, 0.6, 1.5, ...(this.#lively ? [0, 0.05] : [])]),
      restitution: dice.pick([0, 0.2, 0.2, 0.6, ...(this.#lively ? [0.95, 1] : [])]),
      damping: dice.pick([1, 1, 1, 5, ...(this.#lively ? [0.05] : [])]),
      gravityScale: dice.pick([0.2, 1, 1, 1, 1, 1, 1, ...(this.#lively ? [0] : [])]),
    };
  }

  #thing(form: Form, position: Vec3): void {
    const dice = this.#dice;
    const body = this.#body();
    const kind = dice.pick<Piece['kind']>([
      ...Array(5).fill({ body, grab: {} }),
      { body, grab: { mode: 'physics' } },
      { body, grab: { release: 'stay' } },
      { grab: {} },
    ]);
    this.#add('thing', 'thing', form, kind, position, turn(anyDirection(dice), dice.between(0, Math.PI)));
  }

  /** Within 6 cm of its origin. */
  #small(): Form {
    for (;;) {
      const form = this.#dice.pick(Object.values(FORMS))(this.#dice);
      if (form.radius <= 0.06) return form;
    }
  }

  /** One or two small things, just above a surface. */
  #litter(frame: Pose, [x, y, z]: Vec3): Piece[] {
    return [-0.065, 0.065].slice(this.#dice.below(2)).map((aside) => {
      const form = this.#small();
      const position = toRoom(frame, [x + aside, y + form.radius + 0.002, z]);
      return this.#add('small', 'thing', form, { body: this.#body(), grab: {} }, position, frame.rotation);
    });
  }

  /** A box or a mesh, whose top is at the pose. */
  #plate(
    name: string,
    halfX: number,
    halfZ: number,
    top: Pose,
    thickness = this.#dice.pick([0, 0, 0, 0.02, 0.2]),
  ): void {
    const dice = this.#dice;
    const form = thickness
      ? slab(2 * halfX, thickness, 2 * halfZ)
      : sheets([{ centre: ORIGIN, half: [halfX, 0, halfZ] }], dice.pick([1, 4, 12]), dice.chance(0.5));
    this.#add(name, 'scenery', form, {}, toRoom(top, [0, -thickness / 2, 0]), top.rotation);
  }

  #sealed(piece: Piece, half: Vec3, thickness: number, at: Vec3 = [0, -half[1], 0]): Seal {
    const seal = { piece, inner: { centre: ORIGIN, half }, thickness, contents: this.#litter(piece.start, at) };
    this.seals.push(seal);
    return seal;
  }

  /** Things lie just inside its front wall, and a door outside swings flat against that wall. */
  #vault(plot: Pose): Seal {
    const dice = this.#dice;
    const half: Vec3 = [dice.pick([0.8, 1.1]), 1.1, dice.pick([0.6, 1])];
    const thickness = dice.pick([0, 0, 0.01, 0.05, 0.2]);
    const form = thickness
      ? hollow(half, thickness, true)
      : sheets(wallsRound(half, 0), dice.pick([1, 3]), dice.chance(0.5));
    const centre = toRoom(plot, [0, half[1] + thickness + 0.02, 0]);
    const piece = this.#add('vault', 'scenery', form, {}, centre, plot.rotation);
    const vase = toRoom(piece.start, [-half[0] + 0.25, 0.2, -half[2] + 0.25]);
    this.#add('vase', 'vase', slab(0.2, 0.4, 0.2), { damage: { health: 1 } }, vase, plot.rotation);
    if (dice.chance(0.6)) {
      const depth = dice.pick([0.01, 0.05]);
      const hinge = toRoom(plot, [-0.45, 1.05, half[2] + thickness + depth / 2 + dice.pick([0.002, 0.03, 0.08])]);
      const rotation = quat.multiply(newQuat(), plot.rotation, turn(UP, -Math.PI / 2)) as Pose['rotation'];
      const handle = { type: 'hinge', axis: UP, pivot: [-0.45, 0, 0], range: [0, Math.PI / 2] } as const;
      const position = toRoom({ position: hinge, rotation }, [0.45, 0, 0]);
      this.#add('door', 'door', slab(0.9, 2.08, depth), { grab: {}, handle }, position, rotation);
      if (dice.chance(0.5)) this.#litter(plot, [0, 0, half[2] + thickness + 0.4]);
    }
    return this.#sealed(piece, half, thickness, [0.3, -half[1], half[2] - 0.1]);
  }

  #slope(plot: Pose): void {
    const angle = this.#dice.pick([0.02, 0.1, 0.3, 0.7]);
    const rotation = quat.multiply(newQuat(), plot.rotation, turn([0, 0, 1], angle)) as Pose['rotation'];
    const top = { position: plus(plot.position, UP, 1.8 * Math.sin(angle)), rotation };
    this.#plate('slope', 1.8, 1, top);
    this.#litter(top, [1.5, 0, 0]);
  }

  #wall(plot: Pose): void {
    const rotation = quat.multiply(newQuat(), plot.rotation, turn([1, 0, 0], Math.PI / 2)) as Pose['rotation'];
    this.#plate('screen', 1.9, 1.5, { position: plus(plot.position, UP, 1.5), rotation });
  }

  /** One with a lid is sealed, so its contents have no honest way out however hard it is slammed. */
  #drawer(plot: Pose): void {
    const dice = this.#dice;
    const [half, thickness, lid] = [[0.25, 0.1, 0.25] as Vec3, anySize(dice, 0.005, 0.03), dice.chance(0.6)];
    const handle = { type: 'slider', axis: [0, 0, 1], range: [0, 0.5], spring: dice.chance(0.3) } as const;
    const form = hollow(half, thickness, lid);
    const piece = this.#add('locker', 'drawer', form, { grab: {}, handle }, plus(plot.position, UP), plot.rotation);
    if (lid) this.#sealed(piece, half, thickness);
    else this.#litter(piece.start, [0, -half[1], 0]);
  }

  #gate(plot: Pose): void {
    const form = slab(2, 2, this.#dice.pick([0.03, 0.2, 0.6]));
    const handle = { type: 'slider', axis: [0, -1, 0], range: [0, 1] } as const;
    this.#add('gate', 'gate', form, { handle }, plus(plot.position, UP, 2), plot.rotation);
    this.#litter(plot, [0, 0, this.#dice.pick([0, 0.02])]);
  }

  /** A blade that the rules sweep over the floor, or a closed box that they shake. */
  #steered(plot: Pose): void {
    const dice = this.#dice;
    const thickness = anySize(dice, 0.01, 0.1);
    if (dice.chance(0.5)) {
      this.#add('blade', 'steered', slab(2.4, 1.6, thickness), {}, plus(plot.position, UP, 0.801), plot.rotation);
      this.#litter(plot, [0, 0, 0.5]);
    } else {
      const half: Vec3 = [0.3, 0.3, 0.3];
      const form = hollow(half, thickness, true);
      this.#sealed(this.#add('cage', 'steered', form, {}, plus(plot.position, UP), plot.rotation), half, thickness);
    }
  }

  /** A closed box for players to carry. It has no body, so it is never a loose thing itself. */
  #rattle(plot: Pose): void {
    const [half, thickness] = [[0.15, 0.1, 0.15] as Vec3, anySize(this.#dice, 0.005, 0.03)];
    const form = hollow(half, thickness, true);
    this.#sealed(this.#add('rattle', 'thing', form, { grab: {} }, plus(plot.position, UP, 1.2)), half, thickness);
  }

  #basket(plot: Pose): void {
    const kind = { body: { mass: 0.5 }, grab: { mode: this.#dice.pick(['direct', 'physics'] as const) } };
    const form = hollow([0.16, 0.08, 0.16], 0.01, false);
    this.#litter(this.#add('basket', 'thing', form, kind, plus(plot.position, UP, 0.091)).start, [0, -0.08, 0]);
    if (this.#dice.chance(0.5)) this.#thing(ball(0.1), toRoom(plot, [1, 0.5, 0]));
  }
}
