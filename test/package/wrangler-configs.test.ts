import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { experimental_readRawConfig } from 'wrangler';
import { scratchFolder } from '../unit/cli/command.ts';
import { read } from './project.ts';

const folder = scratchFolder();

function parse(toml: string) {
  const config = join(folder, 'wrangler.toml');
  writeFileSync(config, toml);
  return experimental_readRawConfig({ config }).rawConfig;
}

describe.each([
  ['the demo', read('wrangler.toml')],
  ['the examples', read('examples/wrangler.toml')],
  ['table tennis', read('examples/table-tennis/wrangler.toml')],
  ['mini golf', read('examples/mini-golf/wrangler.toml')],
  ['the starter', read('tools/cli/init/template/_wrangler.toml')],
  [
    'the manual',
    read('docs/deploying.md')
      .match(/(?<=^```toml\n)[^`]*/gm)
      .join('\n'),
  ],
])('the Wrangler configuration of %s', (_name, toml) => {
  test('has a deploy restart busy rooms at once', () => {
    expect(parse(toml).durable_objects.code_update_strategy).toEqual({ mode: 'immediate' });
  });

  test('keeps logs, but no ticket, and no log or trace of each socket message', () => {
    expect(parse(toml).observability).toEqual({
      enabled: true,
      redact_query_string: true,
      logs: { invocation_logs: false },
      traces: { enabled: false },
    });
  });
});

test('a new game limits the dials of one address', () => {
  expect(parse(read('tools/cli/init/template/_wrangler.toml')).ratelimits).toMatchObject([{ name: 'ADDRESS_DIALS' }]);
});
