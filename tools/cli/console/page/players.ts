import type { PlayerStatus } from '../../../../worker/room/host/status.ts';
import { send } from './api.ts';
import { ask, button, card, h, type Row, setText, table } from './dom.ts';
import { bytes, count } from './format.ts';
import { graph } from './graph.ts';
import { type Sample, type Trend, totalRefusals } from './trends.ts';

const HEADINGS = ['Player', 'Round trip', 'Up', 'Down', 'Refusals', 'Nearest limit', ''];
/** The least that a graph's height stands for, so that noise does not fill it. */
const LEAST_TOPS = { roundTripMs: 200, upPerSecond: 1000, downPerSecond: 1000, newRefusals: 5, nearness: 1 };

interface Surroundings {
  readonly path: string;
  refresh(): void;
  follow(id: string): void;
}

/** A row for each player. All the graphs in a column have one scale, so that one player stands out from the rest. */
export function playersCard(around: Surroundings): [HTMLElement, (trends: readonly Trend[]) => void] {
  const tops = { ...LEAST_TOPS };
  const summary = h('span');
  const list = table<Trend>(
    HEADINGS,
    'Nobody is in this room.',
    ({ player }) => player.id,
    ({ player }) => playerRow(player, tops, around),
  );
  const element = card('Players', list.elements, summary);
  element.id = 'players';

  function show(trends: readonly Trend[]): void {
    for (const key of Object.keys(tops) as (keyof Sample)[])
      tops[key] = Math.max(LEAST_TOPS[key], ...trends.flatMap(({ samples }) => samples.map((each) => each[key] ?? 0)));
    list.show(trends.toSorted((a, b) => +a.player.npc - +b.player.npc));
    const troubled = trends.filter(({ trouble }) => trouble).length;
    setText(summary, troubled > 0 ? `${troubled} on a bad link` : '', 'badge bad');
  }
  return [element, show];
}

function playerRow(first: PlayerStatus, tops: typeof LEAST_TOPS, { path, refresh, follow }: Surroundings): Row<Trend> {
  let player = first;
  const { id } = player;
  const name = h('bdi', 'name');
  const who = (): HTMLElement => h('bdi', '', player.name);
  const [state, muted] = [h('span'), h('span', 'badge warn')];
  const reason = h('div');
  const [trip, up, down, refusals, limit] = [graph(), graph(), graph(), graph(), graph()];

  async function kick(): Promise<string | undefined> {
    const message = Object.assign(h('input'), { placeholder: 'What to tell them (optional)', maxLength: 100 });
    const warning = h('p', '', 'They lose their seat and what they hold. It is not a ban.');
    if (!(await ask(['Kick ', who(), '?'], [warning, message], 'Kick'))) return;
    await send('POST', `${path}/kick`, { player: id, message: message.value || undefined });
    refresh();
    return `Kicked ${player.name}.`;
  }

  async function toggleMute(): Promise<void> {
    await send('POST', `${path}/mute`, { player: id, muted: !player.muted });
    refresh();
  }

  function describe(): Promise<boolean> {
    const { account, refusals, limits, link, data } = player;
    const text = JSON.stringify({ id, account, data, refusals, limits, link }, null, 2);
    return ask([who()], [h('pre', 'text', text)]);
  }

  const details = button('', describe, 'plain');
  details.append(name);
  const mute = button('Mute', toggleMute);
  const actions = [button('Follow', () => follow(id)), ...(player.npc ? [] : [mute, button('Kick', kick, 'danger')])];
  const cells = [trip, up, down, refusals, limit].map(({ element }) => h('td', '', player.npc ? '' : element));
  const element = h('tr', '', h('td', '', details, state, muted, reason), ...cells, h('td', 'actions', ...actions));

  function update({ player: latest, samples, trouble }: Trend): void {
    player = latest;
    const last = samples.at(-1) as Sample;
    const series = (key: keyof Sample): [(number | null)[], number] => [samples.map((each) => each[key]), tops[key]];
    const rate = (value: number | null): string => (value === null ? '–' : `${bytes(value)}/s`);
    const toneOf = (figure: keyof Sample): 'bad' | '' => (trouble?.figure === figure ? 'bad' : '');
    setText(name, player.name);
    details.title = `${player.name} (${player.account ?? id}). Click for details`;
    setText(
      state,
      trouble ? 'bad link' : player.npc ? 'NPC' : player.away ? 'away' : '',
      `badge ${trouble ? 'bad' : ''}`,
    );
    setText(reason, trouble?.reason ?? '', 'reason bad');
    setText(muted, player.muted ? 'muted' : '');
    setText(mute, player.muted ? 'Unmute' : 'Mute');
    element.className = trouble ? 'troubled' : '';
    trip.show(
      ...series('roundTripMs'),
      last.roundTripMs === null ? '–' : `${count(last.roundTripMs)} ms`,
      toneOf('roundTripMs'),
    );
    up.show(...series('upPerSecond'), rate(last.upPerSecond), toneOf('upPerSecond'));
    down.show(...series('downPerSecond'), rate(last.downPerSecond), toneOf('downPerSecond'));

    const reasons = largestFirst(player.refusals);
    const commonest = reasons[0] ? ` ${reasons[0][0]}${reasons.length > 1 ? ' …' : ''}` : '';
    refusals.show(
      ...series('newRefusals'),
      count(totalRefusals(player)) + commonest,
      last.newRefusals > 0 ? 'warn' : '',
    );
    refusals.element.title = reasons.map(([reason, times]) => `${reason}: ${count(times)}`).join('\n');

    const shares = largestFirst(player.limits).map(([what, share]) => `${count(100 * share)}% ${what}`);
    const tone = last.nearness >= 0.8 ? 'bad' : last.nearness >= 0.5 ? 'warn' : '';
    limit.show(...series('nearness'), last.nearness < 0.05 ? '< 5%' : (shares[0] as string), tone);
    limit.element.title = shares.join('\n');
  }
  return { element, update };
}

function largestFirst(values: Readonly<Record<string, number>>): [string, number][] {
  return Object.entries(values).sort(([, a], [, b]) => b - a);
}
