import type { Player, ReadonlyVec3 } from 'handhold';
import { textBoard } from 'handhold/three';
import { BoxGeometry, CylinderGeometry, Group, Mesh, MeshBasicMaterial, Vector3 } from 'three';
import { COLOURS, part } from './looks.ts';
import { BALL_RADIUS, type clubhouse, type Hole, holes, LOOKS } from './world.ts';

type Golfer = Pick<Player<typeof clubhouse>, 'id' | 'name' | 'data'>;
/** A room, or a replay of one. */
type Shown = { readonly players: ReadonlyMap<string, Golfer> };

const total = ({ data }: Golfer) => data.card.reduce((sum, { strokes }) => sum + strokes, 0);

export type Signs = ReturnType<typeof clubhouseSigns>;

function signs() {
  const group = new Group();
  const boards: { dispose(): void }[] = [];
  function board(text: string, width: number, height: number, at: [number, number, number], lineHeight = height) {
    const made = textBoard({ text, width, height, lineHeight, background: '#17402b', color: '#fff6dc' });
    made.position.set(...at);
    group.add(made);
    boards.push(made);
    return made;
  }
  function dispose() {
    for (const made of boards) made.dispose();
    group.removeFromParent();
  }
  return { group, board, dispose };
}

export function clubhouseSigns(room: Shown) {
  const { group, board, dispose } = signs();
  board('MINI GOLF', 3, 0.55, [0, 2.5, -3.97]);
  board('Tee off', 0.46, 0.2, [-0.4, 1.02, -2.11]);
  board('Replay', 0.46, 0.2, [0.4, 1.02, -2.11]);
  const scores = board('', 3, 1.1, [0, 1.62, -3.97], 0.2);
  function update() {
    const finished = [...room.players.values()].filter(({ data }) => data.card.length === holes.length);
    const lines = finished
      .sort((a, b) => total(a) - total(b))
      .map(
        (golfer) => `${golfer.name}:  ${golfer.data.card.map(({ strokes }) => strokes).join(' + ')} = ${total(golfer)}`,
      );
    scores.text =
      lines.slice(0, 5).join('\n') ||
      'Three holes, one to four players.\nGather on the round green,\nand press the red button.';
  }
  return { group, dispose, update };
}

/** The scoreboard, and a marker for each ball that waits for its turn. */
export function holeSigns(room: Shown & { readonly data: { turn: string | null } }, hole: Hole) {
  const { group, board, dispose } = signs();
  const index = holes.indexOf(hole);
  const [x, z] = [-3.9, hole.cup[2] - 0.6];
  board(`${index + 1}. ${hole.title}, par ${hole.par}`, 2, 0.3, [x, 1.6, z], 0.2);
  const scores = board('', 2, 0.9, [x, 0.97, z], 0.18);
  group.add(part(new BoxGeometry(2.12, 1.35, 0.05), '#a8703f', x, 1.13, z - 0.03));
  for (const side of [-0.9, 0.9])
    group.add(part(new BoxGeometry(0.08, 0.6, 0.05), '#a8703f', x + side, 0.16, z - 0.03));
  const markers = LOOKS.map((look) => part(new CylinderGeometry(0.04, 0.04, 0.012), COLOURS[look]));
  group.add(...markers);

  function update() {
    const party = [...room.players.values()];
    const line = (golfer: Golfer) => {
      const done = golfer.data.card.length > index;
      return `${golfer.id === room.data.turn ? '▶ ' : ''}${golfer.name}: ${golfer.data.strokes}${done ? ' ✓' : ''} (total ${total(golfer) + (done ? 0 : golfer.data.strokes)})`;
    };
    scores.text = party.map(line).join('\n');
    for (const [seat, marker] of markers.entries()) {
      const golfer = party.find(({ data }) => data.look === LOOKS[seat] && data.card.length === index);
      marker.visible = !!golfer;
      if (golfer) marker.position.fromArray(golfer.data.lie).y -= BALL_RADIUS;
    }
  }
  return { group, dispose, update };
}

/** A dotted line from the ball to the cursor. */
export function aimLine() {
  const geometry = new CylinderGeometry(0.014, 0.014, 0.004);
  const material = new MeshBasicMaterial({ color: 'white', depthTest: false, transparent: true, opacity: 0.8 });
  const dots = Array.from({ length: 14 }, () => new Mesh(geometry, material));
  const mesh = new Group().add(...dots);
  dots.at(-1)?.scale.setScalar(3);
  function show(from: ReadonlyVec3, to: ReadonlyVec3) {
    mesh.visible = true;
    for (const [index, dot] of dots.entries())
      dot.position.fromArray(from).lerp(new Vector3(...to), (index + 1) / dots.length);
  }
  function hide() {
    mesh.visible = false;
  }
  hide();
  return { mesh, show, hide };
}
