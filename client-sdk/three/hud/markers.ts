import {
  Color,
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  RingGeometry,
  type Sprite,
  Vector3,
} from 'three';
import type { PlayerId } from '../../../shared/api/names.ts';
import type { Room } from '../../core/api.ts';
import { nameLabel } from '../label.ts';

const THEIRS = '#2f7fe8';
const CLOSING_MS = 140;
const eyes = new Vector3();

/** Marks the player's best candidate, the player's lock, and other players' locks. */
export class LockMarkers {
  readonly group = Object.assign(new Group(), { name: 'handhold-locks' });
  readonly #room: Room;
  readonly #parts: { dispose(): void }[] = [];
  readonly #soft = this.#reticle(0.3, 0.026, 0.45, '#ffffff');
  readonly #hard = this.#reticle(0.3, 0.045, 0.7, '#ff4a1c');
  readonly #ring = this.#reticle(0.38, 0.018, 1, THEIRS);
  readonly #theirs = new Map<PlayerId, { marker: Object3D; label: Sprite }>();
  #locked: { target: string | null; sinceMs: number } = { target: null, sinceMs: 0 };

  constructor(room: Room) {
    this.#room = room;
    this.group.add(this.#soft, this.#hard);
  }

  update(timeMs: number): void {
    const { me, players } = this.#room;
    const { lockTarget, softTarget } = me;
    eyes.fromArray(me.head.position);
    if (lockTarget !== this.#locked.target) this.#locked = { target: lockTarget, sinceMs: timeMs };
    this.#place(this.#soft, softTarget === lockTarget ? null : softTarget);
    this.#place(this.#hard, lockTarget);
    const closed = Math.min(1, (timeMs - this.#locked.sinceMs) / CLOSING_MS);
    this.#hard.rotateZ(timeMs / 900).scale.setScalar(MathUtils.lerp(1.7, 1, closed));

    for (const { id, name, lockTarget } of players.values())
      if (lockTarget && id !== me.id && !this.#theirs.has(id)) this.#mark(id, name);
    const taken = new Map<string, number>();
    for (const [id, { marker, label }] of this.#theirs) {
      const target = players.get(id)?.lockTarget;
      if (!target) {
        this.#unmark(id);
        continue;
      }
      // Names stack up when several players have one target.
      const below = taken.get(target) ?? 0;
      taken.set(target, below + 1);
      label.position.y = 0.5 + 0.16 * below;
      this.#place(marker, target);
    }
  }

  dispose(): void {
    for (const id of this.#theirs.keys()) this.#unmark(id);
    for (const part of this.#parts) part.dispose();
    this.group.removeFromParent();
  }

  /** Four arcs, each `share` of a quarter, drawn over whatever hides the target. */
  #reticle(radius: number, width: number, share: number, color: string): Object3D {
    const quarter = Math.PI / 2;
    const arc = new RingGeometry(radius, radius + width, 10, 1, ((1 - share) * quarter) / 2, share * quarter);
    const material = new MeshBasicMaterial({ color, transparent: true, depthTest: false, toneMapped: false });
    this.#parts.push(arc, material);
    return new Group().add(...[0, 1, 2, 3].map((i) => new Mesh(arc, material).rotateZ(i * quarter)));
  }

  #place(marker: Object3D, target: string | null): void {
    const { objects, players, me } = this.#room;
    // A ring round the player's own head would fill the view.
    const at = target === me.id ? undefined : (objects.get(target) ?? players.get(target as PlayerId)?.head);
    marker.visible = at !== undefined;
    if (!at) return;
    marker.position.fromArray(at.position);
    marker.lookAt(eyes);
  }

  #mark(id: PlayerId, name: string): void {
    const label = nameLabel(name, new Color(THEIRS));
    const marker = new Group().add(this.#ring.clone(), label);
    label.material.depthTest = false;
    this.#theirs.set(id, { marker, label });
    this.group.add(marker);
  }

  #unmark(id: PlayerId): void {
    const { marker, label } = this.#theirs.get(id) as { marker: Object3D; label: Sprite };
    label.material.map?.dispose();
    label.material.dispose();
    marker.removeFromParent();
    this.#theirs.delete(id);
  }
}
