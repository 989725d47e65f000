import { vec3 } from 'gl-matrix';
import type { Rules, ServerRoom, Vec3, World } from '../../../../shared/index.ts';
import { UP } from '../../../../shared/math/vectors.ts';
import type { Simulation } from '../../../../tools/simulator/index.ts';
import type { Dice } from '../dice.ts';
import type { Trial } from '../trial.ts';
import { PLATFORMS, WALK } from '../world/furniture.ts';
import { plus, show, toLocal } from '../world/geometry.ts';
import { Figure, joinAt } from './figure.ts';

const FRAME_HZ = 15;
/** Time enough to reconnect, and to walk again what a restart took back. */
const AFTER_MS = 2500;

type Platform = keyof typeof PLATFORMS;
type Upset = 'crash' | 'eviction' | 'reload';

interface Journey {
  readonly platform: Platform;
  readonly durationMs: number;
  readonly latencyMs: number;
  readonly upsetMs: number;
}

interface Ending {
  /** How often each event fired, by the room's stored data. */
  readonly events: Record<string, number>;
  /** What carries each thing, and where it is in that carrier's frame. */
  readonly carried: Record<string, { readonly by: string | null; readonly at?: Vec3 }>;
}

export function anyJourney(dice: Dice, durationMs: number): Journey {
  const platform = dice.pick(Object.keys(PLATFORMS) as Platform[]);
  return {
    platform,
    durationMs,
    latencyMs: dice.pick([0, 40, 75]),
    upsetMs: Math.round(dice.between(0.02, 1.1) * durationMs),
  };
}

/** How the second of two endings differs from the first. Cargo and riders may be `slide` metres apart. */
export function differencesOf(trial: Trial, first: Ending, second: Ending, slide: number): string[] {
  const found: string[] = [];
  for (const [thing, { by, at }] of Object.entries(first.carried)) {
    const other = second.carried[thing];
    if (by) trial.count('carried thing compared');
    if (other?.by !== by) found.push(`${thing} is carried by ${other?.by}, not ${by}`);
    else if (at && !(vec3.distance(at, other.at as Vec3) <= slide))
      found.push(`${thing} is at ${show(other.at as Vec3)} on ${by}, not ${show(at)}`);
  }
  for (const event of Object.keys({ ...first.events, ...second.events })) {
    const [expected, got] = [first.events[event] ?? 0, second.events[event] ?? 0];
    trial.count(`${event.split(' ')[0]} compared`);
    if (got !== expected) found.push(`"${event}" fired ${got} times, not ${expected}`);
  }
  return found;
}

/** They count in the room's data, which is stored with the event. */
function countingRules({ platform }: Journey): Rules {
  const count = (room: ServerRoom, event: string): void => room.setData({ [event]: Number(room.data[event] ?? 0) + 1 });
  const crossing =
    (way: string): Rules['onEnter'] =>
    (room, { zone, player, object }) => {
      // A restart drops what is held, and the rest of the world falls as it may.
      const isOurs = player || /Cargo|Mount|badge/.test(object.kind);
      if (isOurs && zone.position[2] < -10 && zone.position[0] < 100)
        count(room, `${way} ${zone.id} by ${(player ?? object).id}`);
    };
  return {
    onEnter: crossing('entry'),
    onExit: crossing('exit'),
    onTravel(room, { object, travel }) {
      if (object.id === platform && travel === PLATFORMS[platform].travel) count(room, 'arrival');
    },
    onTimer: (room, { name }) => count(room, `timer ${name}`),
    onTaskDone: (room) => count(room, 'task'),
  };
}

