/** One part of each of several mechanics, as one object. Getters stay getters. */
export function merge<Mechanic, Part extends keyof Mechanic>(
  mechanics: readonly Mechanic[],
  part: Part,
): Required<NonNullable<Mechanic[Part]>> {
  const members = mechanics.map((mechanic) => Object.getOwnPropertyDescriptors(mechanic[part] ?? {}));
  return Object.defineProperties({}, Object.assign({}, ...members)) as Required<NonNullable<Mechanic[Part]>>;
}
