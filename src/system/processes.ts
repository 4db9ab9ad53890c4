import { readFileSync, readlinkSync } from 'node:fs';
import { runProgram, type Surroundings } from './programs.ts';

export interface ProcessInfo {
  readonly pid: number;
  readonly parent: number;
  readonly argv: readonly string[];
  readonly executable: string;
}

/** Our ancestors, nearest first, for as far as they can be read. Windows has none that we can read. */
export async function ancestors(): Promise<ProcessInfo[]> {
  const read =
    process.platform === 'linux'
      ? (pid: number): ProcessInfo | undefined => orUndefined(() => fromProc(pid))
      : process.platform === 'win32'
        ? undefined
        : fromPs;
  const found: ProcessInfo[] = [];
  for (let pid = process.ppid; pid > 0;) {
    const info = await read?.(pid);
    if (!info) break;
    found.push(info);
    pid = info.parent;
  }
  return found;
}

/** A process's own environment and folder. A wrapper between it and us may have changed ours. */
export function surroundingsOf(pid: number): Surroundings {
  const variables = orUndefined(() => readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').filter(Boolean));
  const pairs = variables?.map((variable) => variable.split(/=(.*)/s, 2) as [string, string]);
  return {
    env: pairs ? Object.fromEntries(pairs) : process.env,
    cwd: orUndefined(() => readlinkSync(`/proc/${pid}/cwd`)) ?? process.cwd(),
  };
}

function fromProc(pid: number): ProcessInfo {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const argv = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(0, -1);
  // The name in brackets may hold spaces and brackets. The state and the parent follow it.
  const parent = Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[1]);
  return { pid, parent, argv, executable: orUndefined(() => readlinkSync(`/proc/${pid}/exe`)) ?? argv[0] ?? '' };
}

/** `ps` joins the arguments with spaces, so one that holds a space comes back as several. */
async function fromPs(pid: number): Promise<ProcessInfo | undefined> {
  const column = (name: string): Promise<string> =>
    runProgram('/bin/ps', ['-ww', '-o', `${name}=`, '-p', String(pid)]).then(
      ({ stdout }) => stdout.toString().trim(),
      () => '',
    );
  const [executable, command, parent] = await Promise.all([column('comm'), column('args'), column('ppid')]);
  if (executable === '') return undefined;
  const args = command.startsWith(executable) ? command.slice(executable.length) : command.replace(/^\S+/, '');
  return { pid, parent: Number(parent), argv: [executable, ...args.split(' ').filter(Boolean)], executable };
}

/** A process may end, or belong to another user, at any time. */
function orUndefined<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
