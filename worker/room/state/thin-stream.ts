import type { BitWriter } from '../../../shared/wire/bits.ts';
import { MotionCoder } from '../../../shared/wire/motion.ts';
import type { Changes } from './changes.ts';
import type { LiveObject } from './live-object.ts';
import type { LivePlayer } from './live-player.ts';
import { writeMotion } from './motion-samples.ts';
import { PlayerStream } from './player-stream.ts';

/**
 * Poses and motion for one viewer whose link cannot take every tick. Each sample is coded against the one before, so
 * leaving ticks out takes coders of the viewer's own. The client reads them just as it does the shared ones.
 */
export class ThinStream {
  /** When the link last held a tick back. */
  skippedMs: number;
  /** Since the last one that it was free for. */
  skippedTicks = 0;
  readonly #changes: Changes;
  readonly #players = new Map<LivePlayer, PlayerStream>();
  readonly #moving = new Map<LiveObject, MotionCoder>();

  /** The viewer must have been sent everything that the shared coders have written. */
  constructor(changes: Changes, players: Iterable<LivePlayer>, nowMs: number) {
    this.#changes = changes;
    this.skippedMs = nowMs;
    for (const player of players) this.#players.set(player, player.stream.fork());
    for (const [object, coder] of changes.moving) this.#moving.set(object, new MotionCoder(object.kind, coder.save()));
  }

  /** Whether some player has moved since the last tick that was sent. */
  get isBehind(): boolean {
    for (const stream of this.#players.values()) if (stream.pending) return true;
    return false;
  }

  /** Call for every frame, sent or not. Forgets the coders that its records make the client forget. */
  follow(speakers: readonly LivePlayer[], self: LivePlayer | null): void {
    const changes = this.#changes;
    for (const [object, fields] of changes.objects) if (fields.has('rest')) this.#moving.delete(object);
    for (const [player, fields] of changes.players) if (fields.has('joined')) this.#players.delete(player);
    if (changes.removals.length > 0) {
      for (const object of this.#moving.keys()) if (!changes.moving.has(object)) this.#moving.delete(object);
      for (const player of this.#players.keys()) if (player.gone) this.#players.delete(player);
    }
    for (const player of speakers) if (player !== self) this.#streamOf(player).follow(player.stream);
  }

  /** Writes the latest of everything that has moved. Returns whether there was anything. */
  writeTick(writer: BitWriter, players: readonly LivePlayer[], self: LivePlayer | null): boolean {
    let fresh = false;
    for (const player of players) {
      if (player === self) continue;
      const stream = this.#streamOf(player);
      if (stream.encode(player)) fresh = true;
      writer.append(stream.bits);
    }
    const starting = [...this.#changes.moving.keys()].filter((object) => !this.#moving.has(object));
    writeMotion(writer, this.#moving, starting);
    return fresh || this.#moving.size > 0;
  }

  #streamOf(player: LivePlayer): PlayerStream {
    const stream = this.#players.get(player) ?? new PlayerStream();
    this.#players.set(player, stream);
    return stream;
  }
}
