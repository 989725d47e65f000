import type { WatchedRoom } from '../../../client-sdk/index.ts';
import { fileSource } from '../../../client-sdk/replay/file-source.ts';
import { openReplay } from '../../../client-sdk/replay/replay.ts';
import { unpackFrames, unpackSegments } from '../../../shared/recording/segments.ts';
import type { Simulation } from '../../../tools/simulator/index.ts';
import { differences, OBJECT_FIELDS, PLAYER_FIELDS } from './agreement.ts';
import { Dice } from './dice.ts';
import type { Yard } from './game.ts';
import type { Trial } from './trial.ts';
import type { Wiretap } from './wiretap.ts';

/** Two clients choose their own delays, so a drawn pose is compared with this many samples either side. */
const NEIGHBOURS = 5;
const NEAR = 0.01;

interface Sight {
  readonly facts: Map<string, string>;
  readonly points: Map<string, readonly number[]>;
}

/** The room's clock jumps and stalls, so a sample is timed from the last frame that the spectator had. */
interface Sample extends Sight {
  readonly frame: string;
  readonly afterMs: number;
}

const keyOf = (frame: Uint8Array): string => Buffer.from(frame).toString('latin1');
const gap = (a: readonly number[], b: readonly number[]): number => Math.hypot(...a.map((value, i) => value - b[i]));

function sightOf(room: Pick<WatchedRoom<Yard>, 'data' | 'objects' | 'players' | 'strokes'>): Sight {
  const facts = new Map([['data', JSON.stringify(room.data)]]);
  const points = new Map<string, readonly number[]>();
  for (const object of room.objects.values()) {
    facts.set(object.id, JSON.stringify([...OBJECT_FIELDS, 'private', 'health'].map((field) => object[field])));
    points.set(object.id, [...object.position]);
  }
  for (const stroke of room.strokes.values()) facts.set(`stroke ${stroke.id}`, JSON.stringify(stroke));
  for (const player of room.players.values()) {
    facts.set(player.id, JSON.stringify([...PLAYER_FIELDS, 'private'].map((field) => player[field])));
    for (const part of ['head', 'left', 'right'] as const)
      if (player[part]) points.set(`${player.id}.${part}`, [...player[part].position]);
  }
  return { facts, points };
}

/** Records two seeds in seven, with a spectator beside the room, and then holds the replay to what that one saw. */
export class Cinema {
  readonly #trial: Trial;
  readonly #wiretap: Wiretap;
  readonly #dice: Dice;
  readonly #samples: Sample[] = [];
  #id: string | null = null;
  #witness: WatchedRoom<Yard> | null = null;
  #heard = { frame: '', atMs: 0, bytesBefore: 0 };

  constructor(trial: Trial, wiretap: Wiretap) {
    this.#trial = trial;
    this.#wiretap = wiretap;
    this.#dice = new Dice(trial.seed + 3e9);
  }

