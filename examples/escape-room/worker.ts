import { signTicket } from 'handhold/tickets';
import { defineRoom, roomApp } from 'handhold/worker';
import { rules } from './rules.ts';
import { world } from './world.ts';

export class Room extends defineRoom(world, rules) {}

const app = roomApp();

// This believes whatever it is given. A real game looks up the player's session here.
app.post('/tickets/:room', async (c) => {
  const { account, name } = c.req.query();
  if (!account || !name) return c.text('A ticket needs an account and a name.', 400);
  return c.text(await signTicket({ room: c.req.param('room'), account, name }, c.env.TICKET_SECRET));
});

export default app;
