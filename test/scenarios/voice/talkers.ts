import { defineRules, defineWorld } from 'handhold';
import { connectVoice } from 'handhold/voice';
import { enter, FLOOR, FLOOR_KIND } from '../support.ts';

export const hall = (voice = {}, limits = {}) =>
  defineWorld({
    kinds: { floor: FLOOR_KIND },
    objects: { floor: FLOOR },
    playerData: { team: 'red' },
    limits,
    voice,
  });

export const world = hall({ range: 10 });
export const teams = defineRules(world, {
  canHear: (_room, { listener, speaker }) => listener.data.team === speaker.data.team,
});

/** A player in the room's voice, standing at a place on the floor. */
export async function talker(sim, [x, z] = [0, 0], options = {}) {
  const actor = await enter(sim, options);
  actor.onServer.teleport([x, 0, z]);
  const voice = await connectVoice(actor.room);
  const peers = (key) => voice.connections.flatMap((each) => (each[key] ? [each.player] : [])).sort();
  await sim.run(400);
  return Object.assign(actor, { voice, hears: () => peers('receiving'), sendsTo: () => peers('sending') });
}
