import { box, defineRules, defineWorld, sphere } from 'handhold';
import { JoinError } from 'handhold/client';
import { explainError } from 'handhold/three';
import { expect, test } from 'vitest';
import { openDesks } from './desk.ts';

const TABLE = [0, 0];
const HUD = { hud: true };
const plate = box(0.4, 0.4, 0.05);
const world = defineWorld({
  kinds: {
    floor: { shape: box(30, 0.2, 30) },
    table: { shape: box(1, 0.9, 0.6) },
    ball: { shape: sphere(0.08), body: { mass: 0.2 }, grab: {} },
    rifle: { shape: box(0.1, 0.1, 0.3), body: { mass: 1 }, grab: {}, interact: true },
    cup: { shape: box(0.2, 0.2, 0.2), solid: false, sockets: { inside: { position: [0, 0.1, 0], accepts: ['ball'] } } },
    valve: { shape: plate, grab: {}, handle: { type: 'wheel', axis: [0, 0, 1] } },
    strongDoor: {
      shape: plate,
      use: { state: 'shut', actions: { shut: { prompt: 'Open' } }, usableIf: [() => false] },
    },
    scanner: { shape: plate, use: { state: 'idle', holdMs: 500, actions: { idle: { prompt: 'Scan' } } } },
    safe: {
      shape: plate,
      use: { state: 'shut', maxDurationMs: 5000, actions: { shut: { code: 'wait', runOn: 'server' } } },
    },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    table: { kind: 'table', position: [0, 0.45, -1] },
    ball: { kind: 'ball', position: [0, 0.98, -1] },
    rifle: { kind: 'rifle', position: [0.3, 0.95, -1] },
    cup: { kind: 'cup', position: [-4, 1, -1] },
    valve: { kind: 'valve', position: [-7, 1.4, -1] },
    strongDoor: { kind: 'strongDoor', position: [5, 1.4, -1] },
    scanner: { kind: 'scanner', position: [5.5, 1.4, -1] },
    safe: { kind: 'safe', position: [10, 1.4, -1] },
  },
  limits: { idleTimeoutMs: 12_000 },
});
const rules = defineRules(world, { steps: { wait: () => ({ update() {} }) } });
const open = () => openDesks(40, 30, { world, rules } as never);

async function sitHolding(id, options = HUD) {
  const desks = await open();
  const ann = await desks.sit(TABLE, options);
  await ann.click(id);
  expect(desks.server(id).heldBy).toBe(ann.room.me.id);
  return { ...desks, ann, hud: ann.view.hud };
}

async function standAt({ sim, run }, desk, x, z) {
  sim.server.players.get(desk.room.me.id).teleport({ position: [x, 0, z] });
  await run(500);
}

test('without the option there is no HUD, and a phrase that does not exist is refused by name', async () => {
  const { sit } = await open();
  expect((await sit(TABLE)).view.hud).toBe(null);
  await expect(sit(TABLE, { hud: { words: { Claimd: 'x' } } })).rejects.toThrow('hudWords has no "Claimd"');
});

test('a refusal is told in plain words, or in the words of the game, and then goes', async () => {
  const { sit, run, ann } = await sitHolding('ball');
  const { name } = ann.room.me;
  const bob = await sit([0.6, -0.3], HUD);
  const words = { Claimed: ({ object }) => (object.kind === 'ball' ? '{player} a {object}' : undefined) };
  const cat = await sit([-0.6, -0.3], { hud: { words, names: { ball: 'la balle' } } });
  await run(4500);
  await bob.click('ball');
  await cat.click('ball');
  expect([bob.view.hud.notices, cat.view.hud.notices]).toEqual([[`${name} has the ball.`], [`${name} a la balle`]]);
  await run(4000);
  expect(bob.view.hud.notices).toEqual([]);
});