/** One player rides a platform with cargo, a mount and something in hand, and one walks. Both wear a badge. */
export async function travel(trial: Trial, world: World, journey: Journey, upset: Upset | null): Promise<Ending> {
  const { platform, durationMs, latencyMs, upsetMs } = journey;
  const ending: Ending = { events: {}, carried: {} };
  const { kinds, holsters } = world.definition;
  const waiting: (() => void)[] = [];
  const tasks = { errand: () => new Promise<null>((done) => waiting.push(() => done(null))) };
  trial.trace('journey', { ...journey, upset });
  await trial.inRoom(world, { rules: countingRules(journey), tasks, frameHz: FRAME_HZ }, async (sim) => {
    // Where the platform does not carry players, the rider waits beside it.
    const figures = [
      await joinAt(sim, plus(PLATFORMS[platform].at, kinds[platform]?.carries ? [0, 0.05, -0.2] : [0, -0.05, -2.2]), {
        latencyMs,
      }),
      await joinAt(sim, WALK.from, { latencyMs }),
    ];
    const [rider] = figures as [Figure];
    rider.hand = [0.3, -1.25, -0.2];
    const stand = (): void => {
      for (const figure of figures) figure.send();
    };
    await sim.run(600, stand);
    const parcel = sim.server.spawn('parcel', { position: plus(rider.head, rider.hand) }).id;
    for (const { id, head } of holsters ? figures : [])
      sim.server.spawn('badge', { position: head }).attach(id, 'back');
    await sim.run(300, stand);
    await sim.settle(rider.room.hands.right.grab(parcel), stand);

    const startMs = sim.nowMs;
    sim.server.objects.get(platform)?.setTravel(PLATFORMS[platform].travel, durationMs);
    for (const share of [0.2, 0.6, 1]) sim.server.setTimer(`${share}`, share * durationMs);
    sim.server.startTask('errand', null, { timeoutMs: 2 * durationMs });
    const frame = (nowMs: number): void => {
      const walker = figures[1] as Figure;
      const stride = Math.min(WALK.to[0] - walker.head[0], (2 * 4000) / durationMs / FRAME_HZ);
      if (walker.room.status === 'connected') walker.head = plus(walker.head, [stride, 0, 0]);
      if (nowMs > startMs + durationMs / 2) for (const finish of waiting.splice(0)) finish();
      stand();
    };
    await sim.run(upsetMs, frame);
    if (upset === 'eviction') await letSleep(sim, rider, frame);
    sim.server.setTimer('last', 800);
    if (upset === 'crash') await sim.crash();
    if (upset === 'eviction') await sim.evict();
    for (const [i, { room }] of upset === 'reload' ? figures.entries() : []) {
      sim.link(room).cut(1e9);
      sim.setFrames(room, false);
      figures[i] = new Figure(await sim.join({ latencyMs, resumeToken: room.resumeToken }));
    }
    await sim.run(Math.max(0, durationMs - upsetMs) + AFTER_MS / 2, frame);
    // A travel goes on from where it was last stored, so it may arrive late.
    const isOnItsWay = (): boolean => sim.server.objects.get(platform)?.travel !== PLATFORMS[platform].travel;
    for (let lateMs = 0; lateMs < durationMs && isOnItsWay(); lateMs += 500) await sim.run(500, frame);
    void (figures[0] as Figure).room.hands.right.release({ linear: [0, 0, 0] });
    const isWalking = (): boolean => (figures[1] as Figure).head[0] < WALK.to[0] - 0.01;
    for (let spells = 0; spells === 0 || (spells < 10 * trial.length && isWalking()); spells++)
      await sim.run(AFTER_MS / 2, frame);

    const { server } = sim;
    const deck = server.objects.get(platform) as NonNullable<ReturnType<typeof server.objects.get>>;
    for (const [event, count] of Object.entries(server.data))
      if (/^(entry|exit|arrival|timer|task)/.test(event)) ending.events[event] = Number(count);
    for (const { id, kind, attachedTo, position } of server.objects.values()) {
      const at = toLocal(deck, position);
      const isOn = Math.hypot(at[0], at[2]) < 1.7 && at[1] > 0 && at[1] < 1;
      if (kind === 'badge' || kind.endsWith('Mount')) ending.carried[`${kind} ${id}`] = { by: attachedTo };
      if (kind === `${platform}Cargo`) ending.carried[id] = { by: isOn ? platform : null, ...(isOn && { at }) };
      if (id === parcel && kinds[platform]?.carries) ending.carried[kind] = { by: isOn ? platform : null };
    }
    for (const { id, room } of figures) {
      const { standingOn = null, head } = server.players.get(id) ?? room.me;
      ending.carried[id] = { by: standingOn, ...(standingOn && { at: plus(toLocal(deck, head.position), UP, -1.6) }) };
    }
    trial.trace('ending', { travel: deck.travel, ...ending });
  });
  return ending;
}

/** An eviction waits for sleep. The rider lets go, since a grip keeps a room awake. */
async function letSleep(sim: Simulation, rider: Figure, frame: (nowMs: number) => void): Promise<void> {
  void rider.room.hands.right.release({ linear: [0, 0, 0] });
  for (let spells = 0; spells < 20 && !sim.asleep; spells++) await sim.run(500, frame);
}
