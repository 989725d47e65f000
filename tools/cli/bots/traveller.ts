import type { WatchedRoom } from '../../../client-sdk/core/watched-room.ts';
import { addressBeside, sealOf } from '../../../client-sdk/transfer.ts';
import { JoinError } from '../../../client-sdk/transport.ts';
import type { World } from '../../../shared/api/definition.ts';
import { type Bot, type BotOptions, joinBot } from './bot.ts';

/** What the command counts of a client. */
export interface Link extends Pick<WatchedRoom, 'status' | 'stats' | 'leave'> {
  /** Why it has closed for good, if it has. */
  readonly ending: string | null;
  readonly drops: number;
}

/** Tries each world in turn, since only the server knows which one a room has. */
export async function inSomeWorld<Joined>(
  worlds: readonly World[],
  join: (world: World) => Promise<Joined>,
): Promise<Joined> {
  const [world, ...others] = worlds;
  try {
    return await join(world as World);
  } catch (error) {
    const isOther = error instanceof JoinError && ['WorldMismatch', 'ClientOutOfDate'].includes(error.reason);
    if (!isOther || others.length === 0) throw error;
    return inSomeWorld(others, join);
  }
}

export function linkOf(room: Pick<WatchedRoom, 'status' | 'stats' | 'leave' | 'on'>): Link {
  const link = {
    stats: room.stats,
    leave: room.leave,
    ending: null as string | null,
    drops: 0,
    get status(): Link['status'] {
      return room.status;
    },
  };
  room.on('dropped', () => link.drops++);
  room.on('closed', ({ reason, message }) => {
    link.ending = `${reason}: ${message}`;
  });
  return link;
}

/** A bot that goes wherever the rules transfer it. Its figures add up over all its rooms. */
export class Traveller implements Link {
  bot!: Bot;
  /** Its room's address. */
  url!: URL;
  transfers = 0;
  /** Between two rooms. */
  isMoving = false;
  readonly #worlds: readonly World[];
  readonly #options: BotOptions;
  readonly #links: Link[] = [];
  #hasLeft = false;
  #failure: string | null = null;

  constructor(worlds: readonly World[], options: BotOptions) {
    this.#worlds = worlds;
    this.#options = options;
  }

  get status(): Link['status'] {
    return this.isMoving ? 'reconnecting' : this.bot.room.status;
  }

  get stats(): Link['stats'] {
    const total = (name: 'bytesUp' | 'bytesDown'): number =>
      this.#links.reduce((sum, { stats }) => sum + stats[name], 0);
    return { ...this.bot.room.stats, bytesUp: total('bytesUp'), bytesDown: total('bytesDown') };
  }

  get drops(): number {
    return this.#links.reduce((sum, { drops }) => sum + drops, 0);
  }

  get ending(): string | null {
    return this.isMoving ? null : (this.#failure ?? this.#links.at(-1)?.ending ?? null);
  }

  async join(url: URL, pass?: string): Promise<void> {
    const options: BotOptions = {
      ...this.#options,
      ...(pass && { ticket: sealOf(pass), resumeToken: pass }),
      follow: ([name, next]) => this.join(new URL(addressBeside(url.href, name)), next),
    };
    this.bot = await inSomeWorld(this.#worlds, (world) => joinBot(world, url, options));
    const { room } = this.bot;
    this.url = url;
    this.isMoving = false;
    this.#links.push(linkOf(room));
    if (this.#hasLeft) return room.leave();
    room.on('transferred', ({ name, join }) => {
      this.transfers++;
      this.isMoving = true;
      join(room.world).catch((error: Error) => {
        this.isMoving = false;
        this.#failure = `Transferred to ${name}, whose world --world must name too. ${error.message}`;
      });
    });
  }

  leave(): void {
    this.#hasLeft = true;
    this.bot.room.leave();
  }
}
