import type { Room, WatchedRoom } from 'handhold/client';
import { type TextBoard, type TextBoardOptions, textBoard } from 'handhold/three';
import { Group, type Scene } from 'three';
import { END_COLOURS, onEachWall } from './looks.ts';
import { ENDS, type End, type Leader, type world } from './world.ts';

export type AnyRoom = Room<typeof world> | WatchedRoom<typeof world>;

export function nameAt(room: AnyRoom, end: End): string {
  return [...room.players.values()].find(({ data }) => data.end === end)?.name ?? 'Free seat';
}

/** Why no point is being played, or '' if one can be. */
export function holdUp(room: AnyRoom): string {
  if (room.data.winner) return room.data.result;
  const away = [...room.players.values()].find((player) => player.away);
  return away ? `Paused until ${away.name} is back` : '';
}

export function statusOf(room: AnyRoom): string {
  if (holdUp(room)) return holdUp(room);
  if (room.players.size < 2) return 'Waiting for a player';
  const unready = ENDS.find((end) => !room.objects.get(end)?.heldBy);
  return unready ? `${nameAt(room, unready)} needs a paddle` : `${nameAt(room, room.data.server)} serves`;
}

/** It comes from the Worker and not the room, so it is there before anyone has played. */
async function fetchLeaders(): Promise<string> {
  const leaders: Leader[] = await (await fetch('/leaderboard')).json();
  return leaders.map(({ name, wins }) => `${name} · ${wins}`).join('\n') || 'No wins yet';
}

/** Hangs the score and the leaderboard on every wall, and gives the function that keeps them current. */
export function hangBoards(scene: Scene): (room: AnyRoom) => void {
  const boards = new Group();
  function hang(x: number, y: number, options: TextBoardOptions): TextBoard {
    const board = textBoard(options);
    board.position.set(x, y, 0.1);
    boards.add(board);
    return board;
  }
  const columns = ENDS.map((end, i) => ({
    end,
    name: hang(1.3 * i - 2.45, 2.2, { width: 1.25, height: 0.45, background: END_COLOURS[end] }),
    points: hang(1.3 * i - 2.45, 1.58, { width: 1.25, height: 0.75 }),
  }));
  const status = hang(-1.8, 0.96, { width: 2.55, height: 0.45, color: '#ffd257' });
  hang(1.8, 2.2, { width: 2.55, height: 0.45, text: 'Most wins', background: '#9a6516' });
  const leaders = hang(1.8, 1.345, { width: 2.55, height: 1.22, lineHeight: 0.4 });
  // Clones share their text.
  scene.add(...onEachWall(() => boards.clone()));

  let recorded: number | undefined;
  return (room) => {
    for (const { end, name, points } of columns) {
      name.text = nameAt(room, end);
      points.text = String(room.data.score[end]);
    }
    status.text = statusOf(room);
    if (recorded === room.data.recorded) return;
    recorded = room.data.recorded;
    void fetchLeaders()
      .catch(() => 'Out of reach')
      .then((text) => Object.assign(leaders, { text }));
  };
}
