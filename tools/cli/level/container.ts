import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { GLTF, JSONDocument } from '@gltf-transform/core';
import { counted, InputError, readInput } from '../arguments.ts';

const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
/** What people hand over by mistake, by how it begins. */
const LOOKALIKES: readonly [RegExp, string][] = [
  [/^version https:\/\/git-lfs/, 'It is a Git LFS pointer; run "git lfs pull".'],
  [/^BLENDER/, 'It is a Blender file; export it as glTF 2.0.'],
  [/^(Kaydara FBX|; FBX)/, 'It is an FBX file; convert it to glTF 2.0.'],
  [/^PK/, 'It is a ZIP archive; unpack it first.'],
  [/^\s*<(!doctype|html)/i, 'It is a web page, perhaps from a download that failed.'],
];

/** A file's JSON and buffers. They are gathered here, not by the library, so that each fault can be named. */
export function readContainer(path: string): JSONDocument {
  const bytes = readInput(path);
  if (bytes.length === 0) throw new InputError(`${path} is empty.`);
  const chunks = bytes.toString('latin1', 0, 4) === 'glTF' ? splitGlb(path, bytes) : new Map([['JSON', bytes]]);
  const json = parseJson(path, chunks.get('JSON') ?? Buffer.alloc(0));
  const resources: JSONDocument['resources'] = {};
  for (const [index, buffer] of (Array.isArray(json.buffers) ? json.buffers : []).entries()) {
    // Compressed data is unpacked into such a buffer, so its own bytes are never read.
    if (Object.values(buffer.extensions ?? {}).some((extension) => (extension as { fallback?: boolean }).fallback)) {
      delete buffer.uri;
      continue;
    }
    const name = buffer.uri && !buffer.uri.startsWith('data:') ? `"${buffer.uri}"` : `number ${index}`;
    const data = buffer.uri ? loadBuffer(path, buffer.uri) : index === 0 ? chunks.get('BIN\0') : undefined;
    if (!data) throw new InputError(`${path}: buffer ${name} is missing. It has no URI and is not in the file.`);
    if (data.length < buffer.byteLength) throw truncated(`${path}: buffer ${name}`, data.length, buffer.byteLength);
    buffer.uri = `${index}.bin`;
    resources[buffer.uri] = new Uint8Array(data);
  }
  return { json, resources };
}

function truncated(what: string, has: number, needs: number): InputError {
  return new InputError(`${what} is truncated: it has ${counted(has, 'byte')} of ${needs.toLocaleString('en')}.`);
}

function splitGlb(path: string, bytes: Buffer): Map<string, Buffer> {
  if (bytes.length < GLB_HEADER_BYTES) throw new InputError(`${path} is truncated: it ends inside its header.`);
  const [version, length] = [bytes.readUInt32LE(4), bytes.readUInt32LE(8)];
  if (version !== 2) throw new InputError(`${path} is glTF ${version}. Export it as glTF 2.0.`);
  if (bytes.length < length) throw truncated(path, bytes.length, length);
  const chunks = new Map<string, Buffer>();
  for (let start = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES; start <= length; ) {
    const end = start + bytes.readUInt32LE(start - CHUNK_HEADER_BYTES);
    if (end > bytes.length) throw truncated(path, bytes.length, end);
    chunks.set(bytes.toString('latin1', start - 4, start), bytes.subarray(start, end));
    start = end + CHUNK_HEADER_BYTES;
  }
  return chunks;
}

function parseJson(path: string, bytes: Buffer): GLTF.IGLTF {
  const text = new TextDecoder().decode(bytes).trim();
  if (!text.startsWith('{')) {
    const hint = LOOKALIKES.find(([start]) => start.test(text))?.[1] ?? 'It is neither JSON nor a GLB.';
    throw new InputError(`${path} is not a glTF file. ${hint}`);
  }
  let json: GLTF.IGLTF;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const stopsShort = !text.endsWith('}') || Number(/position (\d+)/.exec(message)?.[1]) >= text.length;
    throw new InputError(`${path} ${stopsShort ? 'is truncated: its JSON stops short' : `has bad JSON: ${message}`}.`);
  }
  const version = json.asset?.version;
  if (version === undefined) throw new InputError(`${path} is not a glTF file. It is JSON with no "asset.version".`);
  // A later minor version reads as 2.0, unless it says that it needs more.
  const needed = json.asset.minVersion ?? (/^2\.\d+$/.test(version) ? '2.0' : version);
  if (needed !== '2.0') throw new InputError(`${path} is glTF ${needed}. Export it as glTF 2.0.`);
  json.asset.version = needed;
  return json;
}

function loadBuffer(path: string, uri: string): Buffer {
  if (uri.startsWith('data:')) return Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64');
  if (/^https?:/i.test(uri)) {
    throw new InputError(`${path}: buffer "${uri}" is on the web. Download it, and give its relative path instead.`);
  }
  // Exporters differ on whether they escape a space, and on which way a slash leans.
  const unescaped = uri.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  const places = [unescaped, uri].map((name) => resolve(dirname(path), name.replaceAll('\\', '/')));
  const found = places.find((place) => existsSync(place));
  if (!found) throw new InputError(`${path}: buffer "${uri}" is missing. It should be at ${places[0]}.`);
  return readInput(found);
}
