import type { Answer } from '../../../../shared/api/reasons.ts';
import { nearestOnCollider } from '../../../../shared/math/collider.ts';
import { pointToLocal } from '../../../../shared/math/pose.ts';
import { clampLength, newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { checkClimb, isClimbable } from '../../../../shared/mechanics/climbing/check.ts';
import { type Hold, MAX_THROW_OFF } from '../../../../shared/mechanics/climbing/schema.ts';
import { newContact, touches } from '../../../../shared/mechanics/grab/reach.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import { matchesTags } from '../../../../shared/world/tags.ts';
import type { Hand } from '../../api.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { type LocalSource, ownPlayer, type ShownObject, seenTime } from '../../state.ts';
import { Hanging } from './hanging.ts';
import '../../../index.ts';

export { climbingDefinition as definition } from '../../../../shared/mechanics/climbing/definition.ts';
export { climbingSchema as schema } from '../../../../shared/mechanics/climbing/schema.ts';

const contact = newContact();

/** Lets the hands' `grab` and `release` hold on to a kind with `climb`. */
export function create(client: Client): ClientMechanic {
  const { world, scene, me, events, prediction, sender } = client;
  const hanging = new Hanging(client, (source) => void letGo(source, false));
  /** The holds that the game has taken and not let go of, by source and in order. The room's list may lag or outlast them. */
  const wanted = new Map<number, Hold>();
  let isConnected = false;
  const holds = (): Hold[] => [...wanted.values()];
  const holdOf = ({ index }: LocalSource): Hold | undefined => wanted.get(index);
  const isInReach = (source: LocalSource, object: ShownObject): boolean =>
    touches(scene, source, object, object, 0, contact);

  function take(source: LocalSource, object: ShownObject): Promise<Answer<string>> {
    const refusal =
      checkClimb(scene, { number: me.number, holds: holds() }, source, object, prediction.sinceLastMs(source)) ??
      (isInReach(source, object) ? null : 'NotReachable');
    if (refusal && client.checks) return prediction.refuse({ type: 'climb', source, target: object.id }, refusal);
    const point = pointToLocal(newVec3(), object, source.position, object.scale);
    const hold = { source: source.index, object: object.index, point };
    if (!refusal) wanted.set(source.index, hold);
    const answer = ask(source, object, hold);
    hanging.follow(holds());
    return answer;
  }

  function ask(source: LocalSource, object: ShownObject, hold: Hold): Promise<Answer<string>> {
    return prediction.submit<string>(
      {
        type: 'climb',
        source,
        target: object.id,
        cooldown: source,
        overlaySelf(self): void {
          if (holdOf(source) === hold)
            self.holds = [...self.holds.filter((other) => other.source !== source.index), hold];
        },
        answered(refusal): void {
          // A hand holds on through a dropped connection, and asks again.
          if (!refusal || refusal === 'Disconnected' || holdOf(source) !== hold) return;
          wanted.delete(source.index);
          hanging.follow(holds());
        },
      },
      { type: 'climb', ...hold, seenMs: seenTime(client, object) },
    );
  }

  function letGo(source: LocalSource, throws: boolean): Promise<Answer<string>> {
    const hold = ownPlayer(client).holds.find((each) => each.source === source.index);
    wanted.delete(source.index);
    const linear = newVec3(throws ? hanging.pull : undefined);
    clampLength(linear, MAX_THROW_OFF);
    const answer = prediction.submit<string>(
      {
        type: 'letGo',
        source,
        target: hold ? objectId(world, hold.object) : null,
        reportAs: () => null,
        overlaySelf(self): void {
          self.holds = self.holds.filter((other) => other.source !== source.index);
        },
      },
      { type: 'letGo', source: source.index, linear },
    );
    hanging.follow(holds(), linear);
    return answer;
  }

  /** Lets go of the holds that the room has ended. */
  function followRoom(): void {
    if (!isConnected || wanted.size === 0) return;
    const known = ownPlayer(client).confirmed.holds;
    for (const source of me.sources)
      if (!prediction.awaits(source, 'climb') && !known.some((hold) => hold.source === source.index))
        wanted.delete(source.index);
    hanging.follow(holds());
  }

  function extend(hand: Hand, source: LocalSource): void {
    const { grab, release, cancel } = hand;
    Object.defineProperty(hand, 'held', {
      get: () => source.held?.id ?? scene.get(holdOf(source)?.object)?.id ?? null,
    });
    hand.grab = (id) =>
      client.act(() => {
        const object = id === undefined ? (scene.get(holdOf(source)?.object) ?? findFocus(source)) : scene.byId.get(id);
        if (object?.kind.climb) return take(source, object);
        return holdOf(source) ? prediction.refuse({ type: 'grab', source, target: id ?? null }, 'HandBusy') : grab(id);
      });
    hand.release = (velocity) => (wanted.has(source.index) ? client.act(() => letGo(source, true)) : release(velocity));
    hand.cancel = (reason) => (wanted.has(source.index) ? client.act(() => letGo(source, false)) : cancel(reason));
  }

  /** A wall that the hand touches comes before what it only points at, and after a loose thing that it touches. */
  function findFocus(source: LocalSource): ShownObject | null {
    const { focus, position, tags } = source;
    if (!source.valid || source.held || (focus && !focus.kind.climb && isInReach(source, focus))) return null;
    const gapTo = (object: ShownObject): number =>
      nearestOnCollider(object.collider, object, position, 1, contact.point as Vec3);
    const near = [...scene.shapes.near(position, world.limits.nearRadius)].filter(
      (object) =>
        isClimbable(scene, object, me.number, source) && matchesTags(object.kind, tags) && isInReach(source, object),
    );
    return near.sort((a, b) => gapTo(a) - gapTo(b))[0] ?? null;
  }

  for (const source of me.sources) extend(client.hands[source.index] as Hand, source);

  return {
    records: {
      climbed: ({ object, player, source }) =>
        events.emit('climbed', {
          object: objectId(world, object),
          player: playerId(player),
          source: world.sources[source] as string,
        }),
    },
    search(): void {
      for (const source of me.sources) source.focus = holdOf(source) ? null : (findFocus(source) ?? source.focus);
    },
    update: followRoom,
    onPlayer: followRoom,
    onConnect(): void {
      if (client.watching) return;
      const known = ownPlayer(client).holds;
      // The room has put the player back at the last hold that it heard of, so a hand that still grips goes to that.
      for (const gripped of holds()) {
        const source = me.sources[gripped.source] as LocalSource;
        const own = known.find((hold) => hold.source === source.index);
        const hold = own ?? { ...(known.at(-1) ?? gripped), source: source.index };
        const object = scene.get(hold.object);
        wanted.set(source.index, hold);
        hanging.putOn(hold);
        sender.need();
        if (object && !own) void ask(source, object, hold);
      }
      for (const { source } of known) if (!wanted.has(source)) void letGo(me.sources[source] as LocalSource, false);
      hanging.follow(holds());
      isConnected = true;
    },
    onDisconnect(): void {
      isConnected = false;
    },
    needsPoses: () => wanted.size > 0 && sender.isMoving,
  };
}
