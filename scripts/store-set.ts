// npm run store-set -- [PROGRAM]: adds to test/stored what a release of the program leaves with its users.
// It writes only what the set lacks, since no stored file ever changes.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { omit } from 'lodash-es';
import { stringify } from 'yaml';
import { ApiServer } from './support/api-server.ts';
import { isolatedEnv, PROGRAM, ROOT } from './support/paths.ts';
import { tool } from './support/tools.ts';

const STORED = join(ROOT, 'test/stored');
/** What a user wrote. It is copied from the newest set; put a file in the new set first to have it use new options. */
const INPUTS = [
  'config.yaml',
  'crd.yaml',
  'input.yaml',
  'patch.yaml',
  'overlay',
  'releases/policy.yaml',
  'releases/app',
  'releases/operator',
];
const KINDS = 'crd,validatingwebhookconfigurations,secrets,configmaps,services,pvc,deployments';

type Helm = 'helm3' | 'helm4';
interface Dumped {
  metadata: { name: string; annotations?: object; labels?: object };
}

const program = resolve(process.argv[2] ?? PROGRAM);
const scratch = mkdtempSync(join(tmpdir(), 'helm-fixup-set-'));

/** Gives a function that runs a shell command in the set, as a user with this Helm. */
function userWith(helm: Helm, more: NodeJS.ProcessEnv = {}): (command: string, cwd?: string) => string {
  const home = mkdtempSync(join(scratch, 'home-'));
  const programs = { helm: tool(helm), kubectl: tool('kubectl'), 'helm-fixup': program };
  for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(home, name));
  const env = { ...isolatedEnv(home), PATH: [home, process.env.PATH].join(delimiter), ...more };
  return (command, cwd) => {
    const { status, stdout, stderr } = spawnSync('sh', ['-ec', command], { cwd, env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`${command} failed: ${stderr}`);
    return stdout;
  };
}

/** A release with remembered options, and one whose install stopped while it waited for its own webhook. */
async function storeReleases(helm: Helm, folder: string): Promise<void> {
  const server = await ApiServer.start();
  try {
    const run = userWith(helm, { KUBECONFIG: server.kubeconfig });
    const dump = (name: string, namespace: string): void => {
      const { items } = JSON.parse(run(`kubectl get ${KINDS} -n ${namespace} -o json --show-managed-fields`)) as {
        items: Dumped[];
      };
      const objects = items.map((item) => omit(item, 'status', 'metadata.uid', 'metadata.resourceVersion'));
      mkdirSync(join(folder, helm), { recursive: true });
      writeFileSync(
        join(folder, helm, name),
        objects.map((object) => stringify(object, { version: '1.1', lineWidth: 0 })).join('---\n'),
      );
    };
    run('helm-fixup install-plugin --command-only=' + String(helm === 'helm3'));
    run(
      'helm-fixup install app ./app -n shop --create-namespace --set greeting=hi --config policy.yaml --protect --annotation owner=web',
      folder,
    );
    run('helm-fixup upgrade app ./app -n shop --reuse-values --image nginx=nginx:1.28', folder);
    dump('remembered.yaml', 'shop');
    run(
      '! helm-fixup install operator ./operator -n operator --create-namespace --label team=web --timeout 3s',
      folder,
    );
    dump('unfinished.yaml', 'operator');
  } finally {
    await server.stop();
  }
}

try {
  const version = /\d+\.\d+\.\d+/.exec(userWith('helm4')('helm-fixup --version'))?.[0] ?? '';
  const set = join(STORED, version);
  const lacks = (path: string): boolean => !existsSync(join(set, path));
  const newest =
    readdirSync(STORED)
      .filter((name) => name !== version)
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .at(-1) ?? '';
  for (const path of INPUTS.filter(lacks)) cpSync(join(STORED, newest, path), join(set, path), { recursive: true });

  if (lacks('out')) {
    userWith('helm4')('helm-fixup --config config.yaml < input.yaml', set);
    // It names files by their place on this machine.
    const report = join(set, 'out/report.json');
    writeFileSync(report, readFileSync(report, 'utf8').replaceAll(`${set}/`, ''));
  }
  if (lacks('plugins')) {
    const plugins = join(scratch, 'plugins');
    userWith('helm4', { HELM_PLUGINS: plugins })('helm-fixup install-plugin');
    // The links lead to the program on this machine.
    cpSync(plugins, join(set, 'plugins'), { recursive: true, filter: (path) => !lstatSync(path).isSymbolicLink() });
  }
  for (const helm of ['helm3', 'helm4'] as const) {
    if (lacks(`releases/${helm}`)) await storeReleases(helm, join(set, 'releases'));
  }
  console.error(`${set} is complete`);
} finally {
  rmSync(scratch, { recursive: true });
}
