import { expect, test } from 'vitest';
import { defaultIceServers, isDeployed } from '../../../client-sdk/voice/ice.ts';

test.each(['localhost', 'game.localhost', '127.0.0.1', '[::1]', ''])(
  'a page on "%s" uses no outside server',
  (host) => {
    expect(defaultIceServers(host)).toEqual([]);
  },
);

test.each(['game.example', 'localhost.example', '127.0.0.1.example'])("a page on %s uses Cloudflare's STUN", (host) => {
  expect(defaultIceServers(host)).toEqual([{ urls: 'stun:stun.cloudflare.com:3478' }]);
});

test('a room is deployed unless it is on this computer or a private network', () => {
  const local = ['localhost:8787', '[::1]', '192.168.1.20:8787', '10.0.0.2', '172.31.0.2', 'desk.local'];
  const deployed = ['game.example', '10.0.0.2.example', '172.32.0.2', '192.0.2.1', 'local.example'];
  expect([...local, ...deployed].filter((host) => isDeployed(`wss://${host}/rooms/a`))).toEqual(deployed);
  expect(isDeployed(undefined)).toBe(false);
});
