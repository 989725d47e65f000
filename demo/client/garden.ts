import type { Room } from 'handhold/client';
import { type RoomView, showRoom } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { gardenMesh } from '../garden/look.ts';
import type { GardenWorld } from '../garden/world.ts';
import { turnedBack } from './hud.ts';
import type { Arrival, Shown } from './shown.ts';
import type { Stage } from './stage.ts';

export function showGarden(room: Room<GardenWorld>, stage: Stage, { from }: Arrival): Shown {
  const view = showRoom(room, {
    ...stage,
    from,
    mesh: (object) => gardenMesh(object, room),
    hud: { prompt: (usual) => usual || 'The doorway leads back to the courtyard' },
    voice: () => connectVoice(room, { muted: true }),
  });
  room.on('message', ({ payload }) => view.hud?.notify(turnedBack(payload.reason)));
  return { view: view as unknown as RoomView, steps: [] };
}
