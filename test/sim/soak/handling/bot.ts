import { vec3 } from 'gl-matrix';
import type { Room } from '../../../../client-sdk/index.ts';
import type { Quat, ReadonlyVec3, ServerRoom, Vec3 } from '../../../../shared/index.ts';
import { newVec3, UP } from '../../../../shared/math/vectors.ts';
import type { Dice } from '../dice.ts';
import { between, gapTo, LEVEL, plus, toLocal, toRoom, turn } from '../world/geometry.ts';
import { isSolid, type Piece, type Scene } from '../world/scene.ts';

export const FRAME_HZ = 60;
/** Longer than a jump takes to reach the room and come back. */
const JUMP_MS = 250;

/** Yields once a frame. */
export type Act<Result = void> = Generator<void, Result, void>;

/** What the bots share. */
export interface Stage {
  readonly scene: Scene;
  readonly dice: Dice;
  readonly server: ServerRoom;
  /** Counts and traces. */
  note(event: string, detail?: string): void;
  shoot(position: Vec3, linear: Vec3): void;
  steer(piece: Piece, speed: number): void;
}

export function* wait(durationMs: number): Act {
  for (let ms = 0; ms < durationMs; ms += 1000 / FRAME_HZ) yield;
}

/** A player's body: a head and a right hand, and at times a left. It looks at the room's own state to aim. */
export class Bot {
  readonly client: Room;
  readonly stage: Stage;
  readonly prisoner: boolean;
  head: Vec3;
  hand: Vec3;
  left: Vec3 | null = null;
  wrist: Readonly<Quat> = LEVEL;
  /** Until then, by the room's clock, what it holds may jump. */
  jumpingUntilMs = 0;
  #yaw = 0;
  #jumped = false;
  #moves = 0;

  constructor(client: Room, stage: Stage, prisoner: boolean) {
    this.client = client;
    this.stage = stage;
    this.prisoner = prisoner;
    this.head = this.eyes;
    this.hand = plus(this.head, [0, -0.3, -0.2]);
    client.on('carried', ({ by }) => this.#shift(newVec3(by)));
    client.on('moved', () => {
      this.#moves++;
      this.#shift(plus(this.eyes, this.head, -1));
      this.#jump();
      this.send();
    });
  }

  get eyes(): Vec3 {
    return newVec3(this.stage.server.players.get(this.client.me.id)?.head.position);
  }

  send(): void {
    const head = { position: this.head, rotation: turn(UP, this.#yaw) };
    const left = this.left && { position: this.left, rotation: LEVEL };
    this.client.setPose({ head, left, right: { position: this.hand, rotation: this.wrist } }, { jumped: this.#jumped });
    this.#jumped = false;
  }

  /** Whether a ball here would be on this bot's side of the vault, and touch no solid or, with `things`, no object. */
  isClear(point: ReadonlyVec3, radius: number, things = false): boolean {
    const { scene, server } = this.stage;
    if (gapTo(scene.vault.inner, toLocal(scene.vault.piece.start, point)) < 0 !== this.prisoner) return false;
    return [...server.objects.values()].every((object) => {
      const piece = scene.pieces.get(object.kind);
      if (!piece) return true;
      const local = toLocal(object, point);
      const closed = piece !== scene.vault.piece && scene.seals.some((seal) => seal.piece === piece);
      if (closed || !isSolid(piece)) return !(things || closed) || vec3.length(local) > piece.form.radius + radius;
      return piece.form.blocks.every((block) => gapTo(block, local) > radius);
    });
  }

  /** Has the rules put the eyes here, which saves the walk. */
  *appear(eyes: Vec3): Act<boolean> {
    if (!this.isClear(eyes, 0.12)) return false;
    this.#jump();
    this.stage.server.players.get(this.client.me.id)?.teleport(plus(eyes, UP, -1.6));
    for (const moves = this.#moves; moves === this.#moves; ) yield;
    return true;
  }

  *teleport(point: Vec3): Act {
    this.#jump();
    let answered = false;
    void this.client.teleport(point).then((answer) => {
      answered = true;
      this.stage.note(`teleport ${answer.ok ? 'ok' : 'refused'}`);
    });
    while (!answered) yield;
  }

  snapTurn(radians: number): void {
    const rotation = turn(UP, radians);
    this.hand = toRoom({ position: this.head, rotation }, plus(this.hand, this.head, -1));
    this.#yaw += radians;
    this.wrist = turn(UP, this.#yaw);
    this.#jumped = true;
    this.#jump();
  }

  *walk(to: ReadonlyVec3, speed: number): Act {
    const way = plus(to, this.head, -1);
    const frames = Math.ceil((vec3.length(way) / speed) * FRAME_HZ);
    for (let frame = 0; frame < frames; frame++) {
      this.#shift(plus([0, 0, 0], way, 1 / frames));
      yield;
    }
  }

  /** Moves the hand in a straight line. A turn of the wrist counts as half a metre a radian. */
  *reach(position: ReadonlyVec3, speed: number, rotation = this.wrist): Act {
    const from = { position: this.hand, rotation: this.wrist };
    const length = vec3.distance(this.hand, position) + (rotation === this.wrist ? 0 : Math.PI / 2);
    const frames = Math.ceil((length / speed) * FRAME_HZ);
    for (let frame = 1; frame <= frames; frame++) {
      const pose = between(from, { position, rotation }, frame / frames);
      [this.hand, this.wrist] = [newVec3(pose.position), pose.rotation];
      yield;
    }
  }

  *grab(id: string, side: 'left' | 'right' = 'right'): Act<boolean> {
    let ok: boolean | undefined;
    this.send();
    void this.client.hands[side].grab(id).then((answer) => {
      ok = answer.ok;
      this.stage.note(`grab ${answer.ok ? 'ok' : answer.reason}`, id);
    });
    while (ok === undefined) yield;
    return ok;
  }

  *release(linear?: Vec3, angular?: Vec3): Act {
    if (!this.client.hands.right.held) return;
    void this.client.hands.right.release(linear && { linear, angular });
    yield* wait(100);
  }

  #shift(by: Vec3): void {
    this.head = plus(this.head, by);
    this.hand = plus(this.hand, by);
  }

  #jump(): void {
    this.jumpingUntilMs = this.stage.server.nowMs + JUMP_MS;
  }
}
