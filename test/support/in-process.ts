import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { main } from '../../src/cli/main.ts';
import type { ProcessInfo } from '../../src/system/processes.ts';
import type { StreamKind } from '../../src/system/world.ts';
import { textOf } from './files.ts';

interface Setting {
  stdin?: StreamKind;
  stdout?: StreamKind;
  stderr?: StreamKind;
  env?: NodeJS.ProcessEnv;
  ancestors?: ProcessInfo[];
}

/** Runs the program in this process. By default no Helm calls it, and stdout is a file. */
export async function fixup(args: string[], input: string | Buffer = '', setting: Setting = {}) {
  const result = { status: -1, stdout: '', stderr: '' };
  const sink = (name: 'stdout' | 'stderr') => ({
    kind: setting[name] ?? 'file',
    write: (text: string | readonly string[]) => void (result[name] += [text].flat().join('')),
  });
  result.status = await main(args, {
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
