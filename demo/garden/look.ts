import type { RoomObject } from 'handhold';
import type { Room } from 'handhold/client';
import { CircleGeometry, ConeGeometry, Group, IcosahedronGeometry, type Object3D, TorusGeometry } from 'three';
import { batched } from '../client/batch.ts';
import { animated, block, COLOR, part, post, surface } from '../client/paint.ts';
import { sign } from '../client/pictures.ts';
import { cloud } from '../stations/courtyard/look.ts';
import { doorwayTo } from '../stations/doorway/look.ts';
import { toys } from '../stations/toys/look.ts';
import { type GardenWorld, HEDGE, SIDE, WELL } from './world.ts';

const leafy = (color: string): ReturnType<typeof surface> => surface(color, { flatShading: true });
const [DARK, LIGHT, PINK, PALE] = [leafy('#3f7d45'), leafy('#549650'), leafy('#f4a6bd'), leafy('#fbd0dc')];
const PETALS = [COLOR.cream, COLOR.red, '#ffd23f', '#9b7be0', COLOR.orange];
const STONE = '#e4dccb';

/** The same scatter on every visit: from 0 up to 1. */
const noise = (i: number): number => Math.abs(Math.sin(i * 12.9898) * 43758.5453) % 1;
const disc = (radius: number, sides = 40): CircleGeometry => new CircleGeometry(radius, sides).rotateX(-Math.PI / 2);

function lawn(): Object3D {
  const stripes = Array.from({ length: SIDE }, (_, i) =>
    block([1, 0.4, SIDE + 2], i % 2 ? '#86bf5c' : '#79b553', [i - (SIDE - 1) / 2, 0, 0]),
  );
  const steps = [0.95, 1.65, 2.35, 3.05].map((z, i) =>
    part(disc(0.3, 7).rotateY(i), STONE, [0.1 * (-1) ** i, 0.206, z]),
  );
  const hills = Array.from({ length: 11 }, (_, i) => {
    const hill = new IcosahedronGeometry(9 + 4 * noise(i), 2).scale(1.3, 0.62, 1.3);
    const at = [34 * Math.sin(i * 0.571), -1.5, 34 * Math.cos(i * 0.571)] as const;
    return Object.assign(part(hill, i % 2 ? '#9cc98a' : '#b2d6a0', at), { castShadow: false });
  });
  return new Group().add(
    ...stripes,
    ...steps,
    ...hills,
    part(disc(1.25), STONE, [WELL.position[0], 0.206, WELL.position[2]]),
    cloud(-14, 13, -30),
    cloud(12, 15, -34),
    cloud(6, 13, 32),
  );
}

/** One side's hedge and flower bed, seen from the lawn along -Z. */
function border(side: number): Object3D {
  const z = -(SIDE + HEDGE.depth) / 2;
  const whole = new Group().add(
    block([SIDE + 2 * HEDGE.depth, HEDGE.height, HEDGE.depth], DARK, [0, HEDGE.height / 2, z]),
  );
  const isClear = (x: number): boolean => side !== 2 || Math.abs(x) > 1.15;
  for (let i = 0; i <= 16; i++) {
    const x = (i / 16 - 0.5) * (SIDE + HEDGE.depth);
    const size = 0.42 + 0.12 * noise(i + 20 * side);
    if (isClear(x)) whole.add(part(new IcosahedronGeometry(size, 1), i % 2 ? DARK : LIGHT, [x, HEDGE.height - 0.1, z]));
  }
  for (let i = 0; i < 64; i++) {
    const n = i + 100 * side;
    const [x, out, height] = [(i / 63 - 0.5) * (SIDE - 0.4), 0.15 + 0.45 * noise(n), 0.25 + 0.3 * noise(n + 0.5)];
    if (!isClear(x)) continue;
    whole.add(
      part(new ConeGeometry(0.07, height, 4), LIGHT, [x, height / 2, out - SIDE / 2]),
      part(new IcosahedronGeometry(0.06), PETALS[(i >> 2) % PETALS.length] as string, [x, height, out - SIDE / 2]),
    );
  }
  return whole.rotateY((side * Math.PI) / 2);
}

function tree(): Object3D {
  const crowns = Array.from({ length: 7 }, (_, i) => {
    const out = i === 0 ? 0 : 0.7;
    const at = [out * Math.sin(i * 1.05), i === 0 ? 1.75 : 1.05 + 0.3 * noise(i), out * Math.cos(i * 1.05)] as const;
    return part(new IcosahedronGeometry(i === 0 ? 0.85 : 0.58, 1), i % 2 ? PINK : PALE, at);
  });
  return new Group().add(post(0.12, 3, COLOR.walnut), ...crowns);
}

function well(room: Room<GardenWorld>): Object3D {
  const { radius, height } = WELL;
  const stonework = new Group().add(
    post(radius + 0.09, height - 0.06, COLOR.blush, [0, height / 2 - 0.03, 0]),
    part(new TorusGeometry(radius, 0.1, 8, 32).rotateX(Math.PI / 2), COLOR.cream, [0, height - 0.04, 0]),
    part(disc(radius), surface('#3aa7d8', { roughness: 0.15 }), [0, height - 0.05, 0]),
  );
  const count = sign('', 0.21, COLOR.cream, [0, 1.45, -0.7], { width: 9, backing: COLOR.ink });
  const pole = post(0.025, 1.36, COLOR.walnut, [0, 0.68, -0.74]);
  return animated(new Group().add(batched(stonework.add(pole)), count), () => {
    const { wishes } = room.data;
    count.text = wishes === 0 ? 'Toss a ball in, and wish' : `${wishes} ${wishes === 1 ? 'wish' : 'wishes'} made`;
  });
}

export function gardenMesh(object: RoomObject<GardenWorld>, room: Room<GardenWorld>): Object3D | undefined {
  if (object.kind === 'ball') return toys.ball?.(object as never, room as never);
  if (object.kind === 'lawn') return batched(lawn());
  if (object.kind === 'hedges') return batched(new Group().add(...[0, 1, 2, 3].map(border)));
  if (object.kind === 'tree') return batched(tree());
  if (object.kind === 'well') return well(room);
  return object.kind === 'doorway' ? doorwayTo('COURTYARD', COLOR.blush, '#ffd98a') : undefined;
}
