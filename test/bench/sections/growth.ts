// Many players, many rooms and a large level, in real workerd.
import { setTimeout as sleep } from 'node:timers/promises';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { MAX_ERROR_DEG, MAX_ERROR_MM } from '../../../tools/cli/bots/trail.ts';
import { benchGame } from '../rooms/game.ts';
import { joinPlayer } from '../rooms/player.ts';
import { STEP_SECONDS } from '../rooms/warm-up.ts';
import { Audience, play } from '../rooms/watch.ts';
import { startHandhold } from '../rooms/workerd.ts';
import { CROWD } from './simulated.ts';

const ROOMS = 20;
const SEATS = 8;
const LEVEL = { rooms: 10, seats: 2, triangles: 200_000, juggled: 4 };
/** workerd drops an object after ten idle seconds. */
const EVICTION_MS = 13_000;
const FOR_MEMORY = { warmUpSeconds: STEP_SECONDS };

async function fill(server, world, name: string, motions, observers: number) {
  const audience = new Audience(motions.length, observers);
  const bots = [];
  for (const [i, motion] of motions.entries()) {
    bots.push(await joinPlayer(world, server.roomUrl(name), `${name}/${i}`, motion, audience.listenerFor(i)));
    audience.trails.set(bots[i].id, bots[i].trail);
  }
  return { name, audience, bots };
}

export async function crowd({ seconds, motions }) {
  const server = await startHandhold(CROWD, { inspect: true });
  try {
    const { audience, bots } = await fill(server, benchGame({ players: CROWD }).world, 'crowd', motions(CROWD), 2);
    // One moving object, so that the physics engine's memory counts.
    bots[0].room.send('juggle', { count: 1 });
    let peakBytes = 0;
    async function during() {
      for (const untilMs = performance.now() + 1000 * seconds - 500; performance.now() < untilMs; await sleep(250)) {
        peakBytes = Math.max(peakBytes, await server.memoryBytes());
      }
    }
    const { rooms, ...totals } = await play(bots, [audience], server.pid, seconds, { during });
    for (const bot of bots) bot.leave();
    return { ...rooms[0], ...totals, peakBytes };
  } finally {
    await server.stop();
  }
}

export async function rooms({ seconds, motions }) {
  const { world } = benchGame({ players: SEATS });
  const server = await startHandhold(SEATS, { inspect: true });
  const everyone = motions(ROOMS * SEATS);

  async function wave(prefix: string) {
    const filled = await Promise.all(
      Array.from({ length: ROOMS }, (_, i) =>
        fill(server, world, `${prefix}-${i}`, everyone.slice(i * SEATS, (i + 1) * SEATS), 1),
      ),
    );
    const bots = filled.flatMap((room) => room.bots);
    for (const room of filled) room.bots[0].room.send('juggle', { count: 1 });
    const played = await play(
      bots,
      filled.map(({ audience }) => audience),
      server.pid,
      seconds,
      FOR_MEMORY,
    );
    const bytes = await server.memoryBytes({ collect: true });
    // Player ids repeat from room to room, but no two bots move alike, so a stray pose would not match its trail.
    const crossed = filled.filter(({ name, bots }, i) => {
      const { worstMm, worstDeg, poseHz } = played.rooms[i];
      const ownPlayers = ({ room }) => [...room.players.values()].map((player) => player.name.startsWith(`${name}/`));
      const onlyOwn = bots.map(ownPlayers).every((own) => own.length === SEATS && own.every(Boolean));
      return !(onlyOwn && poseHz > 0 && worstMm <= MAX_ERROR_MM && worstDeg <= MAX_ERROR_DEG);
    });
    for (const room of filled) room.bots[0].room.send('juggle', { count: 0 });
    for (const bot of bots) bot.leave();
    return {
      bytes,
      dropped: played.droppedFramePercent,
      crossed: crossed.length,
      slowestHz: Math.min(...played.rooms.map(({ tickHz }) => tickHz)),
    };
  }

  try {
    const first = await wave('first');
    // The juggled crates take a few seconds to come to rest.
    await sleep(EVICTION_MS + 4000);
    const second = await wave('second');
    return {
      firstBytes: first.bytes,
      secondBytes: second.bytes,
      droppedFramePercent: Math.max(first.dropped, second.dropped),
      crossed: first.crossed + second.crossed,
      slowestHz: Math.min(first.slowestHz, second.slowestHz),
    };
  } finally {
    await server.stop();
  }
}

export async function level({ seconds, motions }) {
  const { seats, triangles, juggled } = LEVEL;
  const { world } = benchGame({ players: seats, triangles });
  const server = await startHandhold(seats, { inspect: true, triangles });
  try {
    const filled = [];
    for (let i = 0; i < LEVEL.rooms; i++) filled.push(await fill(server, world, `level-${i}`, motions(seats), 1));
    const bots = filled.flatMap((room) => room.bots);
    for (const room of filled) room.bots[0].room.send('juggle', { count: juggled });
    const audiences = filled.map(({ audience }) => audience);
    const played = await play(bots, audiences, server.pid, seconds, FOR_MEMORY);
    const still = filled.filter((room) => room.bots.every((bot) => internalsOf(bot.room).client.moving.size === 0));
    const bytes = await server.memoryBytes({ collect: true });
    for (const bot of bots) bot.leave();
    if (still.length > 0) throw new Error(`nothing moves in ${still.length} of the rooms`);
    return { bytes, cpuPercent: played.cpuPercent, slowestHz: Math.min(...played.rooms.map(({ tickHz }) => tickHz)) };
  } finally {
    await server.stop();
  }
}
