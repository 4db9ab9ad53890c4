// A release's history as Helm itself tells it, which works with any storage and any way of signing in.
import { memoize, once } from 'lodash-es';
import * as v from 'valibot';
import { Failure, TRY_AGAIN } from '../findings/failure.ts';
import type { CallingHelm } from '../helm/calling-helm.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import { revisionOf, type History, type Revision } from './history.ts';

const LISTED = v.array(v.object({ revision: v.number(), status: v.string() }));
const VALUES = v.nullable(v.custom<Fields>(isFields), {});
/** In hexadecimal, a text can hold no quote or line break. */
const TEXT = v.pipe(
  v.string(),
  v.transform((hex) => Buffer.from(hex, 'hex').toString()),
);
const hex = (field: string): string => `"{{printf "%x" ${field}}}"`;
const HEAD = v.object({
  revision: v.number(),
  status: v.string(),
  description: TEXT,
  isServerSide: v.boolean(),
  isInstall: v.boolean(),
  startedAt: v.number(),
  chart: v.object({ name: TEXT, version: TEXT }),
  hookManifests: v.array(TEXT),
});

export function askedHistory(helm: CallingHelm, release: string | undefined): History {
  const named = (): string => {
    if (release !== undefined) return release;
    throw new Failure("cannot tell which of Helm's arguments is the release", 'Write its flags as --flag=value.');
  };
  const list = async (): Promise<Buffer> => helm.ask(['history', '--max=1000000', '--output=json', '--', named()]);
  return {
    list: once(async () => understood(LISTED, await list(), 'history')),
    read: memoize(async (revision: number) => readRevision(helm, named(), revision)),
  };
}

async function readRevision(helm: CallingHelm, release: string, wanted: number): Promise<Revision | undefined> {
  const template = `{{with .Release}}{"revision":{{.Version}},"status":"{{.Info.Status}}",\
"description":${hex('.Info.Description')},"isServerSide":${helm.major === 4 ? '{{eq .ApplyMethod "ssa"}}' : 'false'},\
"isInstall":{{eq .Info.FirstDeployed.UnixNano .Info.LastDeployed.UnixNano}},"startedAt":{{.Info.LastDeployed.UnixMilli}},\
"chart":{"name":${hex('.Chart.Metadata.Name')},"version":${hex('.Chart.Metadata.Version')}},\
"hookManifests":[{{range $i, $hook := .Hooks}}{{if $i}},{{end}}${hex('(printf "# Source: %s\\n%s" $hook.Path $hook.Manifest)')}{{end}}]}\n{{.Manifest}}{{end}}`;
  const args = ['get', 'all', `--revision=${wanted}`, `--template=${template}`, '--', release];
  const { stdout, stderr, problem } = await helm.run(args);
  if (problem && /^Error: release: not found$/m.test(stderr)) return undefined;
  if (problem) throw new Failure(`helm get ${problem}`, TRY_AGAIN);
  const end = stdout.indexOf('\n');
  const head = understood(HEAD, stdout.subarray(0, end), 'get');
  const valuesOf = async (...flags: string[]): Promise<Fields> => {
    const which = ['get', 'values', `--revision=${head.revision}`, '--output=json', ...flags, '--', release];
    return understood(VALUES, await helm.ask(which), 'get values');
  };
  const values = async (): ReturnType<Revision['values']> => ({
    config: await valuesOf(),
    defaults: await valuesOf('--all'),
  });
  return revisionOf({ ...head, manifest: stdout.toString('utf8', end + 1), crdFiles: () => [], values }, release);
}

export function understood<T>(shape: v.GenericSchema<unknown, T>, json: Buffer, command: string): T {
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), shape), json.toString());
  if (success) return output;
  throw new Failure(
    `helm ${command} printed something other than what it was asked for`,
    'Check that helm is Helm itself, and no script that prints more.',
  );
}
