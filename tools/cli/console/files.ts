import { readdirSync, readFileSync } from 'node:fs';

export type Files = ReadonlyMap<string, Uint8Array>;

/** The page, by file name. The package has it bundled, three.js included. A checkout bundles it now. */
export async function pageFiles(): Promise<Files> {
  if (import.meta.url.endsWith('.ts')) {
    const { bundleConsole } = await import(new URL('../../scripts/build-console.js', import.meta.url).href);
    return bundleConsole();
  }
  const folder = new URL('page/', import.meta.url);
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder))]));
}
