import { box, defineWorld } from '../../../shared/index.ts';
import { simulate } from '../../../tools/simulator/index.ts';

const rotation = [0, 0, 0, 1];
const world = defineWorld({
  kinds: {
    floor: { shape: box(10, 0.2, 10) },
    pen: { shape: box(0.02, 0.02, 0.14), grab: {}, pen: { tip: [0, 0, -0.07] } },
  },
  objects: { floor: { kind: 'floor', position: [0, -0.1, 0] }, pen: { kind: 'pen', position: [0, 1.4, -0.4] } },
});

/** What ten seconds of fast handwriting add to a watcher's messages: they are played with the trigger down and up. */
export async function stroke() {
  async function watch(isDown: boolean) {
    const sim = await simulate(world);
    const [writer, watcher] = [await sim.join(), await sim.join()];
    const pose = (s: number) => {
      const position = [0.07 * s + 0.02 * Math.sin(31 * s), 1.4 + 0.03 * Math.sin(44 * s), -0.4];
      writer.setPose({ head: { position: [0, 1.6, 0], rotation }, right: { position, rotation } });
    };
    pose(0);
    await sim.settle(writer.hands.right.grab('pen'));
    const startMs = sim.nowMs;
    writer.draw('right', isDown);
    await sim.run(10_000, (nowMs) => pose((nowMs - startMs) / 1000));
    writer.draw('right', false);
    await sim.run(500);
    sim.dispose();
    return sim.link(watcher).bytesDown;
  }
  return { bytes: (await watch(true)) - (await watch(false)) };
}