test('a double click takes a ball and keeps it, and on the floor it teleports', async () => {
  const { sit, run, server } = await open();
  const [x, , z] = server('ball').position;
  const ann = await sit([x, z + 1]);
  async function doubleClick(target) {
    ann.hover(target);
    await run(600);
    for (const step of [ann.down, ann.up, ann.down, ann.up]) {
      step();
      await run(70);
    }
    await run(1000);
  }
  await doubleClick('ball');
  expect([server('ball').heldBy, ann.room.me.head.position[2]]).toEqual([ann.room.me.id, expect.closeTo(z + 1, 1)]);
  await ann.key('KeyX');
  await doubleClick([-1.6, 0, -2.5]);
  expect(ann.room.me.head.position[0]).toBeCloseTo(-1.6, 1);
});

test('a click on a socket out of reach throws nothing, and seats it once the prompt says so', async () => {
  const desks = await sitHolding('ball');
  const { ann, hud, server } = desks;
  await standAt(desks, ann, -4, 0.5);
  await ann.click('cup');
  expect([hud.prompt, server('ball').heldBy]).toEqual(['Go closer to put the ball in the cup', ann.room.me.id]);
  await standAt(desks, ann, -4, -0.2);
  ann.hover('cup');
  await desks.run(100);
  expect(hud.prompt).toBe('[Click] puts the ball in the cup');
  await ann.click('cup');
  expect(server('ball').attachedTo).toBe('cup');
});

test('a click fires a gun, and the game hears it as the trigger', async () => {
  const heard = [];
  const onButton = (button, down) => void (down && heard.push(button));
  const { ann, hud, server } = await sitHolding('rifle', { ...HUD, guns: ['rifle'], onButton } as never);
  const shots = [];
  ann.room.on('interacted', ({ object }) => shots.push(object));
  await ann.click([2.4, 1.5, -6]);
  expect([shots, heard.at(-1), server('rifle').heldBy]).toEqual([['rifle'], 'interact', ann.room.me.id]);
  expect(hud.prompt).toBe('[Click] fires the rifle · [X] lets go');
});

test('a drag on a handle with a full hand throws nothing, and says why', async () => {
  const desks = await sitHolding('ball');
  const { ann, hud, server } = desks;
  const [x, , z] = server('valve').position;
  await standAt(desks, ann, x, z + 1.2);
  await ann.click('valve', 600);
  expect([hud.prompt, server('ball').heldBy]).toEqual([
    'Put the ball down to move the valve · [X] lets go',
    ann.room.me.id,
  ]);
});

test('G withdraws an offer, and X drops what the other hand has', async () => {
  const { ann, hud, server, run } = await sitHolding('ball');
  await ann.key('KeyG');
  expect([server('ball').offeredTo, hud.prompt]).toEqual(['anyone', 'You are offering the ball · [G] keeps it']);
  await ann.key('KeyG');
  expect([server('ball').offeredTo, server('ball').heldBy]).toEqual([null, ann.room.me.id]);
  await ann.key('KeyQ');
  ann.hover('ball');
  await run(100);
  expect(hud.prompt).toBe('Your other hand has the ball · [Q] changes hands · [X] lets go');
  await ann.key('KeyX');
  expect([server('ball').heldBy, hud.notices]).toEqual([null, []]);
});

test('the cursor on a door that cannot be used is told so, and not about the scanner beside it', async () => {
  const desks = await open();
  const ann = await desks.sit(TABLE, HUD);
  const [x, , z] = desks.server('scanner').position;
  await standAt(desks, ann, x - 0.3, z + 1);
  ann.hover('strongDoor');
  await desks.run(200);
  expect([ann.room.prompt.object, ann.view.hud.prompt]).toEqual(['scanner', 'You can’t use the strong door yet.']);
  ann.hover('scanner');
  await desks.run(200);
  expect(ann.view.hud.prompt).toBe('Hold [Click] · Scan');
});

