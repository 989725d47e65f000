import { DataTexture, DoubleSide, FloatType, RGBAFormat, ShaderMaterial } from 'three';
import type { RoomObject } from '../../../shared/api/views.ts';

/** Of the texture of frames, in texels. A frame takes two. */
const WIDTH = 128;

// Each segment is a rectangle, which the fragment shader rounds off. On a canvas it lies in the surface. In the air it
// faces each eye, and so looks like a tube of its true width.
const vertexShader = /* glsl */ `
#include <common>
#include <logdepthbuf_pars_vertex>
uniform highp sampler2D frames;
attribute vec4 head; // One end, and the radius.
attribute vec4 tail; // The other end, and the frame.
attribute vec4 facing;
attribute vec4 ink;
varying vec3 vInk;
varying vec3 vAcross; // Along and across the segment, and its length, all in radii.

vec3 turned(vec4 q, vec3 v) {
  return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main() {
  int texel = 2 * int(tail.w);
  ivec2 at = ivec2(texel % ${WIDTH}, texel / ${WIDTH});
  vec4 origin = texelFetch(frames, at, 0);
  vec4 rotation = texelFetch(frames, at + ivec2(1, 0), 0);
  vec3 from = (modelViewMatrix * vec4(origin.xyz + origin.w * turned(rotation, head.xyz), 1.0)).xyz;
  vec3 to = (modelViewMatrix * vec4(origin.xyz + origin.w * turned(rotation, tail.xyz), 1.0)).xyz;
  float radius = head.w * origin.w * length(modelViewMatrix[0].xyz);
  #ifdef ON_CANVAS
    vec3 up = normalize(mat3(modelViewMatrix) * turned(rotation, facing.xyz));
  #else
    vec3 up = -normalize(from + to);
  #endif
  vec3 along = to - from - up * dot(to - from, up);
  float span = length(along);
  along = span > 1e-6 ? along / span : normalize(cross(up, abs(up.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
  vec3 end = position.x < 0.0 ? from : to;
  // A line that is far away would otherwise fall between pixels.
  if (radius > 0.0) radius = max(radius, 0.0005 * length(end));
  gl_Position = projectionMatrix * vec4(end + radius * (position.x * along + position.y * cross(up, along)), 1.0);
  span /= max(radius, 1e-6);
  vAcross = vec3(position.x < 0.0 ? -1.0 : span + 1.0, position.y, span);
  vInk = mix(ink.rgb / 12.92, pow((ink.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, ink.rgb));
  #include <logdepthbuf_vertex>
}`;

const fragmentShader = /* glsl */ `
#include <common>
#include <logdepthbuf_pars_fragment>
varying vec3 vInk;
varying vec3 vAcross;

void main() {
  float off = length(vec2(vAcross.x - clamp(vAcross.x, 0.0, vAcross.z), vAcross.y));
  float edge = fwidth(vAcross.y);
  if (off > 1.0) discard;
  #include <logdepthbuf_fragment>
  #ifdef ON_CANVAS
    gl_FragColor = vec4(vInk, clamp((1.0 - off) / min(edge, 0.5), 0.0, 1.0));
  #else
    gl_FragColor = vec4(vInk, 1.0);
  #endif
  #include <colorspace_fragment>
}`;

/** The poses of the objects that strokes move with. They are in a texture, so that any number share a draw call. */
export class Frames {
  readonly uniform: { value: DataTexture } = { value: newTexture(1) };
  /** Slot 0 is the room's. */
  readonly #slots = new Map<string, number>();

  slotOf(id: string | null): number {
    if (id === null) return 0;
    if (!this.#slots.has(id)) {
      const taken = new Set(this.#slots.values());
      let slot = 1;
      while (taken.has(slot)) slot++;
      this.#slots.set(id, slot);
    }
    return this.#slots.get(id) as number;
  }

  /** Call before any stroke of the frame is added, and after those of objects that have gone are removed. */
  forgetGone(objects: ReadonlyMap<string, RoomObject>): void {
    for (const id of this.#slots.keys()) if (!objects.has(id)) this.#slots.delete(id);
  }

  update(objects: ReadonlyMap<string, RoomObject>): void {
    let last = 0;
    for (const slot of this.#slots.values()) last = Math.max(last, slot);
    const rows = Math.ceil((2 * (last + 1)) / WIDTH);
    if (rows > this.uniform.value.image.height) {
      this.uniform.value.dispose();
      this.uniform.value = newTexture(2 * rows);
    }
    const texture = this.uniform.value;
    const data = texture.image.data as Float32Array;
    let hasChanged = false;
    const write = (at: number, value: number): void => {
      hasChanged ||= data[at] !== Math.fround(value);
      data[at] = value;
    };
    for (const [id, slot] of this.#slots) {
      const object = objects.get(id);
      write(8 * slot + 3, object?.scale ?? 0);
      for (let i = 0; object && i < 3; i++) write(8 * slot + i, object.position[i] as number);
      for (let i = 0; object && i < 4; i++) write(8 * slot + 4 + i, object.rotation[i] as number);
    }
    if (hasChanged) texture.needsUpdate = true;
  }
}

function newTexture(rows: number): DataTexture {
  const data = new Float32Array(4 * WIDTH * rows);
  data.set([0, 0, 0, 1, 0, 0, 0, 1]);
  const texture = new DataTexture(data, WIDTH, rows, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  return texture;
}

/** Strokes on a canvas write no depth. So where two cross, the later is on top, and they never flicker. */
export function strokeMaterial(frames: Frames, onCanvas: boolean): ShaderMaterial {
  const flat = {
    defines: { ON_CANVAS: '' },
    transparent: true,
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: -1,
    polygonOffsetUnits: -2,
  };
  const common = { vertexShader, fragmentShader, side: DoubleSide, forceSinglePass: true };
  return new ShaderMaterial({ ...common, ...(onCanvas && flat), uniforms: { frames: frames.uniform } });
}
