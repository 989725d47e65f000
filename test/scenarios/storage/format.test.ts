import { readFileSync } from 'node:fs';
import { simulate } from 'handhold/testing';
import { describe, expect, it } from 'vitest';
import { openRows, type Rows, STORAGE_VERSION } from '../../../worker/room/host/storage-format.ts';
import { vault } from '../../fixtures/vault.ts';
import { expectErrors } from '../../support/room-errors.ts';
import { expectNear, start } from '../support.ts';

function fixture(version = STORAGE_VERSION) {
  const file = new URL(`../../fixtures/storage-${version}.json`, import.meta.url);
  const { resumeToken, rows } = JSON.parse(readFileSync(file, 'utf8'));
  return { resumeToken, storage: new Map<string, string>(Object.entries(rows)) };
}
const rules = { dataVersion: 3 };

function edited(key: string, change: object): Map<string, string> {
  const { storage } = fixture();
  return storage.set(key, JSON.stringify({ ...JSON.parse(storage.get(key) ?? '{}'), ...change }));
}

describe.each(Array.from({ length: STORAGE_VERSION }, (_, i) => i + 1))('a room stored in format %i', (version) => {
  it('has every kind of row', () => {
    const kinds = new Set([...fixture(version).storage.keys()].map((key) => key.split(':')[0]));
    const all = ['checkpoint', 'meta', 'object', 'player', 'room', 'secret', 'timer', 'transient'];
    expect([...kinds]).toEqual(expect.arrayContaining(all));
  });

  it('opens with everything in it', async () => {
    const { storage, resumeToken } = fixture(version);
    const fired: unknown[] = [];
    const sim = await start(vault, { storage, frameHz: 2, rules: { ...rules, onTimer: (_, e) => void fired.push(e) } });
    const ann = await sim.join({ resumeToken });
    const bob = await sim.join({ ticket: { account: 'bob@example.com' } });
    await sim.run(1000);
    expect([ann.me.id, ann.me.name, ann.me.data, ann.me.targetable]).toEqual(['@1', 'Zoë 🎈', { score: 7 }, false]);
    expect([bob.me.id, bob.me.name, bob.me.data]).toEqual(['@2', 'Bob', { score: 12 }]);
    expect(ann.hands.left.limits.maxThrowSpeed).toBe(3);
    expectNear(bob.players.get(ann.me.id)?.head.position, [2, 1.6, 3]);
    expect([ann.data, sim.server.secrets]).toEqual([{ round: 4 }, { code: [1, 2, 3] }]);
    expect(sim.server.npcs.get('guard')?.name).toBe('Guard');

    const { objects } = ann;
    const [seated, carried, chest, sword, spawned] = ['seated', 'carried', 'chest', 'sword', '#2'].map((id) =>
      objects.get(id as never),
    );
    expect([objects.has('broken'), objects.has('#1' as never)]).toEqual([false, false]);
    expectNear(objects.get('rolled')?.position, [1, 0.05, 2]);
    expect([seated?.attachedTo, seated?.socket, carried?.claimedBy, carried?.socket]).toEqual([
      'rack',
      'top',
      '@1',
      'hip',
    ]);
    expect([chest?.state, chest?.usable, chest?.ownedBy]).toEqual(['open', false, '@1']);
    expect([sword?.health, sword?.targetable, objects.get('rack')?.grabbable]).toEqual([6, false, false]);
    expect(objects.get('drawer')?.travel).toBeCloseTo(0.25);
    expect([spawned?.kind, spawned?.scale, spawned?.attachedTo, spawned?.data]).toEqual([
      'sword',
      2,
      'chest',
      { runes: ['ᚠ'] },
    ]);
    expectNear(spawned?.position, [0, 2, 6]);
    expect(sim.server.spawn('sword', { position: [0, 1, 9] }).id).toBe('#3');
    await sim.run(601_000);
    expect(fired).toEqual([{ name: 'dawn', data: { day: 2 } }]);
  });
});

