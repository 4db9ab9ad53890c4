// Settles what Helm would otherwise work out anew on each run: the release's name, the chart, and input that comes once.
import { basename, join } from 'node:path';
import { UsageFailure } from '../../findings/failure.ts';
import { FETCH_FLAGS, HelmArguments, HOME_FLAGS } from '../../helm/arguments.ts';
import { kindOfPath, listFolder, readFile } from '../../system/files.ts';
import { isPipe } from '../../system/scratch.ts';
import type { Invocation } from '../invocation.ts';
import type { Verb } from './index.ts';
import type { HelmRuns } from './helm-runs.ts';

/** The user's command, in a form that Helm can be given any number of times. */
export interface Request {
  readonly verb: Verb;
  readonly release: string;
  /** A folder or an archive on this machine. */
  readonly chart: string;
  readonly flags: HelmArguments;
}

/** The arguments for Helm, with the content of each file among them that can be read only once. */
export interface Given {
  readonly verb: Verb;
  readonly args: HelmArguments;
  readonly contents: ReadonlyMap<string, Buffer>;
}

const NAMING_FLAGS = ['generate-name', 'name-template'];
/** `upgrade` lacks these, or reads them otherwise. */
export const INSTALL_ONLY_FLAGS = ['replace', 'server-side'];

/** It comes before signals are caught, so that Ctrl-C ends a wait for stdin. */
export function readArguments(verb: Verb, invocation: Invocation): Given {
  const args = HelmArguments.parse(verb, invocation.flags.operands);
  if (args.only(['post-renderer', 'post-renderer-args']).length > 0) {
    throw new UsageFailure(
      'Helm takes one post-renderer, and this command is it',
      'Give yours as --then PROGRAM, and its arguments as --then-arg.',
    );
  }
  const contents = new Map<string, Buffer>();
  mapFiles(args, (path) => {
    const isStdin = path.trim() === '-' || path === '/dev/stdin';
    if (!contents.has(path) && (isStdin || isPipe(path)))
      contents.set(path, isStdin ? invocation.readStdin() : readFile(path));
    return path;
  });
  return { verb, args, contents };
}

export async function settleRequest(
  { verb, args: given, contents }: Given,
  invocation: Invocation,
  helmRuns: HelmRuns,
): Promise<Request> {
  const release = await nameOf(verb, given, helmRuns);
  const copies = new Map(
    [...contents].map(([path, content], index) => [path, helmRuns.scratch.write(`input-${index}`, content)]),
  );
  const flags = mapFiles(given, (path) => copies.get(path) ?? path);
  const chart = await fetchChart(given.operands.at(-1) ?? '', flags, invocation, helmRuns);
  const settled = [...(given.operands.length === 1 ? NAMING_FLAGS : []), ...(chart.isFetched ? FETCH_FLAGS : [])];
  return { verb, release, chart: chart.path, flags: flags.without(settled) };
}

async function nameOf(verb: Verb, given: HelmArguments, helmRuns: HelmRuns): Promise<string> {
  const { operands, commandLine } = given;
  const [first = ''] = operands;
  if (operands.length === 2) return first;
  if (operands.length === 1 && verb !== 'upgrade') {
    if (commandLine.value('name-template')) return renderName(given, helmRuns);
    if (verb === 'template') return 'release-name';
    // As Helm makes one.
    if (commandLine.isOn('generate-name'))
      return `${basename(first).split('.')[0] || 'chart'}-${Math.floor(Date.now() / 1000)}`;
  }
  // The arguments are not shown, since one may be the password that a misspelt flag was meant to take.
  throw new UsageFailure(
    `${verb} takes a release name and a chart, and was given ${operands.length} argument${operands.length === 1 ? '' : 's'}`,
    operands.length > 2
      ? 'Check the spelling of each flag, and write one that is new in Helm as --flag=value.'
      : `Write "${verb} NAME CHART"${verb === 'install' ? ', or give --generate-name' : ''}.`,
  );
}

async function renderName(given: HelmArguments, helmRuns: HelmRuns): Promise<string> {
  helmRuns.scratch.write('name/Chart.yaml', 'apiVersion: v2\nname: name\nversion: 1.0.0\n');
  helmRuns.scratch.write('name/templates/name.yaml', 'release: {{ .Release.Name | quote }}\n');
  const printed = await helmRuns.output([
    'template',
    join(helmRuns.scratch.folder, 'name'),
    ...given.only(NAMING_FLAGS),
  ]);
  return /^release: "(.*)"/m.exec(printed.toString())?.[1] ?? '';
}

function mapFiles(args: HelmArguments, change: (path: string) => string): HelmArguments {
  return args
    .map('kubeconfig', change)
    .map('values', (list) => list.replace(/[^,]+/g, change))
    .map('set-file', (list) => list.replace(/(?<==)[^,=]+/g, change));
}

async function fetchChart(
  reference: string,
  flags: HelmArguments,
  { world }: Invocation,
  helmRuns: HelmRuns,
): Promise<{ path: string; isFetched: boolean }> {
  const { commandLine } = flags;
  const isPath = kindOfPath(reference) !== undefined || /^[./]/.test(reference);
  if (isPath && !commandLine.value('repo')) {
    if (commandLine.isOn('dependency-update') && kindOfPath(reference) === 'folder') {
      const listed = await helmRuns.output(['dependency', 'list', '--', reference]);
      const fetching = flags.only([...HOME_FLAGS, 'keyring', 'debug']);
      if (/\smissing\s*$/m.test(listed.toString()))
        world.stderr.write((await helmRuns.output(['dependency', 'update', ...fetching, '--', reference])).toString());
    }
    return { path: reference, isFetched: false };
  }
  const folder = helmRuns.scratch.subfolder('fetched');
  const fetching = flags.only([...HOME_FLAGS, ...FETCH_FLAGS, 'debug']);
  // What Helm says of the pull must not mix with the manifests of `template`.
  world.stderr.write(
    (await helmRuns.output(['pull', ...fetching, `--destination=${folder}`, '--', reference])).toString(),
  );
  return { path: join(folder, listFolder(folder).find((name) => !name.endsWith('.prov')) ?? ''), isFetched: true };
}
