import type { Room } from 'handhold/client';
import { type Hud, type RoomView, showRoom } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { holsterLoop } from '../stations/holster/look.ts';
import { workKeypad } from '../stations/safe/keypad.ts';
import type { DemoWorld } from '../world.ts';
import { dressing } from './dressing.ts';
import { demoPrompt, offerStops, showNews } from './hud.ts';
import { offerPassthrough, TABLE_TOP } from './passthrough.ts';
import type { Arrival, Shown } from './shown.ts';
import type { Stage } from './stage.ts';
import { showTracers } from './tracers.ts';
import { demoWords } from './words.ts';

export function showCourtyard(room: Room<DemoWorld>, stage: Stage, { from, signal }: Arrival): Shown {
  const view: RoomView<DemoWorld> = showRoom(room, {
    ...stage,
    ...dressing(room),
    from,
    hud: { words: demoWords(room), prompt: (usual) => demoPrompt(room, view.hud as Hud, usual) },
    guns: ['rifle'],
    align: { place: TABLE_TOP },
    voice: () => connectVoice(room, { muted: true }),
    onButton(button, down, hand): boolean {
      if (down && (passthrough.press(button) || keypad.press(button, hand))) return true;
      if (down && button === 'interact' && hand.held === 'rifle') tracers.fire();
      return false;
    },
  });
  function lookDown(radians: number): void {
    if (!view.xr) stage.camera.rotation.x = -radians;
  }
  // What is beside the rig leaves the scene with the view.
  const root = view.rig.parent ?? stage.scene;
  const myHolster = holsterLoop();
  const tracers = showTracers(room, root);
  const keypad = workKeypad(room, view, signal);
  const passthrough = offerPassthrough(view, stage, signal);
  root.add(myHolster);
  if (!from) lookDown(0.16);
  // A sitter's cards would be under the edge of the screen.
  room.on('sat', ({ player }) => player === room.me.id && lookDown(0.54));
  room.on('stood', ({ player }) => player === room.me.id && lookDown(0.16));
  offerStops(room, signal, () => lookDown(0.25));
  function wearHolster(): void {
    myHolster.position.fromArray(room.me.head.position);
    myHolster.rotation.y = room.me.heading;
  }
  const steps = [showNews(room, view), tracers.update, keypad.update, passthrough.update, wearHolster];
  return { view: view as unknown as RoomView, steps };
}
