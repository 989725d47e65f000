import type { RecordingInfo } from '../../../../shared/api/recordings.ts';
import { download, get, poll, send } from './api.ts';
import { ask, button, card, h, type Row, setText, table } from './dom.ts';
import { bytes, duration, moment } from './format.ts';

/** Listing a bucket is billed as a write is. */
const POLL_MS = 10_000;

/** Gives the card, and a function that tells it which recording the room is making. */
export function recordingsCard(
  name: string,
  room: string,
  play: (path: string) => void,
  signal: AbortSignal,
): [HTMLElement, (recording: string | null) => void] {
  const path = `${room}/recordings`;
  let current: string | null = null;

  function row({ id, startedAt }: RecordingInfo): Row<RecordingInfo> {
    const own = `${path}/${encodeURIComponent(id)}`;
    const [length, size, live] = [h('td'), h('td'), h('span', 'badge bad')];
    async function erase(): Promise<string | undefined> {
      const warning = h('p', '', `The recording from ${moment(startedAt)} is erased for good.`);
      if (!(await ask(['Delete this recording?'], [warning], 'Delete'))) return;
      await send('DELETE', own);
      refresh();
      return 'Deleted the recording.';
    }
    const actions = [
      button('Play', () => play(own)),
      button('Download', () => download(`${own}/file`, `${name}-${id}.handhold`)),
      button('Delete', erase, 'danger'),
    ];
    return {
      element: h('tr', '', h('td', '', moment(startedAt), live), length, size, h('td', 'actions', ...actions)),
      update(recording): void {
        setText(length, duration(recording.durationMs));
        setText(size, bytes(recording.bytes));
        setText(live, recording.live ? 'live' : '');
      },
    };
  }

  const list = table<RecordingInfo>(['Started', 'Length', 'Size', ''], 'There are none.', ({ id }) => id, row);
  const toggle = button('Record', async () => {
    const isRecording = current !== null;
    const { id } = await send<{ id: string }>('POST', isRecording ? `${path}/stop` : path);
    show(isRecording ? null : id);
    refresh();
  });

  function show(recording: string | null): void {
    if (recording === current) return;
    current = recording;
    setText(toggle, current ? 'Stop recording' : 'Record', current ? 'danger' : '');
    refresh();
  }

  async function read(): Promise<void> {
    try {
      const { recordings } = await get<{ recordings: RecordingInfo[] }>(path);
      list.show(recordings.toSorted((a, b) => b.startedAt - a.startedAt));
    } catch (error) {
      list.show([], (error as Error).message);
    }
  }

  const refresh = poll(read, POLL_MS, signal);
  const element = card('Recordings', list.elements, toggle);
  element.classList.add('short');
  element.id = 'recordings';
  return [element, show];
}
