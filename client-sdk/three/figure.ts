import {
  BufferAttribute,
  type BufferGeometry,
  CapsuleGeometry,
  Color,
  type ColorRepresentation,
  CylinderGeometry,
  Group,
  LatheGeometry,
  type Material,
  Mesh,
  MeshStandardMaterial,
  Quaternion,
  SphereGeometry,
  TorusGeometry,
  Vector2,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Player } from '../../shared/api/views.ts';
import type { Avatar } from './avatars.ts';
import { Fingers } from './fingers.ts';
import { nameLabel } from './label.ts';
import { Sleeves } from './sleeves.ts';
import { showSpeech } from './speech.ts';

const COLORS = [0x2f9e8f, 0xef6f4c, 0x4f7fe0, 0xf2b33d, 0xa56bd6, 0x6bb24a, 0xe45f9b, 0x39b5d8];
/** Radius and height, from the waist up to the neck. */
const TORSO = [
  0, -0.76, 0.08, -0.75, 0.13, -0.71, 0.148, -0.63, 0.142, -0.52, 0.165, -0.36, 0.172, -0.27, 0.15, -0.215, 0.07, -0.18,
  0, -0.175,
];
/** A toy's colour, since nothing is known of the player's own. */
const SKIN = 0xf6e7cf;
const INK = 0x231d26;

/** A finger's bone between two points of a right hand, mirrored when `side` is -1. */
function bone(radius: number, from: number[], to: number[], side: number): BufferGeometry {
  const mirror = new Vector3(side, 1, 1);
  const start = new Vector3().fromArray(from).multiply(mirror);
  const span = new Vector3().fromArray(to).multiply(mirror).sub(start);
  return new CapsuleGeometry(radius, span.length(), 3, 8)
    .translate(0, span.length() / 2, 0)
    .applyQuaternion(new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), span.normalize()))
    .translate(start.x, start.y, start.z);
}

/** Gives a piece its colour, so that pieces of many colours take one draw call. */
function paint(geometry: BufferGeometry, color: ColorRepresentation): BufferGeometry {
  const rgb = new Color(color).toArray();
  const colors = Float32Array.from(
    { length: 3 * geometry.getAttribute('position').count },
    (_, i) => rgb[i % 3] as number,
  );
  return geometry.setAttribute('color', new BufferAttribute(colors, 3));
}

function blob(width: number, height: number, depth: number): BufferGeometry {
  return new SphereGeometry(1, width > 0.05 ? 24 : 10, width > 0.05 ? 16 : 8).scale(width, height, depth);
}

/** Its origin is between the eyes. */
function face(color: Color): BufferGeometry {
  const hair = new SphereGeometry(1, 24, 10, 0, 2 * Math.PI, 0, 1.62).rotateX(0.55).scale(0.12, 0.136, 0.128);
  const smile = new TorusGeometry(0.036, 0.004, 5, 12, 1.9).rotateZ(-Math.PI / 2 - 0.95).rotateX(-0.45);
  return mergeGeometries([
    paint(blob(0.112, 0.13, 0.118).translate(0, -0.005, 0.045), SKIN),
    paint(hair.translate(0, 0, 0.045), color.clone().multiplyScalar(0.3)),
    paint(blob(0.013, 0.012, 0.012).translate(0, -0.026, -0.072), SKIN),
    paint(smile.translate(0, -0.04, -0.071), INK),
    ...[-1, 1].flatMap((side) => [
      paint(blob(0.012, 0.017, 0.008).translate(side * 0.04, 0.004, -0.063), INK),
      paint(blob(0.004, 0.004, 0.003).translate(side * 0.04 - 0.003, 0.011, -0.07), 0xffffff),
      paint(blob(0.012, 0.024, 0.018).translate(side * 0.111, -0.015, 0.045), SKIN),
    ]),
  ]);
}

