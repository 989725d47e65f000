import { signTicket } from 'handhold/tickets';
import { defineRoom, roomApp } from 'handhold/worker';
import { rules } from './rules.ts';
import { world } from './world.ts';

export class Room extends defineRoom(world, rules) {}

const app = roomApp();

// This believes whatever name it is given. A real game looks up the player's session here.
app.post('/tickets/:room', async (c) => {
  const name = c.req.query('name');
  if (!name) return c.text('Add ?name=Ann to the address.', 400);
  return c.text(await signTicket({ room: c.req.param('room'), account: name, name }, c.env.TICKET_SECRET));
});

export default app;
