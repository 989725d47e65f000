import { expect, test } from 'vitest';
import { defaultIceServers } from '../../../client-sdk/voice/ice.ts';

test.each(['localhost', 'game.localhost', '127.0.0.1', '[::1]', ''])(
  'a page on "%s" uses no outside server',
  (host) => {
    expect(defaultIceServers(host)).toEqual([]);
  },
);

test.each(['game.example', 'localhost.example', '127.0.0.1.example'])("a page on %s uses Cloudflare's STUN", (host) => {
  expect(defaultIceServers(host)).toEqual([{ urls: 'stun:stun.cloudflare.com:3478' }]);
});
