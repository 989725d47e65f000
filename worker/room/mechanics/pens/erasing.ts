import type { Refusal } from '../../../../shared/api/reasons.ts';
import { passesWithin, pointsOf } from '../../../../shared/mechanics/pens/stroke.ts';
import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { RequestHandler } from '../../state/mechanic.ts';
import type { Book, Entry } from './book.ts';
import { markOf, SLACK } from './trail.ts';

/** An eraser takes what it has passed since its client's last frame. */
const SWEEP = 0.4;

interface Plan {
  readonly entry: Entry;
  readonly eraser: LiveObject | null;
}

/** Players erase their own strokes from anywhere. Another's needs an eraser that takes those, and is at it. */
export function eraseHandler(room: Parts<'scene' | 'lag' | 'rules'>, book: Book): RequestHandler<'erase', Plan> {
  return {
    check({ player, request: { stroke, hand } }): Refusal | Plan {
      const isOwn = (entry: Entry): boolean => entry.player === player.number;
      const entry = stroke === null ? [...book.entries.values()].findLast(isOwn) : book.entries.get(stroke);
      if (!entry) return 'InvalidTarget';
      if (hand === null) return isOwn(entry) ? { entry, eraser: null } : 'NotOwner';
      const eraser = player.sources[hand]?.held;
      const settings = eraser?.kind.eraser;
      if (!eraser || !settings || !(settings.others || isOwn(entry))) return 'NotOwner';
      const frame = room.scene.get(entry.object);
      const { tips } = markOf(room, player, eraser, frame);
      const reach = (settings.radius * eraser.scale + entry.ink.width + SLACK + SWEEP) / (frame?.scale ?? 1);
      return tips.some((tip) => passesWithin(pointsOf(entry), tip, reach)) ? { entry, eraser } : 'NotReachable';
    },
    allowed: ({ player }, { entry, eraser }) =>
      room.rules.ask('canErase', { stroke: entry.view, player: player.view, eraser: eraser?.view ?? null }),
    apply({ player }, { entry, eraser }): undefined {
      book.erase([entry]);
      room.rules.notify('onErase', { stroke: entry.view, player: player.view, eraser: eraser?.view ?? null });
    },
  };
}
