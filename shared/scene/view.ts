export const INSIDE: unique symbol = Symbol('inside');
/** The getter that logging a view leaves out. */
export const UNLOGGED = 'private';

/** Something of the room's under its public names. Its getters read through, so it is never out of date. */
export class View<Inside> {
  /** Test runners copy a view to show a diff. They would lose a private field, and follow a plain one into the room. */
  declare readonly [INSIDE]: () => Inside;

  constructor(inside: Inside) {
    Object.defineProperty(this, INSIDE, { value: () => inside });
  }

  /** For logs and test reports, which do not see getters. */
  toJSON(): object {
    const fields: Record<string, unknown> = {};
    for (let level = Object.getPrototypeOf(this); level !== View.prototype; level = Object.getPrototypeOf(level)) {
      for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
        if (get && name !== UNLOGGED) fields[name] = get.call(this);
      }
    }
    return { ...this, ...fields };
  }

  [Symbol.for('nodejs.util.inspect.custom')](): object {
    return this.toJSON();
  }
}
