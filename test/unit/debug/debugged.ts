import { box, defineWorld, sphere } from 'handhold';
import { openOverlay } from 'handhold/debug';
import { simulate } from 'handhold/testing';
import { onTestFinished, vi } from 'vitest';

export const world = defineWorld({
  kinds: {
    floor: { shape: box(20, 0.2, 20) },
    table: { shape: box(1, 1, 0.5) },
    wall: { shape: box(0.1, 3, 4) },
    ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    table: { kind: 'table', position: [0, 0.5, -0.6] },
    wall: { kind: 'wall', position: [-0.6, 1.5, 0] },
    ball: { kind: 'ball', position: [0, 1.05, -0.5] },
  },
});

export const at = (...position) => ({ position, rotation: [0, 0, 0, 1] });
export const head = at(0, 1.6, 0);

/** Returns the text on the canvas, as last painted. */
function stubPage() {
  const texts = [];
  const drawing = {
    measureText: (text) => ({ width: text.length * 6 }),
    fillText: (text) => texts.push(text),
    clearRect: () => (texts.length = 0),
  };
  const context = new Proxy(drawing, { get: (known, key) => known[key] ?? (() => {}) });
  const createElement = () => ({
    style: {},
    getContext: () => context,
    append() {},
    remove() {},
    addEventListener() {},
  });
  vi.stubGlobal('document', { createElement, body: createElement() });
  return texts;
}

/** Ann has the overlay open, with its timers on the simulator's clock. */
export async function debugged(rules?) {
  const sim = await simulate(world, { rules, seed: 1 });
  const ann = await sim.join({ name: 'Ann', latencyMs: 20 });
  const bob = await sim.join({ name: 'Bob', latencyMs: 20 });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });
  const texts = stubPage();
  const overlay = openOverlay(ann);
  let lastMs: number;

  function run(ms, each?) {
    return sim.run(ms, (nowMs) => {
      vi.advanceTimersByTime(nowMs - (lastMs ?? nowMs));
      lastMs = nowMs;
      overlay.update();
      each?.(nowMs);
    });
  }

  for (const room of [ann, bob]) room.setPose({ head, right: at(0, 1.12, -0.5) });
  await run(300);
  return { sim, ann, bob, overlay, texts, run };
}
