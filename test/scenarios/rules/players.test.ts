import { describe, expect, it } from 'vitest';
import { stage } from '../manipulation/stage.ts';
import { at, expectNear, refused } from '../support.ts';
import { world } from './game.ts';

describe('rules can', () => {
  it('override limits for one source, which the client reads and a restart keeps', async () => {
    const { sim, ann, bob, object, letGo, survive } = await stage(world);
    ann.onServer.setLimits('right', { maxThrowSpeed: 2, maxOriginDistance: 5 });
    ann.onServer.setLimits('right', { maxAngularSpeedDeg: 180, minActionIntervalMs: 1000 });
    await survive();
    const limits = { maxThrowSpeed: 2, maxOriginDistance: 5, maxAngularSpeedDeg: 180, minActionIntervalMs: 1000 };
    for (const read of [ann.right.limits, ann.onServer.limits('right')]) expect(read).toMatchObject(limits);
    expect([ann.left.limits.maxThrowSpeed, bob.right.limits.maxThrowSpeed]).toEqual([25, 25]);
    expect([(await ann.take('rock', 'left')).ok, (await ann.take('rock')).ok]).toEqual([false, true]);
    expect(await sim.settle(ann.right.interact())).toEqual(refused('Cooldown'));
    await letGo(ann, 'right', { linear: [0, 9, 0] });
    expect(object('rock').velocity.linear[1]).toBeLessThanOrEqual(2);
    ann.onServer.setLimits('right', { maxThrowSpeed: undefined });
    await sim.run(200);
    expect(ann.right.limits).toMatchObject({ ...limits, maxThrowSpeed: 25 });
  });

  it('give one source a longer time-out', async () => {
    const { sim, ann, object } = await stage(world);
    ann.onServer.setLimits('left', { poseTimeoutMs: 3000 });
    await ann.take('ball');
    await ann.take('other', 'left');
    ann.link.stall(2000);
    await sim.run(2500);
    expect([object('ball').heldBy, object('other').heldBy]).toEqual([null, ann.id]);
  });

  it('turn a source off, which ends its grip, and on again', async () => {
    const { sim, ann, bob, survive } = await stage(world, { clientChecks: false });
    await ann.take('ball');
    ann.onServer.setSourceEnabled('right', false);
    await survive();
    expect([ann.right.held, ann.right.enabled, ann.onServer.right]).toEqual([null, false, null]);
    expect(bob.room.players.get(ann.id).right).toBeNull();
    expect(await ann.take('ball')).toEqual(refused('InvalidPose'));
    ann.onServer.setSourceEnabled('right', true);
    await sim.run(200);
    expect(await ann.take('ball')).toMatchObject({ ok: true });
  });

  it('read accepted poses, and teleport a player anywhere with what they hold', async () => {
    const { sim, ann, object, agree } = await stage(world);
    await ann.take('ball');
    ann.pose({ left: at([0, 1, 0.2]) });
    await sim.run(200);
    expectNear(ann.onServer.pose('left').position, [0, 1, 0.2]);
    ann.onServer.teleport([25, 0, 0]);
    await agree();
    expectNear(ann.onServer.head.position, [25, 1.6, 0]);
    expectNear(object('ball').position, [25, 1.2, -0.5]);
    expect(ann.right.held).toBe('ball');
  });

  it('kick a player, who is told why and leaves nothing behind', async () => {
    const { sim, ann, object, agree } = await stage(world);
    await ann.take('ball');
    object('other').attach(ann.id, 'hip');
    const closed = ann.log('closed');
    ann.onServer.kick('too loud');
    await agree();
    expect(closed).toMatchObject([{ reason: 'Kicked', message: expect.stringContaining('too loud') }]);
    expect([sim.server.claimed, sim.server.players.has(ann.id), object('other').attachedTo]).toEqual([[], false, null]);
  });
});
