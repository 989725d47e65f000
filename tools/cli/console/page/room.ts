import type { Inspection } from '../../../../worker/cloudflare/admin-answers.ts';
import { download, get, poll, roomPath, send } from './api.ts';
import { contentCards, problemsCard } from './contents.ts';
import { ask, button, figures, h, notify, setText } from './dom.ts';
import { bytes, count, dollars } from './format.ts';
import { playersCard } from './players.ts';
import { recordingsCard } from './recordings.ts';
import { Trends } from './trends.ts';
import { viewCard } from './view.ts';

const POLL_MS = 1000;

export function roomPage(name: string, signal: AbortSignal): HTMLElement[] {
  const path = roomPath(name);
  const trends = new Trends();
  const [alert, state] = [h('p', 'alert'), h('span')];
  const [totals, setTotals] = figures('Players', 'Spectators', 'Objects', 'Messages in', 'Up', 'Down', 'Cost an hour');
  const view = viewCard(path, signal);
  const [players, showPlayers] = playersCard({ path, refresh: () => refresh(), follow: view.follow });
  const [contents, showContents] = contentCards();
  const [recordings, showRecording] = recordingsCard(name, path, view.play, signal);
  const [problems, showProblems] = problemsCard();

  function show(room: Inspection): void {
    trends.add(room);
    const { rates } = trends;
    const measured = rates && [
      `${count(rates.perSecond('messagesIn'))}/s`,
      `${bytes(rates.perSecond('bytesIn'))}/s`,
      `${bytes(rates.perSecond('bytesOut'))}/s`,
      dollars(rates.dollarsPerHour),
    ];
    setText(state, room.asleep ? 'asleep' : 'awake', room.asleep ? 'badge' : 'badge good');
    const seated = room.players.filter(({ npc }) => !npc).length;
    setTotals(...[seated, room.spectators, room.objects].map(count), ...(measured ?? ['–', '–', '–', '–']));
    showPlayers(trends.players);
    showContents(room);
    showRecording(room.recording);
    showProblems(room.problems);
  }

  async function read(): Promise<void> {
    const problem = await get<Inspection>(`${path}?probe`)
      .then(show)
      .then(
        () => '',
        (error: Error) => error.message,
      );
    setText(alert, problem);
    for (const part of [state, totals, players, contents, problems]) part.classList.toggle('stale', problem !== '');
  }

  async function reset(): Promise<string | undefined> {
    const warning =
      'All that the room has stored is erased, and its players are sent out. Export it first to keep a copy.';
    if (!(await ask(['Reset ', h('bdi', '', name), '?'], [h('p', '', warning)], 'Reset'))) return;
    await send('POST', `${path}/reset`);
    refresh();
    return 'The room has been reset.';
  }

  async function importFrom(file: File): Promise<void> {
    const warning = h('p', '', 'The room is replaced by ', h('bdi', '', file.name), ', and its players are sent out.');
    if (!(await ask(['Import over ', h('bdi', '', name), '?'], [warning], 'Import'))) return;
    notify('Importing…');
    const { rows } = await send<{ rows: number }>('POST', `${path}/import`, file);
    refresh();
    notify(`Imported ${count(rows)} rows.`);
  }

  const picker = Object.assign(h('input'), { type: 'file', accept: '.json', hidden: true });
  picker.onchange = (): void => {
    const file = picker.files?.[0];
    // So that the same file can be chosen again.
    picker.value = '';
    if (file) importFrom(file).catch((error: Error) => notify(`${file.name}: ${error.message}`, 'bad'));
  };
  const actions = [
    button('Export', () => download(`${path}/export`, `${name}.json`)),
    button('Import', () => picker.click()),
    button('Reset', reset, 'danger'),
  ];
  const refresh = poll(read, POLL_MS, signal);
  const title = h('h1', '', Object.assign(h('a', '', 'Rooms'), { href: '#' }), ' / ', h('bdi', '', name));
  const side = h('div', 'stack', view.element, recordings, problems);
  return [
    h('div', 'bar', title, state, h('span', 'bar end', ...actions, picker)),
    alert,
    totals,
    h('div', 'columns', h('div', 'stack', players, contents), side),
  ];
}
