import type { Room } from '../../../client-sdk/index.ts';
import type { Answer, ServerRoom, WorldDefinition } from '../../../shared/index.ts';
import { coinsIn, gameRules, idsInside, LEFT_TAGS, type Yard, zonesIn } from './game.ts';
import type { Fail, Trial } from './trial.ts';

/** A dead connection is given up after 15 s, and that settles what was asked over it. */
const MAX_PENDING_MS = 30_000;

/** On the server: every hand, use and claim names the same one player, who is in the room. */
export function checkLedger(room: ServerRoom<Yard>, fail: Fail): void {
  for (const player of room.players.values()) {
    const inLeft = player.held('left');
    if (inLeft && player.data.presses % 2 === 1 && !LEFT_TAGS.includes(inLeft.kind))
      fail('nothing lost', `${player.id} has ${inLeft.id} in a hand whose tags forbid it`);
    for (const source of ['left', 'right'] as const) {
      const held = player.held(source);
      if (held && !(held.heldBy === player.id ? held.heldWith.includes(source) : held.holders.includes(player.id)))
        fail('one owner', `${player.id} has ${held.id} in hand, but its holder is ${held.heldBy}`);
    }
  }
  for (const { id, holders, heldBy, usedBy, claimedBy, linkedTo } of room.objects.values()) {
    if (
      holders[0] !== (heldBy ?? undefined) ||
      new Set(holders.filter((each) => room.players.has(each))).size < holders.length
    )
      fail('one owner', `${id} is held by ${heldBy}, and its holders are ${holders}`);
    const linked = linkedTo && room.objects.get(linkedTo)?.claimedBy;
    const others = (heldBy ?? claimedBy) !== claimedBy || (usedBy ?? claimedBy) !== claimedBy;
    if (others || (linkedTo && linked !== claimedBy) || (claimedBy && !room.players.has(claimedBy)))
      fail('one owner', `${id} is claimed by ${claimedBy}, held by ${heldBy}, used by ${usedBy}, linked to ${linked}`);
  }
}

/** On a client: nobody is said to take an object before its holder is said to have let go. */
export function watchOwners(room: Room<Yard>, fail: Fail): void {
  const grips = new Map<string, { object: string; player: string }>();
  room.on('dropped', () => grips.clear());
  room.on('released', ({ player, source }) => grips.delete(player + source));
  room.on('grabbed', ({ object, player, source }) => {
    const { kinds }: WorldDefinition = room.world.definition;
    const others = new Set([...grips.values()].flatMap((grip) => (grip.object === object ? grip.player : [])));
    others.delete(player);
    if (others.size >= (kinds[room.objects.get(object)?.kind ?? '']?.grab?.players ?? 1))
      fail('one owner', `${room.me.id} heard ${player} take ${object} while ${[...others]} held it`);
    grips.set(player + source, { object, player });
  });
}

/** Every request gets an answer in time, and takes effect as often as its answer says. */
export class Requests {
  /** Answers by request and outcome. */
  readonly counts: Record<string, number>;
  readonly #pending = new Set<{ label: string; sinceMs: number }>();
  /** By player: presses that were confirmed, and those whose answer was lost with the connection. */
  readonly #presses = new Map<string, { sure: number; unsure: number }>();

  constructor(counts: Record<string, number>) {
    this.counts = counts;
  }

  track(player: string, request: string, answer: Promise<Answer<unknown>>, nowMs: number): void {
    const entry = { label: `${player}'s ${request}`, sinceMs: nowMs };
    this.#pending.add(entry);
    void answer.then((settled) => {
      this.#pending.delete(entry);
      const key = `${request} ${settled.ok ? 'ok' : settled.reason}`;
      this.counts[key] = (this.counts[key] ?? 0) + 1;
      if (key === 'interact ok') this.#pressesOf(player).sure++;
      if (key === 'interact Disconnected') this.#pressesOf(player).unsure++;
    });
  }

