// Writes src/kubernetes/served-kinds.ts from the discovery of a real API server with every API switched on.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, mapValues } from 'lodash-es';
import { format, resolveConfig } from 'prettier';
import { ApiServer } from './support/api-server.ts';
import { isolatedEnv, ROOT } from './support/paths.ts';
import { tool } from './support/tools.ts';

interface Served {
  readonly group?: string;
  readonly kind: string;
  readonly namespaced: boolean;
}

const server = await ApiServer.start(['--runtime-config=api/all=true', '--feature-gates=AllAlpha=true,AllBeta=true']);
try {
  const kubectl = (...args: string[]): unknown =>
    JSON.parse(execFileSync(tool('kubectl'), [...args, '-o', 'json'], { env: isolatedEnv(server.folder) }).toString());
  const { resources } = kubectl('api-resources') as { resources: Served[] };
  const { serverVersion } = kubectl('version') as { serverVersion: { major: string; minor: string } };
  const table = mapValues(
    groupBy(resources, ({ group }) => group ?? ''),
    (served) =>
      mapValues(
        groupBy(served, ({ namespaced }) => (namespaced ? 'Namespaced' : 'Cluster')),
        (kinds) =>
          kinds
            .map(({ kind }) => kind)
            .sort()
            .join(' '),
      ),
  );
  const file = join(ROOT, 'src/kubernetes/served-kinds.ts');
  const text = `// Written by "npm run generate:scopes" from the discovery of Kubernetes ${serverVersion.major}.${serverVersion.minor}.
    import type { ScopeTable } from './scope-table.ts';

    export const SERVED_KINDS: ScopeTable = ${JSON.stringify(table)};`;
  writeFileSync(file, await format(text, { ...(await resolveConfig(file)), filepath: file }));
} finally {
  await server.stop();
}
