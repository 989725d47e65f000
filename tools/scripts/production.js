import { join } from 'node:path';
import { root } from './tsc.js';

/** Does for pages that import this project's source what the `production` condition does for the published package. */
export const production = {
  name: 'production',
  setup: (bundler) => bundler.onResolve({ filter: /^handhold$/ }, () => ({ path: join(root, 'shared/page.ts') })),
};
