import { expected, type Field, listOf, text } from './fields.ts';

export const wasField: Field<readonly string[]> = (value, path) =>
  listOf(text, 0, 64)(typeof value === 'string' ? [value] : (value ?? []), path);

/** Stored rows would not know which of two things they belong to. */
export function checkFormerNames(items: readonly { name: string; was: readonly string[] }[], path: string): void {
  const taken = new Set(items.map(({ name }) => name));
  for (const { name, was } of items) {
    for (const old of was) {
      if (taken.has(old) || /^[#@]/.test(old))
        expected(`${path}.${name}.was`, 'a name that nothing else has or had', old);
      taken.add(old);
    }
  }
}
