import { isGarden } from '../stations/doorway/world.ts';
import { element } from './page.ts';

const NAMES = ['Otter', 'Heron', 'Lynx', 'Gecko', 'Finch', 'Marten', 'Puffin', 'Ibex', 'Wren', 'Tapir', 'Koi', 'Fox'];

interface Listing {
  readonly name: string;
  readonly players: number;
  readonly maxPlayers: number;
  readonly spectators?: number;
}

const query = new URLSearchParams(location.search);
export const wanted: string = query.get('room')?.trim() || 'lobby';

/** With `?offline`, the room runs in this page. */
export const offline: boolean = query.has('offline');

/** With `?watch`, this page is a spectator's. */
export const watching: boolean = query.has('watch') && !offline;

export function roomUrl(name: string): string {
  return `/rooms/${encodeURIComponent(name)}`;
}

/** What is wrong with a room's name, or nothing. An address takes `.` and `..` for folders. */
export function roomProblem(name: string): string {
  if (!name.trim()) return 'Give the room a name.';
  if (isGarden(name.trim())) return 'A garden is reached through its courtyard’s doorway. Choose another name.';
  return /^\.\.?$/.test(name.trim()) ? 'A room can’t be called “.” or “..”. Choose another name.' : '';
}

/** From `?name=`, or else made up once for this tab. */
export function playerName(): string {
  const made = `${NAMES[Math.floor(Math.random() * NAMES.length)]} ${10 + Math.floor(Math.random() * 90)}`;
  const name = query.get('name')?.trim() || sessionStorage.getItem('name') || made;
  sessionStorage.setItem('name', name);
  return name;
}

/** The room in `?room=`, or an overflow of it if it is full. Rooms work without the directory. */
export async function findSeat(): Promise<string> {
  if (offline) return wanted;
  try {
    const response = await fetch(`/rooms/${encodeURIComponent(wanted)}/seat`, {
      method: 'POST',
      signal: AbortSignal.timeout(3000),
    });
    return response.ok ? ((await response.json()) as Listing).name : wanted;
  } catch {
    return wanted;
  }
}

async function listRooms(): Promise<Node[]> {
  const response = await fetch('/rooms');
  if (!response.ok) throw new Error(`the directory answered ${response.status}`);
  const { rooms } = (await response.json()) as { rooms: Listing[] };
  return rooms.map(({ name, players, maxPlayers, spectators }) => {
    const count = `${players} of ${maxPlayers}${spectators ? `, ${spectators} watching` : ''}`;
    const button = Object.assign(document.createElement('button'), { type: 'button', textContent: name });
    button.append(Object.assign(document.createElement('span'), { textContent: count }));
    button.addEventListener('click', () => {
      Object.assign(element<HTMLInputElement>('room-field'), { value: name }).setCustomValidity('');
      button.form?.requestSubmit();
    });
    return button;
  });
}

export function showPlace(place: string, name: string): void {
  element('seat').textContent = watching ? place : offline ? name : `${name} in ${place}`;
}

/** Shows who and where the player is, in the header and in the form. */
export function showSeat(room: string, name: string): void {
  showPlace(room, name);
  const href = `/?${new URLSearchParams({ room })}${watching ? '' : '&watch'}`;
  Object.assign(
    element('watch-link'),
    { href, hidden: offline },
    watching && { textContent: 'Play', title: '', target: '' },
  );
  element<HTMLInputElement>('room-field').value = room;
  element<HTMLInputElement>('name-field').value = name;
}

function check(id: string, problemWith: (text: string) => string): void {
  const field = element<HTMLInputElement>(id);
  const update = (): void => field.setCustomValidity(problemWith(field.value));
  update();
  field.oninput = update;
}

async function openForm(): Promise<void> {
  check('name-field', (name) => (name.trim() ? '' : 'Give yourself a name.'));
  check('room-field', roomProblem);
  element<HTMLDialogElement>('picker').showModal();
  const rows = await listRooms().catch(() => ['The list of rooms is not available.']);
  element('rooms').replaceChildren(...(rows.length > 0 ? rows : ['None yet.']));
}

/** The form reloads the page with the chosen name and room in its address. */
export function offerRooms(): void {
  element('picker-close').addEventListener('click', () => element<HTMLDialogElement>('picker').close());
  for (const id of ['room-button', 'other-room']) element(id).addEventListener('click', openForm);
}
