// The entry point `handhold/tickets`. It loads in Node, so nothing that it imports may need the Workers runtime.
export { signTicket, type Ticket } from './tickets.ts';
