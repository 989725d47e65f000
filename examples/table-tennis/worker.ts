import { defineRoom, type RoomBindings, roomApp } from 'handhold/worker';
import { rules } from './rules.ts';
import { readLeaders, tasks } from './tasks.ts';
import { world } from './world.ts';

interface Env extends RoomBindings {
  readonly DB: D1Database;
}

export class Room extends defineRoom(world, rules, { tasks }) {}

// Anyone may play under any name. A real leaderboard uses tickets, and counts wins by `player.account`.
const app = roomApp<Env>({ guests: true, spectators: true });

app.get('/leaderboard', async (c) => c.json(await readLeaders(c.env.DB)));

export default app;
