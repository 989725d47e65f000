// What whole bodies cost a viewer's frame, in a full room where everyone walks.
import { getHeapStatistics } from 'node:v8';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { modelOf } from '../../../client-sdk/avatars/model.ts';
import { markByName } from '../../../client-sdk/avatars/names.ts';
import { Rig } from '../../../client-sdk/avatars/rig.ts';
import { PlayerBody } from '../../../client-sdk/body/player-body.ts';
import { Stature } from '../../../client-sdk/body/stature.ts';
import { FRAME_MS } from '../../../tools/cli/bots/frames.ts';
import { standAt } from '../../../tools/cli/bots/motion.ts';
import { personGlb } from '../../support/person.ts';
import { PLAYERS } from '../rooms/layout.ts';
import { fillRoom } from './simulated.ts';

export async function avatars({ seconds, motions, warmUpSeconds = 3 }) {
  const circling = motions(PLAYERS).map(
    (motion, i) => (time: number) =>
      standAt(motion(time), [0.6 * Math.cos(2 * time + i), 0, 0.6 * Math.sin(2 * time + i)]),
  );
  const { sim, clients, move } = await fillRoom(circling);
  const { scene } = await new GLTFLoader().parseAsync(personGlb().buffer, '');
  const model = modelOf(scene, markByName(scene));
  const [viewer] = clients;
  await sim.run(100, move);
  const solvers = [...viewer.players.values()].map(
    (player) => new PlayerBody(viewer, player, model.build, new Stature()),
  );
  const rigs = solvers.map(({ body }) => new Rig(model, body, false));
  const totals = { frames: 0, solveMs: 0, poseMs: 0, lifted: 0 };
  const allocated: number[] = [];
  const heap = () => getHeapStatistics().used_heap_size;

  function solve(): void {
    for (const solver of solvers) solver.update(FRAME_MS / 1000);
  }
  function pose(): void {
    for (let i = 0; i < rigs.length; i++) {
      rigs[i].pose(solvers[i].scale, 0);
      for (const hand of rigs[i].hands) hand.pose(null, false, FRAME_MS / 1000);
    }
  }
  function timed(work: () => void): number {
    const before = process.threadCpuUsage();
    work();
    const { user, system } = process.threadCpuUsage(before);
    return (user + system) / 1000;
  }

  const fromMs = sim.nowMs + 1000 * warmUpSeconds;
  await sim.run(1000 * (warmUpSeconds + seconds), (nowMs) => {
    move(nowMs);
    const before = heap();
    const solveMs = timed(solve);
    const bytes = heap() - before;
    const poseMs = timed(pose);
    if (nowMs < fromMs) return;
    totals.frames++;
    totals.solveMs += solveMs;
    totals.poseMs += poseMs;
    totals.lifted += solvers.filter(({ body }) => body.legs.some(({ planted }) => !planted)).length;
    allocated.push(bytes);
  });
  sim.dispose();
  const percent = (ms: number) => (100 * ms) / totals.frames / FRAME_MS;
  return {
    bodies: solvers.length,
    steppingShare: totals.lifted / totals.frames / solvers.length,
    solvePercent: percent(totals.solveMs),
    posePercent: percent(totals.solveMs + totals.poseMs),
    bytesPerFrame: allocated.sort((a, b) => a - b)[allocated.length >> 1],
  };
}
