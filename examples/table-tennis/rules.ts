import { defineRules, type ServerPlayer, type ServerRoom } from 'handhold';
import type { tasks } from './tasks.ts';
import { type End, opposite, PLACES, type Rally, TABLE, WAIT_SECONDS, world } from './world.ts';

type Room = ServerRoom<typeof world, typeof tasks>;
type Player = ServerPlayer<typeof world>;

const POINTS_TO_WIN = 11;
/** A rally in which nothing happens for this long is over, as when the ball rolls along the table. */
const DEAD_BALL_MS = 3000;

function playerAt(room: Room, end: End): Player | undefined {
  return [...room.players.values()].find(({ data }) => data.end === end);
}

function stopPlay(room: Room): void {
  room.clearTimer('dead ball');
  room.setData({ tossed: false, rally: null });
}

function newMatch(room: Room): void {
  stopPlay(room);
  room.setData({ score: { red: 0, blue: 0 }, server: 'red', winner: null });
}

function endMatch(room: Room, winner: Player, loser: Player, result: string): void {
  room.setData({ winner: winner.data.end, result });
  room.startTask('recordMatch', { winner: winner.name, loser: loser.name });
}

/** A player who comes or goes costs nobody the point: it is played again. */
function interrupt(room: Room, { data: { end } }: Player): void {
  stopPlay(room);
  if (end) room.objects.get(end)?.move(PLACES[end].rack);
}

function playOn(room: Room, rally: Rally): void {
  room.setData({ rally }, { transient: true });
  room.setTimer('dead ball', DEAD_BALL_MS);
}

function awardPoint(room: Room, end: End, why: string): void {
  stopPlay(room);
  const [winner, loser] = [playerAt(room, end), playerAt(room, opposite(end))];
  // A player who is alone is only practising.
  if (!winner || !loser) return;

  const score = { ...room.data.score, [end]: room.data.score[end] + 1 };
  const played = score.red + score.blue;
  // The serve changes every two points, and after each point from ten all.
  const turn = played < 2 * (POINTS_TO_WIN - 1) ? Math.floor(played / 2) : played;
  const won = score[end] >= POINTS_TO_WIN && score[end] - score[opposite(end)] >= 2;
  room.setData({ score, server: turn % 2 ? 'blue' : 'red' });
  room.broadcast('call', { text: `${why} ${won ? 'Match' : 'Point'} to ${winner.name}.` });
  if (won) endMatch(room, winner, loser, `${winner.name} beat ${loser.name} ${score[end]}–${score[opposite(end)]}`);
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
  },

  onDrop(room, { player }) {
    interrupt(room, player);
    room.broadcast('notice', { text: `${player.name} has dropped out. Play waits ${WAIT_SECONDS} seconds for them.` });
  },

  onResume(room, { player }) {
    interrupt(room, player);
    for (const other of room.players.values())
      if (other.id !== player.id) other.send('notice', { text: `${player.name} is back.` });
  },

  // Leaving a match that has begun forfeits it, but only to an opponent who is still there.
  onLeave(room, { player }) {
    stopPlay(room);
    const [stayer] = room.players.values();
    const { score, winner } = room.data;
    if (winner || score.red + score.blue === 0) return;
    if (stayer && !stayer.away) {
      endMatch(room, stayer, player, `${stayer.name} won: ${player.name} left at ${score.red}–${score.blue}`);
      room.broadcast('call', { text: `${player.name} forfeits. Match to ${stayer.name}.` });
    } else {
      room.setData({ result: `Abandoned at ${score.red}–${score.blue}` });
      newMatch(room);
    }
  },

  canGrab: (_room, { object, player }) => object.id === player.data.end || 'That is the other end’s paddle.',

  // A paddle that is dropped goes back to the table, so it is never out of reach.
  onRelease(_room, { object }) {
    object.move(PLACES[object.id as End].rack);
  },

  // The trigger tosses the ball in front of the server. A toss that is missed costs nothing.
  onInteract(room, { player, held }) {
    if (!held || room.data.rally) return;
    if (room.data.winner) newMatch(room);
    const { end } = player.data;
    if (!end) return;
    // The receiver must have their paddle in hand, which one who is away has not.
    const isReady = end === room.data.server && room.objects.get(opposite(end))?.heldBy;
    if (room.players.size > 1 && !isReady) return;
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

  onTaskDone(room, { error }) {
    if (error === null) room.setData({ recorded: room.data.recorded + 1 });
    else room.broadcast('notice', { text: 'The match could not be stored.' });
  },
});
