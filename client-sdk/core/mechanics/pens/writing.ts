import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Ink } from '../../../../shared/api/strokes.ts';
import { newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { MAX_WALK, pointIn, tipOf } from '../../../../shared/mechanics/pens/stroke.ts';
import type { Client } from '../../core.ts';
import type { LocalSource, ShownObject } from '../../state.ts';
import { findContact } from './contact.ts';
import type { Line } from './line.ts';
import type { OwnLines } from './own-lines.ts';

const SEND_MS = 150;
const MAX_UNSEEN = 0.15;
/** A stroke ends after standing still this long, so that the room can store it and sleep. */
const REST_MS = 10_000;

/** Decides where the strokes of one hand's pen begin and end. */
export class Writing {
  readonly #client: Client;
  readonly #source: LocalSource;
  readonly #lines: OwnLines;
  #line: Line | null = null;
  #canvas: ShownObject | null = null;
  /** Where the eyes were as the line began, in its frame. */
  #eyes = newVec3();
  /** The tip at the last packet, and at the last frame. */
  #shown = newVec3();
  #last = { point: newVec3(), timeMs: 0 };
  #epoch = 0;
  #sentMs = 0;
  /** A press that has been on a canvas leaves no line in the air between two letters. */
  #hasTouched = false;
  #restsAt: Vec3 | null = null;

  constructor(client: Client, source: LocalSource, lines: OwnLines) {
    this.#client = client;
    this.#source = source;
    this.#lines = lines;
  }

  update(isPressed: boolean): void {
    const { scene, me, nowMs, input } = this.#client;
    const pen = this.#source.held;
    const settings = pen?.kind.pen;
    this.#hasTouched &&= isPressed;
    if (!pen || !settings || !(isPressed || settings.touch)) return this.lift();
    const contact = findContact(scene, pen, me.head.position, this.#canvas);
    this.#canvas = contact?.canvas ?? null;
    this.#hasTouched ||= isPressed && !!contact;
    if (!contact && !(isPressed && settings.air && !this.#hasTouched)) return this.lift();
    const frame = contact?.canvas ?? scene.get(me.frame?.index);
    const point = pointIn(frame, contact?.point ?? tipOf(pen));
    const eyes = pointIn(frame, me.head.position);
    const size = frame?.scale ?? 1;
    if (this.#restsAt && vec3.distance(this.#restsAt, point) * size < 0.002) return;
    this.#restsAt = null;

    const line = this.#line;
    if (line) {
      const { start } = line;
      const isSame = start.pen === pen.index && start.object === (frame?.index ?? null) && start.onCanvas === !!contact;
      // After a refusal nothing more is drawn in that place until the pen is lifted.
      if (isSame && line.state === 'over') return;
      const follows = isSame && this.#epoch === me.epoch && !(input.jumped && this.#client.online);
      if (follows) line.add(point, nowMs);
      if (follows) this.#showPoses(point, size);
      const isNear = vec3.distance(this.#eyes, eyes) * size < MAX_WALK;
      // Offline, a line goes on growing, and is sent whole later.
      const isOpen = line.state === 'open' || !this.#client.online;
      const goesOn = follows && isOpen && isNear && !line.isFull && isSameInk(start.ink, pen.view.ink);
      if (goesOn && nowMs - line.movedMs < REST_MS) return this.#sendIfDue(line);
      this.#end();
      if (goesOn) this.#restsAt = point;
      if (goesOn) return;
    }
    this.#line = this.#lines.begin(this.#source.index, pen, frame, !!contact, point);
    this.#eyes = eyes;
    this.#epoch = me.epoch;
    this.#sentMs = nowMs;
    this.#shown = point;
    this.#last = { point, timeMs: nowMs };
  }

  lift(): void {
    this.#end();
    this.#canvas = this.#restsAt = null;
  }

  #end(): void {
    if (this.#line) this.#lines.send(this.#line, true);
    this.#line = null;
  }

  /** The room takes only points near where it has seen the tip, so a quick movement cannot wait for the next packet. */
  #showPoses(point: Vec3, size: number): void {
    const { sender, nowMs, online } = this.#client;
    if (sender.sinceSentMs <= nowMs - this.#last.timeMs + 1) this.#shown = this.#last.point;
    this.#last = { point, timeMs: nowMs };
    if (!online || vec3.distance(this.#shown, point) * size < MAX_UNSEEN) return;
    sender.send(null);
    this.#shown = point;
  }

  #sendIfDue(line: Line): void {
    const { nowMs } = this.#client;
    if (nowMs - this.#sentMs < SEND_MS && !line.isCrowded) return;
    this.#sentMs = nowMs;
    this.#lines.send(line, false);
  }
}

function isSameInk(ink: Ink, other: Ink | null): boolean {
  return ink.color === other?.color && ink.width === other.width;
}
