import {
  type BufferGeometry,
  CapsuleGeometry,
  Color,
  CylinderGeometry,
  Group,
  LatheGeometry,
  type Material,
  Mesh,
  MeshStandardMaterial,
  Quaternion,
  SphereGeometry,
  Vector2,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Player } from '../../shared/api/views.ts';
import type { Avatar } from './avatars.ts';
import { Fingers } from './fingers.ts';
import { nameLabel } from './label.ts';
import { showSpeech } from './speech.ts';

const COLORS = [0x2f9e8f, 0xef6f4c, 0x4f7fe0, 0xf2b33d, 0xa56bd6, 0x6bb24a, 0xe45f9b, 0x39b5d8];
/** Radius and height, from the waist up to the neck. */
const TORSO = [0, -0.78, 0.06, -0.76, 0.11, -0.69, 0.16, -0.52, 0.195, -0.36, 0.185, -0.28, 0.13, -0.22, 0, -0.19];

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

/** The default avatar. A player has the same colour on every client. */
export function plainFigure(player: Player): Avatar {
  const color = new Color(COLORS[Number.parseInt(player.id.slice(1), 10) % COLORS.length] ?? COLORS[0]);
  const suit = new MeshStandardMaterial({ color, roughness: 0.55 });
  const shell = new MeshStandardMaterial({ color: 0xf6f1e7, roughness: 0.45 });
  const glass = new MeshStandardMaterial({ color: 0x151a26, roughness: 0.2 });
  const light = new MeshStandardMaterial({ emissive: 0xbff4ff });
  const label = nameLabel(player.name, color);
  const owned: { dispose(): void }[] = [suit, shell, glass, light, label.material];

  function part(geometry: BufferGeometry, material: Material, x: number, y: number, z: number): Mesh {
    const mesh = new Mesh(geometry, material);
    mesh.position.set(x, y, z);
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
      part(mergeGeometries([palm, thumb, ...fingers, ...tips]).rotateX(-Math.PI / 4), shell, 0, 0, 0),
      part(cuff.rotateX(-Math.PI / 4), suit, 0, 0, 0),
    );
  }

  const outline = Array.from({ length: TORSO.length / 2 }, (_, i) => new Vector2().fromArray(TORSO, i * 2));
  const visor = new CapsuleGeometry(0.058, 0.1, 6, 16).rotateZ(Math.PI / 2);
  const head = new Group().add(
    part(new SphereGeometry(0.135, 24, 16).scale(1.05, 1, 1), shell, 0, 0, 0.05),
    part(visor, glass, 0, 0, -0.045),
  );
  for (const side of [-1, 1]) {
    head.add(part(new CapsuleGeometry(0.011, 0.018, 3, 8), light, side * 0.04, 0, -0.097));
    head.add(part(new SphereGeometry(0.05, 14, 10).scale(0.5, 1, 1), suit, side * 0.135, 0, 0.05));
  }
  label.position.set(0, 0.29, 0.05);
  const body = new Group().add(part(new LatheGeometry(outline, 24).scale(1, 1, 0.72), suit, 0, 0, 0.08), label);
  const gloves = { left: glove(-1), right: glove(1) };
  const hands = { left: new Group().add(gloves.left), right: new Group().add(gloves.right) };
  const tracked: { left?: Fingers; right?: Fingers } = {};
  const speech = showSpeech(head, label, glass);
  owned.push(speech);
  return {
    head,
    body,
    speak: speech.speak,
    ...hands,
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
