// npm run cluster -- HELM[,HELM] COMMAND...: runs a command once for each Helm, on one new cluster in a private network.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { LiveCluster } from './support/live-cluster.ts';
import { isolatedEnv, PROGRAM } from './support/paths.ts';
import { isPrivateNetwork, runInPrivateNetwork } from './support/private-network.ts';
import { TOOL_NAMES, tool, type ToolName } from './support/tools.ts';

const [names = '', program, ...args] = process.argv.slice(2);
const helms = names
  .split(',')
  .filter((name): name is ToolName => /^helm\d/.test(name) && TOOL_NAMES.includes(name as ToolName));
if (!program || helms.join() !== names) {
  console.error('usage: npm run cluster -- helm3|helm4|helm3,helm4 COMMAND...');
  process.exit(2);
}

/**
 * The command finds helm, kubectl, kustomize, tofu and helm-fixup on PATH, and the Helm's path in HELM_BIN. Helm has our
 * plugin, and tofu the Helm provider.
 */
async function runAsUser(cluster: LiveCluster, helm: ToolName, command: string): Promise<number> {
  const home = join(cluster.folder, helm);
  const bin = join(home, 'bin');
  mkdirSync(bin, { recursive: true });
  const programs = {
    helm: tool(helm),
    kubectl: tool('kubectl'),
    kustomize: tool('kustomize'),
    tofu: tool('tofu'),
    'helm-fixup': PROGRAM,
  };
  for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(bin, name));
  copyFileSync(cluster.kubeconfig, join(home, 'kubeconfig'));
  // The caller's own settings of Helm could name another cluster.
  const kept = Object.entries(process.env).filter(([name]) => !/^(?:HELM_|KUBE|XDG_)/.test(name));
  const PATH = [bin, process.env.PATH].join(delimiter);
  const TF_CLI_CONFIG_FILE = join(home, 'tofurc');
  const mirror = `filesystem_mirror { path = ${JSON.stringify(tool('provider-3.1.2'))} }`;
  writeFileSync(TF_CLI_CONFIG_FILE, `provider_installation {\n  ${mirror}\n}\n`);
  const env = {
    ...Object.fromEntries(kept),
    ...isolatedEnv(home),
    PATH,
    HELM_BIN: join(bin, 'helm'),
    TF_CLI_CONFIG_FILE,
  };
  execFileSync(PROGRAM, ['install-plugin'], { env, stdio: 'pipe' });
  const child = spawn(command, args, { stdio: 'inherit', env, cwd: process.env.INIT_CWD });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [status] = (await once(child, 'exit')) as [number | null];
  return status ?? 1;
}

if (isPrivateNetwork()) {
  const cluster = await LiveCluster.start();
  try {
    for (const helm of helms) {
      if (helms.length > 1) console.error(`== ${helm}`);
      const status = await runAsUser(cluster, helm, program);
      process.exitCode ||= status;
    }
  } finally {
    await cluster.stop();
  }
} else {
  for (const name of [...helms, 'kubectl', 'kustomize', 'tofu', 'provider-3.1.2', 'etcd', 'apiserver'] as const)
    tool(name);
  process.exitCode = runInPrivateNetwork([process.execPath, ...process.execArgv, ...process.argv.slice(1)]);
}
