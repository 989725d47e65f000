/** What a host can reach outside the room. A mechanic adds the members that it uses, each of them optional. */
// biome-ignore lint/suspicious/noEmptyInterface: the mechanics fill it.
export interface Services {}
