import { get } from './api.ts';
import { notify, setText } from './dom.ts';
import { roomPage } from './room.ts';
import { roomsPage } from './rooms.ts';

let leaving = new AbortController();

/** The address ends with `#` and a room's name, or with none for the list. */
function route(): void {
  leaving.abort();
  leaving = new AbortController();
  notify('');
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  const name = decoded(location.hash.slice(1));
  document.title = name ? `${name} · Handhold console` : 'Handhold console';
  document
    .querySelector('main')
    ?.replaceChildren(...(name ? roomPage(name, leaving.signal) : roomsPage(leaving.signal)));
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

addEventListener('hashchange', route);
route();
setText(document.getElementById('game') as HTMLElement, (await get<{ url: string }>('game.json')).url);
