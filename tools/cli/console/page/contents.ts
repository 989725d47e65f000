import type { Inspection, Problem } from '../../../../worker/cloudflare/admin-answers.ts';
import type { Excerpt } from '../../../../worker/room/host/status.ts';
import { card, h, keyed, type Row, setText, textTable } from './dom.ts';
import { count, duration, moment } from './format.ts';

const MAX_CLAIMS = 100;

/** Claims, data, timers and tasks. */
export function contentCards(): [HTMLElement, (room: Inspection) => void] {
  const claims = textTable(['Object', 'Player', 'How'], 'Nothing is claimed.');
  const data = textTable(['Key', 'Value'], 'The room has no data.');
  const timers = textTable(['Name', 'Due in'], 'No timer is set.');
  const tasks = textTable(['Id', 'Name', 'State', 'Failures'], 'No task is unfinished.');
  const tables = Object.entries({ Claims: claims, Data: data, Timers: timers, Tasks: tasks });

  function show(room: Inspection): void {
    const nameOf = (id: string | null): string => room.players.find((player) => player.id === id)?.name ?? id ?? '–';
    const claimed = { total: room.claimed.length, first: room.claimed.slice(0, MAX_CLAIMS) };
    claims.show(
      claimed.first.map(({ id, claimedBy, heldBy, usedBy }) => [
        id,
        nameOf(claimedBy),
        heldBy ? 'held' : usedBy ? 'in use' : 'reserved',
      ]),
      more(claimed),
    );
    data.show(Object.entries(room.data).map(([key, value]) => [key, JSON.stringify(value)]));
    timers.show(
      room.timers.first.map(({ name, dueInMs }) => [name, duration(dueInMs)]),
      more(room.timers),
    );
    tasks.show(
      room.tasks.first.map(({ id, name, running, retryInMs, failures }) => [
        id,
        name,
        running ? 'running' : retryInMs === null ? 'waiting' : `again in ${duration(retryInMs)}`,
        count(failures),
      ]),
      more(room.tasks),
    );
  }
  return [h('div', 'cards', ...tables.map(([title, { elements }]) => card(title, elements))), show];
}

function more({ total, first }: Excerpt<unknown>): string | undefined {
  return total > first.length ? `And ${count(total - first.length)} more.` : undefined;
}

export function problemsCard(): [HTMLElement, (problems: readonly Problem[]) => void] {
  const [list, none] = [h('div'), h('p', 'empty')];
  const fill = keyed<Problem>(list, ({ event, details }) => JSON.stringify([event, details]), problemRow);
  const element = card('Warnings and errors', [list, none]);
  element.classList.add('short');

  function show(problems: readonly Problem[]): void {
    fill(problems);
    setText(none, problems.length > 0 ? '' : 'There have been none.');
  }
  return [element, show];
}

function problemRow({ level, event, details }: Problem): Row<Problem> {
  const [time, times] = [h('span', 'quiet'), h('span', 'badge')];
  const { reason, name, rule, task, error, message } = details;
  const gist = [reason, name, rule, task, error ?? message].flatMap((text) =>
    text ? [' · ', h('bdi', '', text)] : [],
  );
  const summary = h('summary', '', time, ' ', h('b', level === 'error' ? 'bad' : 'warn', event), times, ...gist);
  const lines = Object.entries(details).map(([key, text]) => h('pre', 'text', `${key}: ${text}`));
  return {
    element: h('details', '', summary, ...lines),
    update(problem): void {
      setText(time, moment(problem.atMs));
      setText(times, problem.count > 1 ? `${count(problem.count)} times` : '');
    },
  };
}
