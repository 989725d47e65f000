// Rooms' cores on a virtual clock inside workerd, so that a request is nothing but their ticks.
import { createFindNearestPolyResult, DEFAULT_QUERY_FILTER, findNearestPoly } from 'navcat';
import { crowd, generateSoloNavMesh } from 'navcat/blocks';
import { defineWorld, mesh } from '../../../shared/index.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import { seededRandom } from '../../../tools/simulator/clock.ts';
import { loadRapier } from '../../../worker/cloudflare/rapier.ts';
import { createRoom } from '../../../worker/room/room.ts';
import app from './worker.ts';

export { Room } from './worker.ts';

const HALF = 15;
const PILLARS = [-10, -5, 0, 5, 10].flatMap((x) => [-10, -5, 0, 5, 10].map((z) => [x, z]));

/** A floor of 30 by 30 m with 25 pillars, as one mesh. */
function hall() {
  const square = (x, y, z, half) => [
    x - half,
    y,
    z - half,
    x - half,
    y,
    z + half,
    x + half,
    y,
    z + half,
    x + half,
    y,
    z - half,
  ];
  const [vertices, indices] = [square(0, 0, 0, HALF), [0, 1, 2, 0, 2, 3]];
  for (const [x, z] of PILLARS) {
    const first = vertices.length / 3;
    vertices.push(...square(x, 0, z, 0.4), ...square(x, 3, z, 0.4));
    for (const [a, b] of [0, 1, 2, 3].map((side) => [first + side, first + ((side + 1) % 4)]))
      indices.push(a, b, b + 4, a, b + 4, a + 4);
  }
  return { vertices, indices };
}

/** A place between the pillars. */
const placeInHall = (random) => [5 * Math.floor(6 * random()) - 14 + 3 * random(), 0, 28 * random() - 14];

/** Each of these gives a function that runs one tick, and returns how many have arrived so far. */
function ourCrowd(world, count: number, place: (random: () => number) => number[], seed = 1) {
  const random = seededRandom(seed);
  let [nowMs, arrivals] = [0, 0];
  const rules = {
    onArrive(_room, { npc, reached }) {
      arrivals += Number(reached);
      npc.walkTo(place(random));
    },
  };
  const stored = { rows: [], readRow: () => undefined, sockets: [], lastKeepAliveMs: () => nowMs };
  const core = createRoom({ world, rules, rapier: loadRapier(), random, nowMs, ...stored });
  core.start(nowMs);
  for (let i = 0; i < count; i++) {
    const npc = core.open(nowMs).addNpc(`${i}`, { place: world.definition.spawns?.[0] ?? place(random) });
    const hand = (side) => ({
      position: npc.head.position.map((at, axis) => at + [0.25 * side, -0.4, -0.2][axis]),
      rotation: [0, 0, 0, 1],
    });
    npc.setPose({ left: hand(-1), right: hand(1) });
  }
  let ticks = 0;
  return () => {
    // Walks that follow one another would pause in an empty room.
    if (ticks++ % 1500 === 0) for (const npc of core.open(nowMs).npcs.values()) npc.walkTo(place(random));
    core.settle();
    core.drain();
    nowMs += TICK_MS;
    core.advance(nowMs);
    return arrivals;
  };
}

function navcatCrowd(count: number) {
  const { vertices: positions, indices } = hall();
  const { navMesh } = generateSoloNavMesh(
    { positions, indices },
    {
      ...{ cellSize: 0.125, cellHeight: 0.1, walkableSlopeAngleDegrees: 60, borderSize: 0, maxVerticesPerPoly: 6 },
      ...{ walkableRadiusWorld: 0.25, walkableClimbWorld: 0.4, walkableHeightWorld: 1.6 },
      ...{ walkableRadiusVoxels: 2, walkableClimbVoxels: 4, walkableHeightVoxels: 16 },
      ...{ minRegionArea: 8, mergeRegionArea: 20, maxSimplificationError: 1.3, maxEdgeLength: 48 },
      ...{ detailSampleDistance: 0.75, detailSampleMaxError: 0.1 },
    },
  );
  const [random, agents] = [seededRandom(1), crowd.create(0.25)];
  const { ANTICIPATE_TURNS, OBSTACLE_AVOIDANCE, SEPARATION } = crowd.CrowdUpdateFlags;
  const settings = {
    ...{
      radius: 0.25,
      height: 1.6,
      maxAcceleration: 8,
      maxSpeed: 1.4,
      collisionQueryRange: 1.6,
      separationWeight: 0.5,
    },
    updateFlags: ANTICIPATE_TURNS | OBSTACLE_AVOIDANCE | SEPARATION,
    queryFilter: DEFAULT_QUERY_FILTER,
  };
  function send(id: string) {
    const to = findNearestPoly(
      createFindNearestPolyResult(),
      navMesh,
      placeInHall(random) as never,
      [1, 1, 1],
      DEFAULT_QUERY_FILTER,
    );
    crowd.requestMoveTarget(agents, id, to.nodeRef, to.position);
  }
  const ids = Array.from({ length: count }, () =>
    crowd.addAgent(agents, navMesh, placeInHall(random) as never, settings),
  );
  ids.forEach(send);
  let arrivals = 0;
  return () => {
    crowd.update(agents, navMesh, TICK_MS / 1000);
    for (const id of ids) if (crowd.isAgentAtTarget(agents, id, 0.3) && ++arrivals) send(id);
    return arrivals;
  };
}

let running: (() => number)[] = [];

export default app
  .post('/walking/hall', async (c) => {
    const { count, isOurs } = await c.req.json();
    const { vertices, indices } = hall();
    const world = defineWorld({
      kinds: { hall: { shape: mesh(vertices, indices) } },
      objects: { hall: { kind: 'hall', position: [0, 0, 0] } },
    });
    running = [isOurs ? ourCrowd(world, count, placeInHall) : navcatCrowd(count)];
    return c.json(0);
  })
  .post('/walking/level', async (c) => {
    const { level, rooms, count } = await c.req.json();
    const world = defineWorld(level);
    const { vertices } = (Object.values(level.kinds)[0] as { shape: { vertices: number[] } }).shape;
    const anyCorner = (random) => vertices.slice(3 * Math.floor((random() * vertices.length) / 3)).slice(0, 3);
    const corners = Array.from({ length: 1000 }, anyCorner.bind(null, seededRandom(1)));
    const place = (random) => corners[Math.floor(random() * corners.length)];
    running = Array.from({ length: rooms }, (_, i) => ourCrowd(world, count, place, i + 1));
    return c.json(0);
  })
  .post('/walking/ticks', async (c) => {
    let arrivals = [];
    for (let left = await c.req.json(); left > 0; left--) arrivals = running.map((tick) => tick());
    return c.json(Math.min(...arrivals));
  });
