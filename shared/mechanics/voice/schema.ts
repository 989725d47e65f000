import type { Player } from '../../api/views.ts';
import type { MechanicSchema } from '../../mechanic.ts';
import {
  data,
  flag,
  index,
  list,
  nullable,
  oneOf,
  struct,
  text,
  type ValueOf,
  type Values,
} from '../../wire/codecs.ts';

export const MAX_SIGNAL_BYTES = 15_000;
export const MAX_MID_LENGTH = 32;
export const MAX_BLOCKED = 256;
/** The direct connections of a player who is heard everywhere. Nobody has more. */
export const MAX_LINKS = 64;

const state = oneOf<Player['voice']>(['off', 'listening', 'muted', 'on']);

/**
 * What one player has of another's voice. Through the SFU, their own voice has them as `peer`, and links that share an
 * id share a peer connection. `mid` then says which of its tracks is this one, and is otherwise empty.
 */
const link = struct({ id: index, peer: index, send: flag, receive: flag, mid: text(MAX_MID_LENGTH) });
export type LinkState = ValueOf<typeof link>;

/** `failed` asks the room for a new connection, or for one voice by its `mid`; or tells a page that the SFU failed. */
const signal = struct({
  link: index,
  kind: oneOf(['description', 'candidate', 'connected', 'failed']),
  text: text(MAX_SIGNAL_BYTES),
});
export type Signal = ValueOf<typeof signal>;

const notices = { voice: struct({ state, blocked: list(index, MAX_BLOCKED) }), signal, askIce: struct({}) };
const records = {
  links: struct({ sfu: flag, turn: flag, links: list(link, MAX_LINKS) }),
  signal,
  ice: struct({ config: data }),
};

declare module '../../mechanic.ts' {
  interface Notices extends Values<typeof notices> {}
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface PlayerState {
    voice: Player['voice'];
    /** The numbers of the players whom this one has blocked. */
    blocked: readonly number[];
    /** What a spectator shows the Worker in order to hear this player through the SFU. */
    stagePass: string | null;
  }
}

export const voiceSchema: MechanicSchema = {
  notices,
  records,
  playerFields: {
    voice: { initial: () => 'off', codec: state, lifetime: 'hibernation' },
    blocked: { initial: () => [], lifetime: 'hibernation' },
    stagePass: {
      initial: () => null,
      codec: nullable(text(2048)),
      audience: (_player, viewer) => viewer === null,
      lifetime: 'hibernation',
    },
  },
  playerView: { voice: (player) => player.voice },
};
