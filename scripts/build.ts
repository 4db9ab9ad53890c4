// Builds what the npm package carries.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleClient, bundleProgram, noticesFor } from './support/bundle.ts';
import { DIST } from './support/paths.ts';

const files = [
  ...bundleClient(),
  ...bundleProgram('src/cli/start.ts', './scripts/entries/client-from-file.cjs', {
    outfile: join(DIST, 'helm-fixup.cjs'),
    external: ['./kubernetes-client.cjs'],
  }),
];
writeFileSync(join(DIST, 'THIRD-PARTY-NOTICES.txt'), noticesFor(files));
