import type { Room, WatchedRoom } from '../../../client-sdk/index.ts';
import type { PlayerId, Rules, ServerObject, ServerRoom, WorldDefinition } from '../../../shared/index.ts';
import type { Simulation } from '../../../tools/simulator/index.ts';
import { textsIn } from '../../scenarios/private/wiretap.ts';
import { Dice } from './dice.ts';
import type { Yard } from './game.ts';
import type { Fail, Trial } from './trial.ts';

/** Every private value is `~~owner~serial~`, where the owner is an object's id or a player's. */
const MARK = /~~([\w#@]+)~\d+~/g;
const TWO_TILDES = 0x7e7e;
const EVERYONE = 'everyone';

/** Keeps changing private data and who is shown it, and reads every byte that any client is sent. */
export class Wiretap {
  readonly #dice: Dice;
  readonly #kinds: WorldDefinition['kinds'];
  readonly #fail: Fail;
  readonly #counts: Record<string, number>;
  /** By object, and then by viewer: until when it is shown, and until when it is held. */
  readonly #shown = new Map<string, Map<string, number>>();
  readonly #held = new Map<string, Map<string, number>>();
  /** Every value that has been shown to everyone. */
  readonly #published = new Set<string>();
  #now = (): number => 0;
  #serial = 0;

  constructor({ seed, fail, counts, world }: Trial) {
    this.#kinds = world.definition.kinds;
    this.#dice = new Dice(seed);
    this.#fail = fail;
    this.#counts = counts;
  }

  readonly rules: Rules<Yard> = {
    onJoin: (_room, { player }) => player.private && player.setPrivate({ mark: this.#mark(player.id) }),
    onGripStart: (_room, { object }) => this.#entitleHolders(object),
    onGripEnd: (_room, { object }) => this.#entitleHolders(object),
    onGrab: (room, { object, player }) => {
      if (this.#kinds[object.kind]?.showToHolder) this.#entitle(this.#held, object.id, [player.id]);
      if (player.private) player.setPrivate({ mark: this.#mark(player.id) });
      this.#shuffle(room);
    },
    onRelease: (room, { object }) => {
      this.#entitleHolders(object);
      this.#shuffle(room);
    },
    // What comes back from another room is no longer shown to players who stayed behind.
    onReceive: (_room, { object }) => {
      if (this.#shown.get(object.id)?.get(EVERYONE) !== Infinity) this.#entitle(this.#shown, object.id, []);
    },
    onInteract: (room) => this.#shuffle(room),
    onDrop: (room) => this.#shuffle(room),
  };

  /** Taps every client that joins from now on, from its first frame. */
  attach(sim: Simulation<Yard>): void {
    const { join } = sim;
    this.#now = () => sim.nowMs;
    sim.join = (async (options: Parameters<typeof join>[0]) => {
      // Who a client is becomes known only once it is in.
      const early: ((viewer: string) => void)[] = [];
      let judge = (verdict: (viewer: string) => void): unknown => early.push(verdict);
      const tap = (direction: string, bytes: Uint8Array): undefined => {
        if (direction === 'down') for (const verdict of this.#verdicts(bytes)) judge(verdict);
      };
      const room = await join({ ...options, tap });
      const viewer = room.me?.id ?? 'a viewer who is no player';
      judge = (verdict) => verdict(viewer);
      early.forEach(judge);
      return room;
    }) as typeof join;
  }

  /** A relay passes frames on late, so a spectator is judged by whether a value was ever public. */
  readonly spectatorTap = (direction: string, bytes: Uint8Array, who = 'a spectator'): undefined => {
    if (direction !== 'down' || !mayHaveMark(bytes)) return;
    for (const [mark] of textsIn(bytes).matchAll(MARK)) {
      this.#counts['value shown to a spectator'] = (this.#counts['value shown to a spectator'] ?? 0) + 1;
      if (!this.#published.has(mark)) this.#fail('nothing leaked', `${who} was sent ${mark}`);
    }
  };

  /** In a resting room, a client has exactly what it is shown. */
  checkClient(client: Room<Yard> | WatchedRoom<Yard>, server: ServerRoom<Yard>): void {
    const viewer = client.me?.id ?? 'a spectator';
    const compare = (id: string, shown: unknown, real: unknown): void => {
      if (JSON.stringify(shown) !== JSON.stringify(real))
        this.#fail('clients agree', `for ${viewer}, ${id}.private is ${JSON.stringify(shown)}`);
    };
    for (const { id, kind, holders, private: real } of server.objects.values()) {
      const maySee =
        (holders.includes(viewer) && this.#kinds[kind]?.showToHolder) ||
        [viewer, EVERYONE].some((who) => this.#shown.get(id)?.get(who) === Infinity);
      compare(id, client.objects.get(id)?.private, maySee ? real : null);
    }
    for (const { id, private: real } of server.players.values())
      compare(id, client.players.get(id)?.private, id === viewer ? real : null);
  }

  #verdicts(bytes: Uint8Array): ((viewer: string) => void)[] {
    if (!mayHaveMark(bytes)) return [];
    return [...textsIn(bytes).matchAll(MARK)].map(([mark, owner = '']) => {
      const entitled = [...(this.#shown.get(owner) ?? []), ...(this.#held.get(owner) ?? [])];
      const allowed = [owner, ...entitled.filter(([, untilMs]) => untilMs >= this.#now()).map(([who]) => who)];
      return (viewer) => {
        this.#counts['private value'] = (this.#counts['private value'] ?? 0) + 1;
        if (!allowed.includes(viewer) && !allowed.includes(EVERYONE))
          this.#fail('nothing leaked', `${viewer} was sent ${mark}, which is for ${allowed}`);
      };
    });
  }

  #shuffle(room: ServerRoom<Yard>): void {
    const dice = this.#dice;
    const objects = [...room.objects.values()].filter((object) => object.private);
    if (objects.length === 0) return;
    const object = dice.pick(objects) as ServerObject<Yard, 'ball' | 'coin'>;
    if (dice.chance(0.7)) object.setPrivate({ mark: this.#mark(object.id) });
    if (!dice.chance(0.3)) this.#changeAudience(room, object);
    if (this.#shown.get(object.id)?.get(EVERYONE) === Infinity) this.#published.add(object.private.mark);
  }

  #changeAudience(room: ServerRoom<Yard>, object: ServerObject<Yard, 'ball' | 'coin'>): void {
    const dice = this.#dice;
    const some: PlayerId[] = [...room.players.keys()].filter(() => dice.chance(0.3));
    const audience = dice.pick([some, some, some, 'nobody', EVERYONE] as const);
    object.showTo(audience);
    this.#entitle(this.#shown, object.id, typeof audience === 'string' ? [audience] : audience);
  }

  #entitle(record: Map<string, Map<string, number>>, id: string, viewers: readonly string[]): void {
    const untilMs = record.get(id) ?? new Map<string, number>();
    for (const [viewer, ms] of untilMs) untilMs.set(viewer, Math.min(ms, this.#now()));
    for (const viewer of viewers) untilMs.set(viewer, Infinity);
    record.set(id, untilMs);
  }

  #entitleHolders({ id, kind, holders }: { id: string; kind: string; holders: readonly string[] }): void {
    this.#entitle(this.#held, id, this.#kinds[kind]?.showToHolder ? [...holders] : []);
  }

  #mark(owner: string): string {
    return `~~${owner}~${this.#serial++}~`;
  }
}

/** Much quicker than reading a message as text eight times over. */
function mayHaveMark(bytes: Uint8Array): boolean {
  let window = 0;
  for (const byte of bytes) {
    window = (window >>> 8) | (byte << 16);
    for (let by = 1; by <= 8; by++) if (((window >>> by) & 0xffff) === TWO_TILDES) return true;
  }
  return false;
}