  /** Call between spells of play. */
  async injure(sim: Simulation<Yard>, world: Yard): Promise<void> {
    if (![0, 3].includes(this.#trial.seed % 7)) return;
    this.#id ??= sim.server.startRecording();
    Object.assign(sim.bucket, { down: this.#dice.chance(0.15), latencyMs: this.#dice.pick([0, 50, 50, 3000]) });
    if (this.#witness && this.#witness.status !== 'closed') return;
    const tap = (direction: string, bytes: Uint8Array): undefined => {
      if (direction === 'down')
        this.#heard = { frame: keyOf(bytes), atMs: sim.nowMs, bytesBefore: this.#witness?.stats.bytesDown ?? 0 };
    };
    this.#witness = await sim.watch({ world, direct: true, tap });
  }

  frame(nowMs: number): void {
    if (this.#witness?.status !== 'connected') return;
    this.#witness.update();
    // A tap sees a frame as it is sent.
    if (this.#witness.stats.bytesDown === this.#heard.bytesBefore) return;
    this.#samples.push({ ...sightOf(this.#witness), frame: this.#heard.frame, afterMs: nowMs - this.#heard.atMs });
  }

  heal(sim: Simulation<Yard>): void {
    Object.assign(sim.bucket, { down: false, latencyMs: 50 });
    this.#witness?.leave();
  }

  /** For a room at rest. */
  async checkEnd(sim: Simulation<Yard>): Promise<void> {
    const { fail } = this.#trial;
    const ranOut = sim.logs.some(({ reason }) => reason === 'TooLong');
    if (sim.server.recording !== this.#id && !ranOut)
      fail('nothing lost', 'a rule that threw has changed the recording');
    if (this.#id === null) return;
    sim.server.stopRecording();
    const replay = await sim.replay(this.#id);
    await replay.seek(Infinity);
    const found = ranOut ? [] : differences(replay as never, sim.server);
    if (found.length > 0) fail('clients agree', `at the end of a replay, ${found.join('; ')}`);
    if (replay.error || replay.live) fail('nothing lost', `the recording has no end: ${replay.error}`);
    replay.leave();
    const file = await replay.file();
    this.#wiretap.spectatorTap('down', file, 'a recording');
    await this.#compare(file);
  }

  /** Mostly plays from one sample to the next, and now and then seeks. */
  async #compare(file: Uint8Array): Promise<void> {
    const spans = spansOf(file);
    let nowMs = 0;
    const replay = await openReplay<Yard>(fileSource(file), () => nowMs);
    for (const [index, sample] of this.#samples.entries()) {
      const [fromMs = 0, untilMs = 0] = spans.get(sample.frame) ?? [];
      // Its frame was lost to a crash, or was the spectator's own snapshot.
      this.#trial.count(untilMs > fromMs ? 'replay compared' : 'replay not comparable');
      if (untilMs <= fromMs) continue;
      const timeMs = Math.min(fromMs + sample.afterMs + 0.01, untilMs - 0.5);
      nowMs += Math.max(0, timeMs - replay.timeMs);
      replay.update();
      if (Math.abs(replay.timeMs - timeMs) > 1e-3 || this.#dice.chance(0.05)) await replay.seek(timeMs);
      const problem = replay.error?.message ?? this.#difference(sightOf(replay), index);
      if (problem) return this.#trial.fail('clients agree', `${Math.round(timeMs)} ms into a replay, ${problem}`);
    }
  }

  #difference({ facts, points }: Sight, index: number): string | null {
    const seen = this.#samples[index];
    for (const id of new Set([...facts.keys(), ...seen.facts.keys()]))
      if (facts.get(id) !== seen.facts.get(id)) return `${id} is ${facts.get(id)}, not ${seen.facts.get(id)}`;
    const around = this.#samples.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS + 1);
    for (const [id, point] of points) {
      const path = around.map((sample) => sample.points.get(id)).filter((each) => each !== undefined);
      const stride = Math.max(...path.map((each, i) => gap(each, path[i - 1] ?? each)));
      const off = Math.min(...path.map((each) => gap(each, point)));
      if (!(off <= NEAR + stride)) return `${id} is drawn ${off} from where a spectator saw it`;
    }
    return null;
  }
}

/** By frame: its time in the recording, and the time of the next or of the gap that follows. */
function spansOf(file: Uint8Array): Map<string, number[]> {
  const spans = new Map<string, number[]>();
  let [last, number] = [[] as number[], -1];
  for (const segment of unpackSegments(file)) {
    if (segment.number !== number + 1) last = [];
    number = segment.number;
    if (['world', 'end', 'gap'].includes(segment.kind)) continue;
    for (const [index, { timeMs, bytes }] of [...unpackFrames(segment)].entries()) {
      if (segment.kind === 'key' && index === 1) continue;
      last[1] = timeMs;
      last = [timeMs, segment.toMs];
      spans.set(keyOf(bytes), last);
    }
  }
  return spans;
}
