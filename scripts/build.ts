// Builds what the npm package carries.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleProxyAgents, bundleProgram, noticesFor } from './support/bundle.ts';
import { DIST } from './support/paths.ts';

const files = [
  ...bundleProxyAgents(),
  ...bundleProgram('src/cli/start.ts', './scripts/entries/proxies-from-file.cjs', {
    outfile: join(DIST, 'helm-fixup.cjs'),
    external: ['./proxy-agents.cjs'],
  }),
];
writeFileSync(join(DIST, 'THIRD-PARTY-NOTICES.txt'), noticesFor(files));
