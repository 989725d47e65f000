import { box, defineRules, defineWorld } from 'handhold';

export const world = defineWorld({
  kinds: { floor: { shape: box(60, 0.2, 60) } },
  objects: { floor: { kind: 'floor', position: [0, -0.1, 0] } },
  playerData: { team: 'red' },
  limits: { maxMoveSpeed: Infinity },
  voice: { range: 10 },
  messages: { toServer: { team: { team: 'string' }, mute: { muted: 'boolean' }, stage: { on: 'boolean' } } },
});

export const rules = defineRules(world, {
  canHear: (_room, { listener, speaker }) => listener.data.team === speaker.data.team,
  messages: {
    team: (_room, { player, payload }) => player.setData(payload),
    mute: (_room, { player, payload }) => player.setMuted(payload.muted),
    stage: (_room, { player, payload }) => player.setHeardEverywhere(payload.on),
  },
});
