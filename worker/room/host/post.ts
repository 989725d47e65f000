// How rooms reach one another. A host only carries text: the rooms decide what to send, when to repeat it and what it means.

/** The far room's reply, or why no message could ever reach that name, such as a missing binding. */
export type Delivery = { readonly reply: string } | { readonly noSuchRoom: string };

/** A host's way to other rooms. Each call is made after the saves that led to it. One that rejects or hangs is made again. */
export interface Post {
  /**
   * Has the host of the room with this name, in the same jurisdiction, call `RoomDriver.answer`. This may be called
   * while another room's message is being answered, so a host with a limit on call depth must first start a new chain.
   * The text holds private data and passes: never log it.
   */
  deliver(to: string, message: string): Promise<Delivery>;
  /**
   * For `overflow`: an instance of `name` that is not in `full` and seems to have this many free seats, or null if
   * there is none. The far room has the last word. Without this, the instances are tried in order.
   */
  findInstance?(name: string, seats: number, full: readonly string[]): Promise<string | null>;
}

/** One call of `Post` that a room asks for, on behalf of the transfer with this id. */
export type Errand = { readonly id: string; readonly to: string } & (
  | { readonly type: 'prepare' | 'commit' | 'abort' | 'ask' | 'release'; readonly message: string }
  | { readonly type: 'find'; readonly seats: number; readonly full: readonly string[] }
);

export type ErrandOutcome = Delivery | { readonly instance: string | null } | { readonly problem: string };

const MAX_INSTANCE = 999;

/** Never rejects. */
export async function runErrand(post: Post, errand: Errand): Promise<ErrandOutcome> {
  // The far room may be in this process, and must not run in the middle of this one's work.
  await undefined;
  try {
    if (errand.type !== 'find') return await post.deliver(errand.to, errand.message);
    const { to, seats, full } = errand;
    return { instance: post.findInstance ? await post.findInstance(to, seats, full) : nextInstance(to, full) };
  } catch (error) {
    return { problem: error instanceof Error ? error.message : String(error) };
  }
}

/** The first instance of a room that is not among these. */
export function nextInstance(name: string, full: readonly string[]): string | null {
  const first = name.replace(/(?<=.)~(?:[2-9]|[1-9]\d{1,2})$/su, '');
  for (let instance = 1; instance <= MAX_INSTANCE; instance++) {
    const each = instance === 1 ? first : `${first}~${instance}`;
    if (!full.includes(each)) return each;
  }
  return null;
}