function torso(color: Color): BufferGeometry {
  const outline = Array.from({ length: TORSO.length / 2 }, (_, i) => new Vector2().fromArray(TORSO, i * 2));
  return mergeGeometries([
    paint(new LatheGeometry(outline, 24).scale(1, 1, 0.66), color),
    paint(new CylinderGeometry(0.042, 0.048, 0.12, 14).translate(0, -0.14, -0.01), SKIN),
    paint(new TorusGeometry(0.054, 0.014, 6, 18).rotateX(Math.PI / 2).translate(0, -0.178, -0.008), SKIN),
  ]).translate(0, 0, 0.08);
}

/** The default avatar. A player has the same colour on every client. */
export function plainFigure(player: Player): Avatar {
  const color = new Color(COLORS[Number.parseInt(player.id.slice(1), 10) % COLORS.length] ?? COLORS[0]);
  const suit = new MeshStandardMaterial({ color, roughness: 0.55 });
  const shell = new MeshStandardMaterial({ color: SKIN, roughness: 0.45 });
  const lips = new MeshStandardMaterial({ color: INK });
  const painted = new MeshStandardMaterial({ vertexColors: true, roughness: 0.55 });
  const label = nameLabel(player.name, color);
  const owned: { dispose(): void }[] = [suit, shell, lips, painted, label.material];

  function part(geometry: BufferGeometry, material: Material): Mesh {
    const mesh = new Mesh(geometry, material);
    mesh.castShadow = true;
    owned.push(geometry);
    return mesh;
  }

  // Modelled as for a handshake along -Z, then pitched into WebXR's grip space.
  function glove(side: number): Group {
    const fingers = [0.027, 0.009, -0.009, -0.027].map((y, i) =>
      bone(0.0095, [0.022, y, -0.02], [0.012, y * 1.15, -0.066 + i * 0.005], side),
    );
    const tips = [0.027, 0.009, -0.009, -0.027].map((y, i) =>
      bone(0.009, [0.012, y * 1.15, -0.066 + i * 0.005], [-0.014, y * 1.15, -0.08 + i * 0.008], side),
    );
    const palm = new SphereGeometry(0.046, 16, 12).scale(0.45, 0.92, 1.05).translate(side * 0.02, 0, 0.004);
    const thumb = bone(0.0115, [0.014, 0.022, 0.018], [-0.014, 0.05, -0.022], side);
    const cuff = new CylinderGeometry(0.034, 0.028, 0.03, 18)
      .rotateX(Math.PI / 2)
      .scale(0.8, 1, 1)
      .translate(side * 0.02, 0, 0.054);
    return new Group().add(
      part(mergeGeometries([palm, thumb, ...fingers, ...tips]).rotateX(-Math.PI / 4), shell),
      part(cuff.rotateX(-Math.PI / 4), suit),
    );
  }

  const head = new Group().add(part(face(color), painted));
  const arms = new Sleeves(suit);
  label.position.set(0, 0.29, 0.05);
  const body = new Group().add(part(torso(color), painted), arms.mesh, label);
  const gloves = { left: glove(-1), right: glove(1) };
  const hands = { left: new Group().add(gloves.left), right: new Group().add(gloves.right) };
  const tracked: { left?: Fingers; right?: Fingers } = {};
  const speech = showSpeech(head, label, lips);
  owned.push(speech, arms);
  return {
    head,
    body,
    speak: speech.speak,
    ...hands,
    update({ room, player, seconds }): void {
      if (!body.visible) return;
      arms.pose(0, body, player.left, room.joints(player.id, 'left'), seconds);
      arms.pose(1, body, player.right, room.joints(player.id, 'right'), seconds);
    },
    fingers(side, joints): void {
      if (joints && !tracked[side]) {
        tracked[side] = new Fingers(shell);
        hands[side].add(tracked[side].group);
        owned.push(tracked[side]);
      }
      gloves[side].visible = !joints;
      if (tracked[side]) tracked[side].group.visible = !!joints;
      if (joints) tracked[side]?.pose(joints, hands[side]);
    },
    dispose(): void {
      label.material.map?.dispose();
      for (const resource of owned) resource.dispose();
    },
  };
}
