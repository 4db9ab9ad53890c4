// Builds what the npm package carries.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleProgram, bundleSides, noticesFor } from './support/bundle.ts';
import { DIST } from './support/paths.ts';

const outfile = join(DIST, 'helm-fixup.cjs');
const files = [
  ...(await bundleSides()),
  ...(await bundleProgram('src/cli/start.ts', './scripts/entries/side-from-file.cjs', { outfile })),
];
writeFileSync(join(DIST, 'THIRD-PARTY-NOTICES.txt'), noticesFor(files));