test('a grip that ends by the rules or in a restart is explained', async () => {
  const { ann, hud, run, server, sim } = await sitHolding('ball');
  await run(12_500);
  expect([hud.notices, ann.room.hands.right.held]).toEqual([[], 'ball']);
  server('ball').cancel();
  await run(300);
  expect(hud.notices).toEqual(['You are no longer holding the ball.']);
  server('ball').move({ position: [0, 0.98, -1] });
  await run(5000);

  await ann.click('ball');
  const told = new Set();
  await sim.crash();
  await run(3000, () => hud.notices.forEach((text) => void told.add(text)));
  expect([...told]).toEqual([
    'The connection was lost. Trying again…',
    'You are back.',
    'You let go of the ball while the connection was down.',
  ]);
});

test.each([2000, 90_000])('a page that draws no frame for %i ms keeps its grip, and is told nothing', async (ms) => {
  const { sim, ann, hud, run } = await sitHolding('ball');
  sim.setFrames(ann.room, false);
  await sim.run(ms);
  expect(sim.asleep).toBe(ms > 60_000);
  sim.setFrames(ann.room, true);
  await run(500);
  expect([sim.server.objects.get('ball').heldBy, hud.notices]).toEqual([ann.room.me.id, []]);
});

test('a use that runs out is explained, and one that the player gives up is not', async () => {
  const desks = await open();
  const ann = await desks.sit(TABLE, HUD);
  const [x, , z] = desks.server('safe').position;
  await standAt(desks, ann, x, z + 1);
  await ann.click('safe');
  expect(ann.room.using.object).toBe('safe');
  void ann.room.cancelUse();
  await desks.run(1000);
  expect(ann.view.hud.notices).toEqual([]);
  await ann.click('safe');
  await desks.run(5000);
  expect(ann.view.hud.notices).toEqual(['Your time at the safe ran out.']);
});

test('a closed connection stays on show, and a failed join has plain words', async () => {
  const { sit, run, sim } = await open();
  const ann = await sit(TABLE, HUD);
  sim.server.players.get(ann.room.me.id).kick('No running.');
  await run(6000);
  expect(ann.view.hud.notices).toEqual(['You were removed from the room. No running.']);
  expect(explainError(new JoinError('RoomFull', 'all 2 seats are taken'))).toBe('The room is full.');
  expect(explainError(new JoinError('RoomFull', ''), { RoomFull: 'Complet' })).toBe('Complet');
  expect(explainError(new Error('No WebGL'))).toBe('No WebGL');
});

test('a finger that moves looks round and throws nothing, even after a rest, and a tap tosses', async () => {
  const { ann, hud, run, server } = await sitHolding('ball');
  for (const restMs of [0, 600]) {
    const yaw = ann.view.rig.rotation.y;
    ann.finger('down');
    await run(restMs);
    ann.finger('move', 50);
    await run(100);
    ann.finger('up', 50);
    await run(600);
    expect([ann.view.rig.rotation.y - yaw, server('ball').heldBy]).toEqual([expect.closeTo(-0.2), ann.room.me.id]);
  }
  expect([hud.input, hud.prompt]).toEqual(['touch', expect.stringMatching(/^\[Tap\] /)]);
  ann.finger('down');
  ann.finger('up');
  await run(600);
  expect(server('ball').heldBy).toBe(null);
});

test('a veto’s words and a lost seat are shown', async () => {
  const desks = await openDesks(40, 30, {
    world,
    rules: { ...rules, canGrab: () => 'Not your turn {player}' },
  } as never);
  const ann = await desks.sit(TABLE, HUD);
  await ann.click('ball');
  expect(ann.view.hud.notices).toEqual(['Not your turn {player}']);
  const told = new Set();
  desks.sim.link(ann.room).cut(32_000);
  await desks.run(42_000, () => ann.view.hud.notices.forEach((text) => void told.add(text)));
  expect(told).toContain('You were away for too long, and have joined again.');
});

test('players are announced as they come and go, and NPCs are not', async () => {
  const { sim, run, sit } = await open();
  const { hud } = (await sit(TABLE, HUD)).view;
  const npc = sim.server.addNpc('Imp');
  await sim.join({ name: 'Bob' });
  await run(200);
  npc.kick();
  await run(200);
  expect(hud.notices).toEqual([expect.stringContaining('Bob')]);
});