  /** For a client that sends bytes of its own, which may happen to be requests. */
  excuse(player: string): void {
    Object.assign(this.#pressesOf(player), { sure: -Infinity, unsure: Number.NaN });
  }

  check(nowMs: number, fail: Fail): void {
    for (const { label, sinceMs } of this.#pending)
      if (nowMs - sinceMs > MAX_PENDING_MS) fail('settles once', `${label} at ${Math.round(sinceMs)} ms has no answer`);
  }

  checkAtEnd(server: ServerRoom<Yard>, fail: Fail): void {
    this.check(Infinity, fail);
    for (const { id, data } of server.players.values()) {
      const { sure, unsure } = this.#pressesOf(id);
      if (data.presses < sure || data.presses > sure + unsure)
        fail('settles once', `${id} had ${sure} presses confirmed and ${unsure} unanswered; ${data.presses} counted`);
    }
  }

  #pressesOf(player: string): { sure: number; unsure: number } {
    const presses = this.#presses.get(player) ?? { sure: 0, unsure: 0 };
    this.#presses.set(player, presses);
    return presses;
  }
}

/** The game's counts, which only ever rise. */
function countsIn(room: Room<Yard> | ServerRoom<Yard>): Record<string, number> {
  const { minted, melted, rung } = room.data;
  const flips = (id: 'lever' | 'lamp'): number => room.objects.get(id)?.data.flips ?? -1;
  const presses = [...room.players.values()].map(({ id, data }) => [id, data.presses]);
  return { minted, melted, rung, lever: flips('lever'), lamp: flips('lamp'), ...Object.fromEntries(presses) };
}

/** What any client has seen confirmed, to hold storage against. */
export class Witness {
  readonly #highest: Record<string, number> = {};
  readonly #destroyed = new Set<string>();

  watch(room: Room<Yard>): void {
    room.on('destroyed', ({ object }) => this.#destroyed.add(object.id));
    room.on('dataChanged', () => {
      for (const [name, count] of Object.entries(countsIn(room)))
        this.#highest[name] = Math.max(this.#highest[name] ?? 0, count);
    });
  }

  /** Opens a second room from the rows, which is what a crash at this moment would leave. */
  check(storage: ReadonlyMap<string, string>, world: Yard, trial: Trial): Promise<void> {
    return trial.inRoom(world, { storage, rules: gameRules(() => {}, false, world) }, ({ server }) => {
      this.checkRoom(server, world, trial.fail);
      // What a failed transfer has given back waits in the hand for its player.
      const waits = (player: string, uid: string): boolean =>
        JSON.parse(storage.get(`player:${player.slice(1)}`) ?? '{}').awaited?.some((each) => each.uid === uid);
      for (const { id, uid, heldBy, usedBy } of server.claimed)
        if ((heldBy && !waits(heldBy, uid)) || usedBy) trial.fail('one owner', `${id} is still taken after a restart`);
    });
  }

  checkRoom(room: ServerRoom<Yard>, world: Yard, fail: Fail): void {
    for (const [name, count] of Object.entries(countsIn(room))) {
      const seen = this.#highest[name] ?? 0;
      if (count < seen) fail('nothing lost', `a client saw ${name} at ${seen}, and the room has ${count}`);
    }
    for (const { id } of room.objects.get('shelf')?.attached ?? [])
      if (id !== 'red') fail('no harm', `${id} is on the shelf that refuses it`);
    const { minted, melted, rung } = room.data;
    const coins = coinsIn(room);
    if (coins.length !== minted - melted || rung > minted)
      fail('nothing lost', `${coins.length} coins, with ${minted} minted, ${melted} melted and ${rung} timers rung`);
    for (const { id } of coins) if (this.#destroyed.has(id)) fail('nothing lost', `${id} is back from destruction`);
    for (const zone of zonesIn(room, world)) {
      const [inside, count] = [idsInside(room, zone), room.objects.get(zone)?.data.count ?? 0];
      if (inside.length !== count) fail('settles once', `${zone} has counted ${count} in, and holds ${inside}`);
    }
    for (const id of ['lever', 'lamp'] as const) {
      const { state, data } = room.objects.get(id) ?? {};
      if (world.definition.kinds[id].use && state !== (Number(data?.flips) % 2 === 0 ? 'up' : 'down'))
        fail('nothing lost', `${id} is ${state} after ${data?.flips} flips`);
    }
  }
}
