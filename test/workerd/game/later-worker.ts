// The test game after a deploy that has removed the lamp and its kind.
import { defineWorld } from 'handhold';
import { defineRoom, roomApp } from 'handhold/worker';
import { world } from './world.ts';

export { Directory, Hole, Relay } from './worker.ts';

const { lamp: _kind, ...kinds } = world.definition.kinds;
const { lamp: _object, ...objects } = world.definition.objects;

export class Room extends defineRoom(defineWorld({ ...world.definition, kinds, objects, messages: {} })) {}
export default roomApp({ guests: true, replays: true });
