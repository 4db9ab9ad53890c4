// Runs arm64 Linux programs on another Linux machine, with Debian's qemu-user-static and libstdc++6-arm64-cross.
import { spawnSync } from 'node:child_process';

export const EMULATOR_PACKAGES = 'qemu-user-static and libstdc++6-arm64-cross';

/** The words that go before an arm64 program. The default processor is a common one in servers. */
export function arm64Emulator(processor = 'neoverse-n1'): [string, ...string[]] {
  return ['qemu-aarch64-static', '-L', '/usr/aarch64-linux-gnu', '-cpu', processor];
}

export function canEmulate(arm64Node: string): boolean {
  const [qemu, ...args] = arm64Emulator();
  return spawnSync(qemu, [...args, arm64Node, '--version']).status === 0;
}
