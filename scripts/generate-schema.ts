// Writes the config file's JSON Schema from the option table. A test fails when the two differ.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { configSchema } from './support/config-schema.ts';
import { ROOT } from './support/paths.ts';

writeFileSync(join(ROOT, 'docs/config.schema.json'), `${JSON.stringify(configSchema(), null, 2)}\n`);
