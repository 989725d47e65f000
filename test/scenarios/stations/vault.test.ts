import { describe, expect, test } from 'vitest';
import { ROUND_TRIPS, visit } from './visit.ts';

const WEST = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
const EAST = [0, -Math.SQRT1_2, 0, Math.SQRT1_2];
const DOOR_Z = 2.35;
const ok = (target) => ({ ok: true, target });
const refused = (reason) => ({ ok: false, reason });
/** The state that the demo swings a door towards. */
const heading = ({ room }, id = 'door') => room.objects.get(id).use?.next ?? room.objects.get(id).state;

describe.each(ROUND_TRIPS)('at %i ms round trip', (roundTripMs) => {
  async function atVault(z) {
    const scene = await visit(roundTripMs, [-3.1, z]);
    for (const { poses } of [scene.holder, scene.observer]) poses.head.rotation = WEST;
    await scene.run(100);
    return scene;
  }

  test('the door opens away from either side on the frame of the press, and the lever shuts it', async () => {
    const { sim, run, holder, observer, join, server, finish } = await atVault(DOOR_Z);
    const eyesX = () => sim.server.players.get(holder.id).head.position[0];
    const blocked = () => sim.server.castRay([-3.5, 1, DOOR_Z], [-1, 0, 0], { solid: true, maxDistance: 1 }) !== null;
    expect(blocked()).toBe(true);
    const opening = holder.room.use('door');
    expect([heading(holder), heading(observer)]).toEqual(['inward', 'shut']);
    expect(await holder.ask(opening)).toEqual(ok('door'));
    expect(heading(observer)).toBe('inward');
    await run(600);
    expect([server('door').state, blocked()]).toEqual(['inward', false]);
    await holder.walk([-5.2, DOOR_Z], EAST);
    expect(eyesX()).toBeCloseTo(-5.2, 2);

    expect(await observer.ask(observer.room.use('lever'))).toEqual(ok('lever'));
    await run(300);
    expect([heading(holder), blocked()]).toEqual(['shut', true]);
    const late = await join();
    expect(await holder.ask(holder.room.use('door'))).toEqual(ok('door'));
    await finish();
    expect([heading(late), server('lever').state]).toEqual(['outward', 'up']);
  });

  test('a bolted door starts to open and swings back, and nobody else sees it move', async () => {
    const { run, holder, observer, server } = await atVault(DOOR_Z - 0.3);
    await holder.ask(holder.room.use('lever'));
    await run(300);
    const seen = [new Set(), new Set()];
    const opening = holder.room.use('door');
    seen[0].add(heading(holder));
    await run(1200, () => [holder, observer].map((visitor, i) => seen[i].add(heading(visitor))));
    expect(await opening).toEqual(refused('Unavailable'));
    expect(seen.map((states) => [...states])).toEqual([['inward', 'shut'], ['shut']]);
    expect([heading(holder), server('door').state]).toEqual(['shut', 'shut']);
  });

  test('a full hold on the scanner frees the key, which opens the strong door only while in hand', async () => {
    const { run, holder, observer, join, server, finish } = await atVault(0);
    const { room } = holder;
    expect(await holder.ask(room.use('strongDoor'))).toEqual(refused('ConditionFailed'));
    expect(await holder.ask(room.hands.right.grab('key'))).toEqual(refused('NotReachable'));

    const early = room.use('scanner');
    await run(600);
    expect(room.using.progress).toBeCloseTo(0.5, 1);
    room.cancelUse();
    expect(await holder.ask(early)).toEqual(refused('HoldTooShort'));
    await run(1000);
    expect(server('glass').state).toBe('shut');
    void room.use('scanner');
    await run(1500 + 2 * roundTripMs);
    expect(observer.room.objects.get('glass').state).toBe('open');

    await holder.take('right', 'key', [-3.8, 1.35, 0.39]);
    await holder.move('right', [-3.3, 1.2, 0]);
    expect(await observer.ask(observer.room.use('strongDoor'))).toEqual(refused('ConditionFailed'));
    expect(await holder.ask(room.use('strongDoor'))).toEqual(ok('strongDoor'));
    await holder.letGo('right');
    await join();
    await finish();
    expect(server('strongDoor').state).toBe('open');
  });

  test('the safe opens for its code alone, which no client is sent, and the coin inside is picked up once', async () => {
    const { sim, run, holder, observer, join, server, finish } = await atVault(0.97);
    const heard = [holder, observer].map(({ room }) => {
      const messages = [];
      room.on('message', (message) => messages.push(message));
      return messages;
    });
    const guess = ({ room, ask }, code) => ask(room.tell('safe', 'guess', { code }));
    expect(await holder.ask(holder.room.use('safeCoin'))).toEqual(refused('ConditionFailed'));
    expect(await holder.ask(holder.room.use('safe'))).toEqual(ok('safe'));
    await guess(holder, -1);
    const code = sim.server.secrets.safe as number;
    expect(await guess(observer, code)).toEqual(refused('NotOwner'));
    await guess(holder, code + 1);
    expect(server('safe').state).toBe('locked');
    expect(heard.map((messages) => messages.map(({ payload }) => payload))).toEqual([
      [
        { guess: -1, tooLow: true },
        { guess: code + 1, tooLow: false },
      ],
      [],
    ]);
    expect([observer.room.data, observer.room.objects.get('safe').data]).toEqual([{}, {}]);
    await guess(holder, code);
    expect([server('safe').state, sim.server.secrets.safe]).toEqual(['open', undefined]);

    const answers = Promise.all([holder, observer].map(({ room }) => room.use('safeCoin')));
    await run(roundTripMs + 300);
    expect((await answers).map((answer) => answer.ok).sort()).toEqual([false, true]);
    expect(holder.room.me.data.coins + observer.room.me.data.coins).toBe(1);
    await join();
    await finish();
    expect(server('safeCoin').state).toBe('taken');
    await sim.run(20_000);
    expect(observer.room.objects.get('safeCoin').state).toBe('there');
  });

  test('someone who walks away from the safe leaves it free', async () => {
    const { holder, observer, run, server } = await atVault(0.97);
    await holder.ask(holder.room.use('safe'));
    expect(await observer.ask(observer.room.use('safe'))).toEqual(refused('Occupied'));
    await holder.walk([-1.2, 2.2], WEST);
    await run(roundTripMs);
    expect([server('safe').usedBy, holder.room.using.phase]).toEqual([null, 'none']);
  });
});
