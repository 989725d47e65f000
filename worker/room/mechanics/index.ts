import { closeFinal } from '../connections/closing.ts';
import type { Room } from '../core.ts';
import { seatNpc } from '../players/creating.ts';
import { Recorder } from '../recording/recorder.ts';
import type { ServerMechanic } from '../state/mechanic.ts';
import { Transfers } from '../transfers/index.ts';
import { Climbing } from './climbing/index.ts';
import { Grips } from './grab/grips.ts';
import { Handles } from './handles/handles.ts';
import { Motors } from './handles/motors.ts';
import { createHitboxes } from './hitboxes/index.ts';
import { Impacts } from './impacts/impacts.ts';
import { Joints } from './joints/index.ts';
import { Locks } from './lock/locks.ts';
import { Navigation } from './navigation/index.ts';
import { createNpcs } from './npcs/index.ts';
import { createPassthrough } from './passthrough/index.ts';
import { createPens } from './pens/index.ts';
import { createPrivate } from './private/index.ts';
import { createQuestions } from './questions/index.ts';
import { Sitting } from './sitting/index.ts';
import { Steering } from './steering/index.ts';
import { Strikes } from './strikes/index.ts';
import { createTeleport } from './teleport/index.ts';
import { Uses } from './use/uses.ts';
import { Voice } from './voice/index.ts';
import { nextCrossingMs } from './zones/foresight.ts';
import { Zones } from './zones/index.ts';

/** Hooks are called in this order. Each mechanic's type says which parts of the room it takes. */
export function createMechanics(room: Room) {
  const handles = new Handles(room);
  const locks = new Locks(room);
  const joints = new Joints(room);
  const sitting = new Sitting(room);
  const transfers = new Transfers(
    room,
    (to, own) => joints.tie(to, own),
    (player, { id }) => sitting.playerApi?.sit?.(player, id),
  );
  return {
    // First, because it says how the others are to take the poses of a player who has just arrived.
    transfers,
    grips: new Grips(room, handles, transfers),
    handles,
    motors: new Motors(room, (motor, reach, cycleMs) => nextCrossingMs(room, motor, reach, cycleMs)),
    impacts: new Impacts(room),
    joints,
    steering: new Steering(room),
    teleport: createTeleport(room),
    climbing: new Climbing(room),
    sitting,
    uses: new Uses(room),
    locks,
    zones: new Zones(room),
    strikes: new Strikes(room),
    hitboxes: createHitboxes(room),
    private: createPrivate(room),
    questions: createQuestions(room),
    passthrough: createPassthrough(room),
    pens: createPens(room),
    npcs: createNpcs(room, locks, new Navigation(room), (key, name, place) => seatNpc(room, key, name, place)),
    recorder: new Recorder(room),
    // Last, because who hears whom may follow from anything that the others do.
    voice: new Voice(room, (connection, message) => closeFinal(room, connection, 'TooManyMessages', message)),
  } satisfies Record<string, ServerMechanic>;
}

export type Mechanics = ReturnType<typeof createMechanics>;
