import type { RoomSummary } from '../../../../worker/cloudflare/admin-answers.ts';
import { get, poll, Refusal, ROOMS } from './api.ts';
import { card, figures, h, type Row, setText, table } from './dom.ts';
import { count, dollars, duration } from './format.ts';

const POLL_MS = 3000;
const MAX_SHOWN = 200;
const NO_DIRECTORY = 'The game has no directory, so its rooms cannot be listed. Open one by its name.';

/** The list of rooms. It reads only the directory. */
export function roomsPage(signal: AbortSignal): HTMLElement[] {
  const alert = h('p', 'alert');
  const [totals, setTotals] = figures('Rooms', 'Awake', 'Players', 'Spectators', 'Cost an hour');
  const headings = ['Room', 'World', 'State', 'Players', 'Spectators', 'Cost an hour', 'Reported'];
  const list = table<RoomSummary>(headings, 'No room is in use.', ({ name }) => name, roomRow);
  const listCard = card('In use', list.elements);
  listCard.classList.add('rooms');
  const input = Object.assign(h('input'), { placeholder: 'Filter, or name a room', ariaLabel: 'Room', required: true });
  const form = h('form', 'bar end', input, h('button', '', 'Open'));
  let rooms: RoomSummary[] | null = null;

  function show(): void {
    if (!rooms) return;
    const all = rooms;
    const sum = (part: (room: RoomSummary) => number): number => all.reduce((total, room) => total + part(room), 0);
    const counts = [
      all.length,
      sum((room) => +!room.asleep),
      sum((room) => room.players),
      sum((room) => room.spectators),
    ];
    setTotals(...counts.map(count), dollars(sum((room) => room.dollarsPerHour)));
    const found = all.filter(({ name }) => name.toLowerCase().includes(input.value.toLowerCase()));
    const more =
      found.length > MAX_SHOWN ? `And ${count(found.length - MAX_SHOWN)} more. Filter to find them.` : undefined;
    list.show(found.slice(0, MAX_SHOWN), found.length === 0 && all.length > 0 ? 'No listed room has that name.' : more);
  }

  async function read(): Promise<void> {
    let problem = '';
    try {
      ({ rooms } = await get<{ rooms: RoomSummary[] }>(ROOMS));
      show();
    } catch (error) {
      if (error instanceof Refusal && error.reason === 'NoDirectory') list.show([], NO_DIRECTORY);
      else problem = (error as Error).message;
    }
    setText(alert, problem);
    for (const part of [totals, listCard]) part.classList.toggle('stale', problem !== '');
  }

  input.oninput = show;
  form.onsubmit = (event): void => {
    event.preventDefault();
    location.hash = encodeURIComponent(input.value);
  };
  poll(read, POLL_MS, signal);
  return [h('div', 'bar', h('h1', '', 'Rooms'), form), alert, totals, listCard];
}

function roomRow({ name, binding }: RoomSummary): Row<RoomSummary> {
  const link = Object.assign(h('a', '', h('bdi', 'name', name)), { href: `#${encodeURIComponent(name)}` });
  const state = h('span');
  const cells = [h('td'), h('td'), h('td'), h('td', 'quiet')] as const;
  return {
    element: h('tr', '', h('td', '', link), h('td', 'code', binding), h('td', '', state), ...cells),
    update(room): void {
      setText(state, room.asleep ? 'asleep' : 'awake', room.asleep ? 'badge' : 'badge good');
      setText(cells[0], `${room.players} of ${room.maxPlayers}`);
      setText(cells[1], count(room.spectators));
      setText(cells[2], dollars(room.dollarsPerHour));
      setText(cells[3], `${duration(room.silentMs)} ago`);
    },
  };
}
