// npm run test:hosts -- [vitest arguments]. Argo CD and a webhook's endpoint need addresses that are theirs alone.
import { runPrivately } from '../../scripts/support/vitest.ts';

process.exitCode = runPrivately('hosts', process.argv.slice(2));
