import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { main } from '../../src/cli/main.ts';
import { runFilter } from '../../src/commands/filter.ts';
import { readFlags } from '../../src/config/flags.ts';
import { Invocation } from '../../src/pipeline/invocation.ts';
import { startRun } from '../../src/pipeline/start.ts';
import type { ProcessInfo } from '../../src/system/processes.ts';
import type { StreamKind, World } from '../../src/system/world.ts';
import { textOf } from './files.ts';

interface Setting {
  stdin?: StreamKind;
  stdout?: StreamKind;
  stderr?: StreamKind;
  env?: NodeJS.ProcessEnv;
  ancestors?: ProcessInfo[];
}

/** Runs the program in this process. By default no Helm calls it, and stdout is a file. */
export const fixup = (args: string[], input: string | Buffer = '', setting: Setting = {}) =>
  captured(input, setting, (world) => main(args, world));

/** The filter as the Argo CD plugin runs it on Helm's output, for an Application in `shop` and a sidecar with no cluster. */
export const fixupForArgoCd = (args: string[], input: string) =>
  captured(input, {}, async (world) => {
    const caller = {
      kind: 'argocd',
      name: 'app',
      namespace: 'shop',
      installation: undefined,
      hasCluster: false,
    } as const;
    const invocation = new Invocation(readFlags(args), world, caller);
    return runFilter(invocation, await startRun(invocation, invocation.layers(), caller), () => invocation.readStdin());
  });

async function captured(input: string | Buffer, setting: Setting, run: (world: World) => Promise<number>) {
  const result = { status: -1, stdout: '', stderr: '' };
  const sink = (name: 'stdout' | 'stderr') => ({
    kind: setting[name] ?? 'file',
    write: (text: string | readonly string[]) => void (result[name] += [text].flat().join('')),
  });
  result.status = await run({
    env: setting.env ?? process.env,
    stdin: { kind: setting.stdin ?? 'pipe', read: () => Buffer.from(input) },
    stdout: sink('stdout'),
    stderr: sink('stderr'),
    ancestors: () => setting.ancestors ?? [],
  });
  return result;
}

let reports = 0;

/** The same, with the findings of its report. */
export async function reported(args: string[], input: string | Buffer, setting: Setting = {}) {
  const path = join(tmpdir(), `report-${reports++}.json`);
  const result = await fixup([...args, '--report', path], input, setting);
  const findings: any[] = JSON.parse(textOf(path)).findings;
  rmSync(path);
  const at = (level: string) => findings.filter((finding) => finding.level === level);
  return { ...result, findings, changes: at('change'), warnings: at('warning') };
}
