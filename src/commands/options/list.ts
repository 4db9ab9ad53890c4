import { chunk } from 'lodash-es';
import * as v from 'valibot';
import { Failure } from '../../findings/failure.ts';
import { CallingHelm } from '../../helm/calling-helm.ts';
import { formatColumns } from '../../output/columns.ts';
import type { Invocation } from '../../pipeline/invocation.ts';
import { understood } from '../../release/asked-history.ts';
import { readRelease, type History } from '../../release/history.ts';
import { clusterOf, quickHistory } from '../../release/quick-history.ts';
import { REMEMBERED } from '../../remember/format.ts';
import { findRecord } from '../../remember/history.ts';

const RELEASES = v.array(v.object({ name: v.string(), namespace: v.string(), revision: v.string() }));
/** Each has its revisions read side by side. */
const AT_ONCE = 4;

/** One release that cannot be read does not hide the others, but the exit status tells of it. */
export async function listReleases(helm: CallingHelm, everywhere: boolean, invocation: Invocation): Promise<number> {
  const states = ['--deployed', '--failed', '--pending'];
  const listed = await helm.ask([
    'list',
    ...states,
    `--all-namespaces=${everywhere}`,
    '--max=1000000',
    '--output=json',
  ]);
  const rows = [['NAME', 'NAMESPACE', 'REVISION', 'OPTIONS']];
  const connect = clusterOf(helm, (text) => invocation.world.stderr.write(text));
  let status = 0;
  for (const releases of chunk(understood(RELEASES, listed, 'list'), AT_ONCE)) {
    const described = releases.map(async ({ name, namespace, revision }) => {
      const there = new CallingHelm({ ...helm.call, commandLine: helm.commandLine.with({ namespace }) });
      const options = await describeOptions(quickHistory(there, name, connect)).catch((error: unknown) => {
        if (!(error instanceof Failure)) throw error;
        status = 1;
        return `unreadable: ${error.message}`;
      });
      return [name, namespace, revision, options];
    });
    rows.push(...(await Promise.all(described)));
  }
  invocation.print(formatColumns(rows));
  return status;
}

async function describeOptions(history: History): Promise<string> {
  const state = await readRelease(history, false);
  if (state.kind === 'unreadable') throw state.failure;
  const found = state.kind === 'stored' ? await findRecord(state) : undefined;
  if (!found) return 'none';
  const { config, flags } = found.read().remembered;
  const given = REMEMBERED.filter((name) => name in config.options || name in flags.options);
  const names = [...new Set([...given, ...config.used, ...flags.used])].map((name) => `--${name}`).join(', ');
  return found.lostIn === undefined ? names : `lost; revision ${found.revision} had ${names}`;
}
