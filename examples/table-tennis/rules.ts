import { defineRules, type ServerPlayer, type ServerRoom } from 'handhold';
import type { tasks } from './tasks.ts';
import { ENDS, type End, opposite, PLACES, type Rally, TABLE, world } from './world.ts';

type Room = ServerRoom<typeof world, typeof tasks>;

const POINTS_TO_WIN = 11;
/** A rally in which nothing happens for this long is over, as when the ball rolls along the table. */
const DEAD_BALL_MS = 3000;

function playerAt(room: Room, end: End): ServerPlayer<typeof world> | undefined {
  return [...room.players.values()].find(({ data }) => data.end === end);
}

function newMatch(room: Room): void {
  room.clearTimer('dead ball');
  room.setData({ score: { red: 0, blue: 0 }, server: 'red', winner: null, tossed: false, rally: null });
}

function playOn(room: Room, rally: Rally): void {
  room.setData({ rally }, { transient: true });
  room.setTimer('dead ball', DEAD_BALL_MS);
}

function awardPoint(room: Room, end: End, why: string): void {
  room.clearTimer('dead ball');
  room.setData({ rally: null });
  const [winner, loser] = [playerAt(room, end), playerAt(room, opposite(end))];
  // A player who is alone is only practising.
  if (!winner || !loser) return;

  const score = { ...room.data.score, [end]: room.data.score[end] + 1 };
  const played = score.red + score.blue;
  // The serve changes every two points, and after each point from ten all.
  const turn = played < 2 * (POINTS_TO_WIN - 1) ? Math.floor(played / 2) : played;
  const won = score[end] >= POINTS_TO_WIN && score[end] - score[opposite(end)] >= 2;
  room.setData({ score, server: turn % 2 ? 'blue' : 'red', winner: won ? end : null });
  room.broadcast('call', { text: `${why} ${won ? 'Match' : 'Point'} to ${winner.name}.` });
  if (won) room.startTask('recordMatch', { winner: winner.name, loser: loser.name });
}

/** The ball is out of play. Its last stroke won the point if it landed on the far half. */
function endRally(room: Room): void {
  const { rally } = room.data;
  if (!rally) return;
  if (rally.landed) awardPoint(room, rally.hitter, 'Not returned.');
  else awardPoint(room, opposite(rally.hitter), 'Out.');
}

export const rules = defineRules<typeof world, typeof tasks>(world, {
  onJoin(room, { player }) {
    // One who comes back after losing the seat still has their old end.
    player.setData({ end: null });
    const end = playerAt(room, 'red') ? 'blue' : 'red';
    player.setData({ end });
    player.teleport(PLACES[end].stand);
    // Spectators hear only those who are heard everywhere.
    player.setHeardEverywhere(true);
    newMatch(room);
    room.startTask('loadLeaders', null, { attempts: 4 });
  },

  onLeave(room) {
    for (const end of ENDS) if (!playerAt(room, end)) room.objects.get(end)?.move(PLACES[end].rack);
    newMatch(room);
  },

  canGrab: (_room, { object, player }) => object.id === player.data.end,

  // The trigger tosses the ball in front of the server. A toss that is missed costs nothing.
  onInteract(room, { player, held }) {
    if (!held || room.data.rally) return;
    if (room.data.winner) newMatch(room);
    const { end } = player.data;
    if (!end || (end !== room.data.server && room.players.size > 1)) return;
    const ball = room.objects.get('ball');
    ball?.move({ position: [0, 1, (TABLE.length / 2 + 0.1) * (end === 'red' ? 1 : -1)] });
    ball?.push({ linear: [0, 3, 0] });
    room.setData({ tossed: true });
  },

  onStrike(room, { player }) {
    const { end } = player.data;
    const { rally, tossed } = room.data;
    if (!end) return;
    if (!rally) {
      if (!tossed) return;
      room.setData({ tossed: false });
      playOn(room, { hitter: end, strokes: 1, landed: false });
    } else if (rally.hitter === end) awardPoint(room, opposite(end), 'Hit twice.');
    else if (!rally.landed) awardPoint(room, rally.hitter, 'Volley.');
    else playOn(room, { hitter: end, strokes: rally.strokes + 1, landed: false });
  },

  onImpact(room, { object, other, position }) {
    const { rally } = room.data;
    if (object.kind !== 'ball' || other.kind === 'net' || other.kind === 'paddle') return;
    if (!rally) return room.setData({ tossed: false });
    const half = position[2] > 0 ? 'red' : 'blue';
    if (other.kind !== 'table' || rally.landed) endRally(room);
    else if (half !== rally.hitter) playOn(room, { ...rally, landed: true });
    // A serve may bounce on its own half, and need not.
    else if (rally.strokes > 1) awardPoint(room, opposite(half), 'Short.');
  },

  onTimer: endRally,

  onTaskDone(room, { result, error }) {
    if (error === null) room.setData({ leaders: result });
    else room.broadcast('call', { text: 'The leaderboard is out of reach.' });
  },
});
