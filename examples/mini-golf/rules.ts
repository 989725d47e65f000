import { defineRules, type ServerPlayer, type ServerRoom, type Vec3 } from 'handhold';
import { BALL_RADIUS, clubhouse, gallery, type Hole, holes, LOOKS, ROPE, TEE, turned } from './world.ts';

const MAX_STROKES = 7;
const TURN_MS = 45_000;
const DROPPED_MS = 10_000;
/** How far behind their ball a player is put, in metres. */
const STANCE = 1.35;

type Course = ServerRoom<Hole['world']>;
type Golfer = ServerPlayer<Hole['world']>;

/** A putter is always in a hand or on a belt. A restart ends grips with no `onRelease`, so this runs on resuming too. */
function equip(room: Course | ServerRoom<typeof clubhouse>, player: Golfer | ServerPlayer<typeof clubhouse>): void {
  tidy(room);
  if ([...room.claimed].some(({ claimedBy }) => claimedBy === player.id)) return;
  (room as Course).spawn('putter', { position: player.head.position }).attach(player.id, 'belt');
}

function tidy(room: Course | ServerRoom<typeof clubhouse>): void {
  for (const object of [...room.objects.values()]) if (object.kind === 'putter' && !object.claimedBy) object.destroy();
}

export const clubhouseRules = defineRules(clubhouse, {
  canJoin: (room) => room.name === 'clubhouse',
  onJoin(room, { player, from }) {
    equip(room, player);
    if (!from) player.setData({ look: LOOKS[(room.players.size - 1) % LOOKS.length] ?? 'red' });
  },
  onRelease: (_room, { object, player }) => void object.attach(player.id, 'belt'),
  onResume: (room, { player }) => equip(room, player),
  onLeave: tidy,

  onPress(room, { object, player }) {
    if (object.id !== 'start') return;
    const party = [...new Set([player, ...room.inside('mat').players.filter(({ away }) => !away)])].slice(
      0,
      LOOKS.length,
    );
    for (const [seat, member] of party.entries()) member.setData({ card: [], look: LOOKS[seat] ?? 'red' });
    room.setData({ parties: room.data.parties + 1 });
    room.transfer(party, `hole-1-${room.data.parties}`);
  },
  onTransferDone(room, { error }) {
    if (error) room.broadcast('news', { text: 'That party could not tee off. Try again.' });
  },
});

