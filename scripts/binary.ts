// Writes dist/helm-fixup, which needs no Node.
import { BINARY } from './support/paths.ts';
import { buildStandalone, hostPlatform } from './support/standalone.ts';

await buildStandalone(hostPlatform(), BINARY);
console.error(`Wrote ${BINARY}`);
