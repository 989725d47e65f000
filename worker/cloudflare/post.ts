import { errorText } from '../room/host/driver.ts';
import { type Delivery, nextInstance, type Post } from '../room/host/post.ts';
import { type Placement, type RoomBindings, type RoomStub, roomStub } from './bindings.ts';
import { askDirectory } from './directory.ts';
import { isServed, placementFrom } from './location.ts';
import { log } from './log.ts';
import { ROOM_NAME_RULE, roomName } from './names.ts';
import { RouteError } from './route-error.ts';

/** A Durable Object has six calls at a time, and voice, tasks and the directory need some. */
const MAX_CALLS = 4;
/** So that a room which does not answer holds up no other. */
const MAX_CALLS_TO_ONE = 2;
const TIMEOUT_MS = 10_000;
/** No room has this name. */
const DIRECTORY = '';

/** Carries a room's messages to other rooms by RPC, which nothing outside the Worker can call. */
export class RoomPost implements Post {
  readonly #id: DurableObjectId;
  readonly #env: RoomBindings;
  readonly #newChain: () => Promise<void>;
  /** Whom each call in flight is to. */
  readonly #calls: string[] = [];
  readonly #waiting = new Set<{ readonly to: string; start(): void }>();
  /** By room and message, so that a repeat does not queue behind itself. */
  readonly #deliveries = new Map<string, Promise<Delivery>>();

  constructor(id: DurableObjectId, env: RoomBindings, newChain: () => Promise<void>) {
    this.#id = id;
    this.#env = env;
    this.#newChain = newChain;
  }

  async deliver(to: string, message: string): Promise<Delivery> {
    const stub = this.#find(to);
    if (typeof stub === 'string') return { noSuchRoom: stub };
    const key = `${to}\n${message}`;
    const send = async (): Promise<Delivery> => {
      const outcome = await stub.handholdCall('answer', [message]);
      if ('problem' in outcome) throw new Error(outcome.problem);
      return { reply: outcome.value };
    };
    const delivery = this.#deliveries.get(key) ?? this.#call(to, send).finally(() => this.#deliveries.delete(key));
    this.#deliveries.set(key, delivery);
    return delivery;
  }

  async findInstance(name: string, seats: number, full: readonly string[]): Promise<string | null> {
    // A delivery says what is wrong with the name.
    if (!this.#env.DIRECTORY || typeof this.#find(name) === 'string') return nextInstance(name, full);
    const where = { jurisdiction: this.#id.jurisdiction as Placement['jurisdiction'] };
    try {
      return await this.#call(DIRECTORY, () => askDirectory(this.#env, where, 'instance', { name, seats, full }));
    } catch (error) {
      log(this.#id.name ?? null, { level: 'warn', event: 'directoryUnreachable', error: errorText(error) });
      return nextInstance(name, full);
    }
  }

  /** The room with that name in this room's own jurisdiction, or why there is none. */
  #find(to: string): RoomStub | string {
    const name = roomName(to);
    if (name === null) return ROOM_NAME_RULE;
    if (!isServed(this.#id)) return "No roomApp has this room's jurisdiction, and a transfer never leaves one.";
    try {
      return roomStub(this.#env, name, placementFrom(this.#id, name));
    } catch (error) {
      if (error instanceof RouteError) return error.message;
      throw error;
    }
  }

  async #call<Result>(to: string, make: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => {
      this.#waiting.add({ to, start });
      this.#startWaiting();
    });
    let timer: ReturnType<typeof setTimeout> | null = null;
    try {
      // Last, because any call that came in meanwhile would be this one's parent.
      await this.#newChain();
      const late = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new Error(`no answer in ${TIMEOUT_MS / 1000} s`)), TIMEOUT_MS);
      });
      return await Promise.race([make(), late]);
    } finally {
      clearTimeout(timer);
      this.#calls.splice(this.#calls.indexOf(to), 1);
      this.#startWaiting();
    }
  }

  #startWaiting(): void {
    for (const call of this.#waiting) {
      if (this.#calls.length >= MAX_CALLS) return;
      if (this.#calls.filter((to) => to === call.to).length >= MAX_CALLS_TO_ONE) continue;
      this.#waiting.delete(call);
      this.#calls.push(call.to);
      call.start();
    }
  }
}
