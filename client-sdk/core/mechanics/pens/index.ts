import type { Answer } from '../../../../shared/api/reasons.ts';
import type { LiveStroke, Stroke } from '../../../../shared/api/strokes.ts';
import { DEFAULT_INK, inkWith } from '../../../../shared/mechanics/pens/ink.ts';
import { StrokeReplica } from '../../../../shared/mechanics/pens/replica.ts';
import { strokeDigests, strokeId, strokeNumber, strokeView } from '../../../../shared/mechanics/pens/stroke.ts';
import { expected } from '../../../../shared/world/basic-fields.ts';
import type { Hand } from '../../api.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import type { Intent } from '../../prediction.ts';
import type { LocalSource, ShownObject } from '../../state.ts';
import { Echoes } from './echoes.ts';
import { OwnLines } from './own-lines.ts';
import { Rubbing } from './rubbing.ts';
import { Writing } from './writing.ts';
import '../../../index.ts';

export { pensDefinition as definition } from '../../../../shared/mechanics/pens/definition.ts';
export { pensSchema as schema } from '../../../../shared/mechanics/pens/schema.ts';

export function create(client: Client): ClientMechanic {
  const { world, scene, me, events, prediction } = client;
  const strokes = new Map<string, Stroke>();
  const replica = new StrokeReplica((data, isAdded) => {
    const stroke = strokes.get(strokeId(data.number)) ?? strokeView(world, data);
    if (isAdded) strokes.set(stroke.id, stroke);
    else strokes.delete(stroke.id);
    events.emit(isAdded ? 'drawn' : 'erased', { stroke });
  });
  const own = new OwnLines(client);
  const echoes = new Echoes(client, replica);
  const hands = me.sources.map(createHand);

  function createHand(source: LocalSource): { press(isDown: boolean): void; update(): void } {
    const hand = client.hands[source.index] as Hand;
    const writing = new Writing(client, source, own);
    const rubbing = new Rubbing(client, source, replica);
    /** What the hand held as its trigger went down. */
    let pressed: ShownObject | null = null;
    function update(): void {
      if (pressed !== source.held) pressed = null;
      writing.update(!!pressed);
      rubbing.update(!!pressed);
    }
    // The room must have the end of a stroke while the pen is still in the hand.
    const { release, cancel } = hand;
    const lift = (): void => client.act(() => writing.lift());
    hand.release = (velocity) => lift() ?? release(velocity);
    hand.cancel = (reason) => lift() ?? cancel(reason);
    return {
      update,
      press(isDown): void {
        // The pose that the trigger came up at is the stroke's last.
        if (pressed) update();
        pressed = isDown ? source.held : null;
        update();
      },
    };
  }

  function draw(name: string, isDown: boolean): void {
    const hand = hands[world.sources.indexOf(name)] ?? expected('draw', 'the name of a source', name);
    client.act(() => hand.press(isDown));
  }

  function erase(id?: string): Promise<Answer> {
    const request = { type: 'erase', stroke: id === undefined ? null : strokeNumber(id), hand: null } as const;
    return client.act(() => prediction.submit({ type: 'erase', source: null, target: null }, request));
  }

  function setInk(id: string, given: unknown): Promise<Answer<string>> {
    const pen = scene.byId.get(id);
    const ink = inkWith(pen?.view.ink ?? DEFAULT_INK, given, 'setInk');
    const intent: Intent = { type: 'setInk', source: null, target: id, object: pen };
    if (!pen?.kind.pen) return prediction.refuse(intent, 'InvalidTarget');
    const overlay = (shown: ShownObject): void => void Object.assign(shown, { ink });
    return prediction.submit({ ...intent, overlay }, { type: 'setInk', object: pen.index, ink });
  }

  return {
    api: {
      strokes,
      get liveStrokes(): LiveStroke[] {
        return [...echoes.views(), ...[...own.lines].map(({ view }) => view)];
      },
      draw,
      erase,
      setInk: (id, ink) => client.act(() => setInk(id, ink)),
    },
    records: {
      drawn(record): void {
        const draft = replica.drawn(record);
        if (draft && record.player !== me.number) echoes.hear(draft, record);
        else if (draft && record.number !== undefined) own.finished(draft);
      },
      strokes: (record) => replica.listed(record),
      erased: (record) => replica.erased(record),
    },
    digests: () => strokeDigests(replica.strokes.values()),
    update(): void {
      for (const hand of hands) hand.update();
      own.resend();
      echoes.update();
    },
    onHandButton({ name }, button, isDown): boolean {
      const kind = me.sources[world.sources.indexOf(name)]?.held?.kind;
      const hasTool = !!(kind?.pen ?? kind?.eraser);
      if (button === 'interact') draw(name, isDown);
      if (button === 'stick' && isDown && hasTool) void erase();
      return hasTool && (button === 'stick' || (button === 'interact' && !kind?.interact));
    },
  };
}