export function holeRules(hole: Hole) {
  const number = holes.indexOf(hole) + 1;
  const playing = (player: Golfer) => player.data.card.length === number - 1;
  const up = (room: Course) => [...room.players.values()].find(({ id }) => id === room.data.turn);
  const say = (room: Course, text: string) => room.broadcast('news', { text });

  /** Every phase but the last has a time limit, so no player and no ball can hold the game up. */
  function begin(room: Course, phase: Course['data']['phase'], limitMs: number): void {
    room.setData({ phase });
    room.setTimer('phase', limitMs);
  }

  /** Whoever has had the fewest strokes plays next. Someone who is away does so only if nobody else is left. */
  function nextTurn(room: Course): void {
    const party = [...room.players.values()];
    const last = up(room);
    const waiting = party.filter(playing).sort((a, b) => a.data.strokes - b.data.strokes);
    const player = waiting.find(({ away }) => !away) ?? waiting[0];
    room.setData({ turn: player?.id ?? null });
    if (!player) return begin(room, 'over', 2000);

    room.objects.get('ball')?.move({ position: player.data.lie });
    if (last && last !== player) last.teleport(gallery(party.indexOf(last)));
    address(room, player);
    swingBob(room);
    begin(room, 'aiming', TURN_MS);
  }

  /** Stands a player behind their ball, facing the cup, or as near to that as the windmill allows. */
  function address(room: Course, player: Golfer): void {
    const [x, y, z] = player.data.lie;
    const line = Math.atan2(x - hole.cup[0], z - hole.cup[2]);
    const clear = (angle: number) =>
      !room.castRay([x, y + 0.4, z], [Math.sin(angle), 0, Math.cos(angle)], { maxDistance: STANCE + 0.3 });
    const aside = [0, 0.9, -0.9, 1.6, -1.6].find((by) => clear(line + by)) ?? 0;
    const position = [x + STANCE * Math.sin(line + aside), y - BALL_RADIUS, z + STANCE * Math.cos(line + aside)];
    player.teleport({ position, rotation: turned(line + 0.7 * aside) });
  }

  /** Tops the pendulum up to 1.6 m/s at the bottom of its swing. */
  function swingBob(room: Course): void {
    const bob = room.objects.get('bob');
    if (!bob) return;
    const speed = Math.sqrt(Math.max(0, 1.6 ** 2 - (9.81 / ROPE) * bob.position[0] ** 2));
    const [now] = bob.velocity.linear;
    bob.push({ linear: [(now < 0 ? -speed : speed) - now, 0, 0] });
  }

  function endStroke(room: Course, outcome: 'holed' | 'stopped' | 'lost' | 'late'): void {
    const player = up(room);
    const ball = room.objects.get('ball');
    if (!player || !ball) return;
    const strokes = Math.min(MAX_STROKES, player.data.strokes + (outcome === 'lost' || outcome === 'late' ? 1 : 0));
    const lie: Vec3 = [...ball.position];
    // There is no room to swing under the windmill or right beside it, so the ball is moved clear.
    const millZ = room.objects.get('mill')?.position[2] ?? Infinity;
    if (Math.abs(lie[2] - millZ) < 0.9) lie[2] = millZ + (lie[2] > millZ + 0.35 ? 0.9 : -0.9);
    player.setData(outcome === 'stopped' ? { strokes, lie } : { strokes });

    if (outcome === 'lost') say(room, `Out of bounds! That costs ${player.name} a stroke.`);
    if (outcome === 'late') say(room, `Time is up. That costs ${player.name} a stroke.`);
    if (outcome === 'holed')
      say(room, strokes === 1 ? `A hole in one for ${player.name}!` : `${player.name} is down in ${strokes}.`);
    else if (strokes === MAX_STROKES) say(room, `${player.name} picks up, with ${strokes}.`);
    if (outcome === 'holed' || strokes === MAX_STROKES) {
      const replay = `/rooms/${room.name}/recordings/${room.recording}`;
      player.setData({ card: [...player.data.card, { strokes, replay }] });
    }
    begin(room, 'pause', outcome === 'stopped' ? 500 : 2000);
  }

  const offCourse = ([x, y, z]: Readonly<Vec3>) => Math.abs(y - BALL_RADIUS - hole.height(x, z)) > 0.04;

  return defineRules(hole.world, {
    // Only a party opens a hole. After that, one of them may be coming back.
    canJoin: (room, { from }) => from !== null || room.data.phase !== 'new',
    onJoin(room, { player, from }) {
      equip(room, player);
      if (room.data.phase === 'new') room.startRecording();
      if (from) player.setData({ strokes: 0, lie: TEE });
      if (room.data.phase === 'closed') room.transfer([player], 'clubhouse');
      else if (!room.data.turn) nextTurn(room);
    },
    onDrop(room, { player }) {
      if (player === up(room) && room.data.phase === 'aiming') begin(room, 'aiming', DROPPED_MS);
    },
    onResume(room, { player }) {
      equip(room, player);
      if (player === up(room) && room.data.phase === 'aiming') begin(room, 'aiming', TURN_MS);
    },
    onLeave(room, { player }) {
      tidy(room);
      if (player.id === room.data.turn) nextTurn(room);
    },
    onRelease: (_room, { object, player }) => void object.attach(player.id, 'belt'),

    canStrike(room, { player }) {
      const golfer = up(room);
      if (player !== golfer) return golfer ? `It is ${golfer.name}’s turn.` : 'This hole is over.';
      return room.data.phase === 'aiming' || 'Let the ball stop first.';
    },
    onStrike(room, { player }) {
      player.setData({ strokes: player.data.strokes + 1 });
      begin(room, 'rolling', 20_000);
    },
    onEnter(room) {
      if (room.data.phase === 'rolling') endStroke(room, 'holed');
    },
    onRest(room, { object }) {
      if (object.kind !== 'ball') return;
      const lost = offCourse(object.position);
      if (room.data.phase === 'rolling') endStroke(room, lost ? 'lost' : 'stopped');
      // A sail or the pendulum has knocked it off, which costs nothing.
      else if (room.data.phase === 'aiming' && lost) object.move({ position: up(room)?.data.lie ?? TEE });
    },

    onTimer(room) {
      const party = [...room.players.values()];
      const { phase } = room.data;
      if (phase === 'rolling') endStroke(room, 'lost');
      else if (phase === 'pause' || up(room)?.away) nextTurn(room);
      else if (phase === 'aiming' && party.length > 1) endStroke(room, 'late');
      else if (phase !== 'aiming') {
        room.stopRecording();
        room.setData({ phase: 'closed' });
        const next = holes[number] ? room.name.replace(/\d/, `${number + 1}`) : 'clubhouse';
        if (party.length > 0) room.transfer(party, phase === 'over' ? next : 'clubhouse');
      }
    },
    onTransferDone(room, { to, error }) {
      if (error) begin(room, to === 'clubhouse' ? 'closed' : 'over', 5000);
    },
  });
}
