// One player carries a ball back and forth between two rooms, in real workerd. Each room has an observer.
import { setTimeout as sleep } from 'node:timers/promises';
import { joinRoom } from '../../../client-sdk/index.ts';
import { percentile } from '../../../tools/cli/bots/trail.ts';
import { world } from '../rooms/doors.ts';
import { startHandhold } from '../rooms/workerd.ts';

const ROOMS = ['east', 'west'];
const WARM_UPS = 4;
const TRIPS = 21;
/** For the last writes of a transfer, which follow the arrival. */
const SETTLE_MS = 300;
const rotation = [0, 0, 0, 1];
const POSES = { head: { position: [0, 1.6, 0], rotation }, right: { position: [0.2, 1.3, -0.3], rotation } };

async function until(what: string, holds: () => unknown) {
  const endMs = performance.now() + 10_000;
  while (!holds()) {
    if (performance.now() > endMs) throw new Error(`timed out waiting for ${what}`);
    await sleep(1);
  }
}

export async function transfer() {
  const server = await startHandhold(0, { main: 'doors-worker.ts' });
  const observers = await Promise.all(ROOMS.map((name) => joinRoom(world, server.roomUrl(name))));
  let room = await joinRoom(world, server.roomUrl(ROOMS[0]));
  const frames = setInterval(() => {
    for (const each of [...observers, room]) {
      each.setPose(each === room ? POSES : { head: POSES.head });
      each.update();
    }
  }, 1000 / 90);
  async function written() {
    const [east, west] = await Promise.all(ROOMS.map(server.inspect));
    const alarms = await (await fetch(`http://${server.roomUrl('').host}/alarms`)).json();
    return { rows: east.counters.rowsWritten + west.counters.rowsWritten, alarms };
  }

  try {
    room.send('ball', {});
    await until('the ball', () => room.hands.right.focus);
    await room.hands.right.grab();
    const trips = [];
    let before = await written();
    for (let trip = 0; trip < WARM_UPS + TRIPS; trip++) {
      const far = (trip + 1) % 2;
      room.on('transferred', async ({ join }) => {
        room = await join(world);
      });
      const startMs = performance.now();
      room.send('go', { to: ROOMS[far] });
      // Only the traveller has a hand, and it is tracked there only once their own client has sent a pose.
      await until(
        'a pose',
        () => [...observers[far].players.values()].some(({ right }) => right) && room.status === 'connected',
      );
      const ms = performance.now() - startMs;
      await sleep(SETTLE_MS);
      if (!room.hands.right.held) throw new Error('the ball did not arrive in the hand');
      const after = await written();
      trips.push({ ms, rows: after.rows - before.rows, alarms: after.alarms - before.alarms });
      before = after;
    }
    const of = (name: string, share: number) =>
      percentile(
        trips.slice(WARM_UPS).map((trip) => trip[name]),
        share,
      );
    return { medianMs: of('ms', 0.5), worstMs: of('ms', 1), rows: of('rows', 0.5), alarms: of('alarms', 0.5) };
  } finally {
    clearInterval(frames);
    for (const each of [...observers, room]) each.leave();
    await server.stop();
  }
}