describe('rows that cannot be read', () => {
  const chest = 'object:["chest","chest"]';
  it.each([
    ['a newer format', edited('meta', { version: STORAGE_VERSION + 1 }), /format \d+, and this Handhold reads up to/],
    ["a newer game's data", edited('meta', { dataVersion: 4 }), /version 4, and these rules are of 3/],
    ['no version', edited('meta', { version: undefined }), /no format version/],
    ['no meta row', new Map([...fixture().storage].filter(([key]) => key !== 'meta')), /"meta" is missing/],
    ['a counter that would give an id twice', edited('meta', { nextObject: 1 }), /#2/],
    ['a counter that would give a player twice', edited('meta', { nextPlayer: 2 }), /player:3/],
    ['a row under the wrong key', edited(chest, { id: 'sword' }), /another object/],
    ['a zero rotation', edited(chest, { pose: [0, 0, 0, 0, 0, 0, 0, 1, 0] }), /chest.*pose/],
    ["a seated player's data", edited('player:1', { data: 5 }), /player:1.*data/],
  ])('are refused by name: %s', async (_, storage, message) => {
    const error = await simulate(vault, { rules, storage }).catch((thrown) => thrown);
    expect([error.name, error.message]).toEqual(['StorageError', expect.stringMatching(message)]);
  });

  it('are refused, or else served whole, whichever value is damaged', async () => {
    const { storage, resumeToken } = fixture();
    const damage = (value: unknown): unknown[] => [
      ...[null, 'x', -1, {}],
      ...Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, inner]) =>
        damage(inner).map((bad) => Object.assign(structuredClone(value as object), { [key]: bad })),
      ),
    ];
    let refused = 0;
    for (const [key, text] of storage) {
      for (const bad of [text.slice(0, -1), ...damage(JSON.parse(text)).map((value) => JSON.stringify(value))]) {
        const sim = await simulate(vault, { rules, storage: new Map(storage).set(key, bad) }).catch((error) => {
          expect(error.name, `${key} = ${bad}: ${error.stack}`).toBe('StorageError');
          refused++;
        });
        if (!sim) continue;
        const joining = sim.join({ resumeToken }).catch(() => sim.join());
        await expect(joining, `${key} = ${bad}`).resolves.toMatchObject({ status: 'connected' });
        sim.dispose();
      }
    }
    expect(refused).toBeGreaterThan(500);
  });

  it('are left as they were, and a client is told', async () => {
    expectErrors('storageUnreadable');
    const sim = await start(vault, { rules, storage: fixture().storage, frameHz: 10 });
    await sim.run(40_000);
    await sim.crash();
    const rows = sim.storage as Map<string, string>;
    rows.set('room', '{"values":');
    const before = new Map(rows);
    await expect(sim.join()).rejects.toMatchObject({ reason: 'StorageUnreadable', message: /"room" is not JSON/ });
    expect(sim.storage).toEqual(before);
  });

  it('do not include rows of unknown kinds, which are kept', async () => {
    const sim = await start(vault, { rules, storage: fixture().storage.set('roomy', '7') });
    await sim.join();
    expect(sim.storage.get('roomy')).toBe('7');
  });
});

describe('the migration runner', () => {
  const stored = (version: number) => Object.entries({ meta: `{"version":${version}}`, old: '1', same: '[]' });
  const steps = [
    (rows: Rows) => void rows.set('new', rows.get('old')).delete('old'),
    (rows: Rows) => void rows.set('new', [rows.get('new') ?? 'skipped']),
  ];

  it('runs the steps that are due, in order, and rewrites only what they changed', () => {
    const rewrites = (version: number) => Object.fromEntries(openRows(stored(version), steps).rewrites);
    expect(rewrites(1)).toEqual({ meta: '{"version":3}', old: null, new: '[1]' });
    expect(rewrites(2)).toEqual({ meta: '{"version":3}', new: '["skipped"]' });
    expect(rewrites(3)).toEqual({});
    expect(openRows([], steps).rewrites.size).toBe(0);
  });

  it('refuses the room if a step fails', () => {
    const failing = [...steps, () => JSON.parse('{')];
    expect(() => openRows(stored(1), failing)).toThrow(expect.objectContaining({ name: 'StorageError' }));
    expect(() => openRows(stored(1), failing)).toThrow('from format 3 to 4');
  });
});
