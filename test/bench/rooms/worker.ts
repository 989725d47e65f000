import { env } from 'cloudflare:workers';
import { defineRelay, defineRoom, roomApp } from '../../../worker/cloudflare/index.ts';
import { benchGame } from './game.ts';

// The heap's own figures leave WebAssembly memory out, and Rapier keeps its instance to itself.
const memories: WebAssembly.Memory[] = [];
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, [module, imports]) {
    const instance = new Instance(module, imports);
    memories.push(instance.exports.memory as WebAssembly.Memory);
    return instance;
  },
});

const { world, rules } = benchGame({ players: env.PLAYERS, triangles: env.TRIANGLES });

export class Room extends defineRoom(world, rules) {}
export class Relay extends defineRelay(world) {}

export default roomApp({ guests: true, spectators: true }).get('/wasm-bytes', (c) =>
  c.json(memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0)),
);
