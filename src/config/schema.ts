// The one list of options. The Config type, its validation, the JSON Schema, the flags and the help all come from here.
import * as v from 'valibot';
import { SKIPPABLE } from '../fixes/index.ts';
import type { Fields } from '../yaml/value.ts';
import { choice, GLOB, images, listOf, MAP, pairs, PATHS, SWITCH, TEXT, type OptionSchema } from './shapes.ts';

export const CRD_MODES = ['inline', 'omit', 'only', 'apply'] as const;

/** The headings of the help. */
export type OptionGroup = 'Repair' | 'Customise' | 'CRDs' | 'Install safely' | 'General';

export interface OptionRow {
  readonly schema: v.GenericSchema;
  readonly job: OptionGroup;
  readonly help: string;
  readonly short?: string;
  /** What the value is called in the help. Without it, the option is a switch. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly many?: true;
  /** Its items have keys, by which layers merge. */
  readonly isMap?: true;
  /** The flag takes YAML text, and the key the same YAML unquoted, so its scalars are typed. */
  readonly isYaml?: true;
  /** In a config file, a path is relative to that file; a program is if it has a slash; a source is unless it is a chart reference. */
  readonly names?: 'path' | 'path-or-yaml' | 'program' | 'source';
  /** It says only what becomes of the manifests: it runs nothing, writes nothing and reaches no cluster. */
  readonly forApplications?: true;
}

export const OPTION_TABLE = {
  namespace: {
    schema: v.string(),
    job: 'Repair',
    short: 'n',
    value: 'NS',
    forApplications: true,
    help: "The release namespace. Under Helm it is read from Helm's command line.",
  },
  move: {
    ...pairs(),
    job: 'Repair',
    value: 'OLD[=NEW]',
    forApplications: true,
    help: 'Move a hard-coded namespace and its references. NEW defaults to the release namespace.',
  },
  'drop-namespace': {
    ...SWITCH,
    job: 'Repair',
    forApplications: true,
    help: 'Leave out the Namespace object that names the release namespace.',
  },
  'upgrade-apis': {
    ...SWITCH,
    job: 'Repair',
    forApplications: true,
    help: 'Convert objects whose API version Kubernetes has removed.',
  },
  conform: {
    ...SWITCH,
    job: 'Repair',
    forApplications: true,
    help: "Make every object fit its schema, as Helm 4's server-side apply demands.",
  },
  scope: {
    ...pairs(),
    job: 'Repair',
    value: 'Kind.group=SCOPE',
    forApplications: true,
    help: 'Give the scope of a kind: Cluster or Namespaced.',
  },
  'strip-annotation': {
    ...listOf(GLOB),
    job: 'Repair',
    value: 'GLOB',
    forApplications: true,
    help: 'Also strip annotations with a matching key.',
  },
  'keep-annotation': {
    ...listOf(GLOB),
    job: 'Repair',
    value: 'GLOB',
    forApplications: true,
    help: 'Never strip annotations with a matching key.',
  },
  skip: {
    ...choice(SKIPPABLE),
    ...listOf(v.picklist(SKIPPABLE)),
    job: 'Repair',
    value: 'FIX',
    forApplications: true,
    help: 'Turn a default fix off.',
  },

  kustomize: {
    ...PATHS,
    job: 'Customise',
    value: 'PATH',
    names: 'path',
    forApplications: true,
    help: 'Apply a kustomization (file or folder), or the postRenderers of a Flux HelmRelease.',
  },
  patch: {
    ...listOf<string | Fields | Fields[]>(v.union([TEXT, MAP, v.array(MAP)])),
    job: 'Customise',
    value: 'YAML',
    isYaml: true,
    forApplications: true,
    help: "A strategic-merge patch, or entries as in a kustomization's patches.",
  },
  'patch-file': {
    ...PATHS,
    job: 'Customise',
    value: 'FILE',
    names: 'path',
    forApplications: true,
    help: 'The same, from a file.',
  },
  image: {
    ...images(),
    job: 'Customise',
    value: 'NAME=NEW',
    forApplications: true,
    help: 'Replace an image, its tag or its digest, as "kustomize edit set image" does. NAME may be a glob.',
  },
  registry: {
    ...pairs(),
    job: 'Customise',
    value: '[FROM=]TO',
    forApplications: true,
    help: 'Pull every image, or those under FROM, from the mirror TO.',
  },
  label: {
    ...pairs(),
    job: 'Customise',
    value: 'KEY=VALUE',
    forApplications: true,
    help: 'Put a label on every object and pod template. KEY- takes one out of the options.',
  },
  annotation: {
    ...pairs(),
    job: 'Customise',
    value: 'KEY=VALUE',
    forApplications: true,
    help: 'Put an annotation on every object and pod template.',
  },
  'pod-defaults': {
    schema: v.union([TEXT, MAP]),
    job: 'Customise',
    value: 'YAML',
    isYaml: true,
    forApplications: true,
    help: 'A part of a pod spec that every pod gets, unless the chart says otherwise.',
  },
  'pod-security': {
    ...choice(['restricted', 'openshift', 'privileged']),
    job: 'Customise',
    value: 'LEVEL',
    forApplications: true,
    help: 'Fill in what that Pod Security level asks for. openshift also leaves user and group IDs to OpenShift.',
  },
  checksums: {
    ...SWITCH,
    job: 'Customise',
    forApplications: true,
    help: "Roll a workload when one of the release's ConfigMaps or Secrets that it reads changes.",
  },
  except: {
    ...listOf(GLOB),
    job: 'Customise',
    value: 'KIND/NAME',
    forApplications: true,
    help: 'Leave matching objects out of --pod-defaults and --pod-security. Both parts are globs.',
  },
  drop: {
    ...listOf(GLOB),
    job: 'Customise',
    value: 'KIND/NAME',
    forApplications: true,
    help: 'Leave out matching objects. Both parts are globs.',
  },
  then: {
    schema: TEXT,
    job: 'Customise',
    value: 'PROGRAM',
    names: 'program',
    help: 'Pass the output through another post-renderer.',
  },
  'then-arg': { ...listOf(v.string()), job: 'Customise', value: 'ARG', help: 'An argument for the program of --then.' },

  crds: {
    ...choice(CRD_MODES),
    job: 'CRDs',
    value: 'MODE',
    forApplications: true,
    help: 'CRDs stay, are left out, are all that is left, or go straight to the cluster.',
  },
  'crds-out': {
    schema: TEXT,
    job: 'CRDs',
    value: 'PATH',
    names: 'path',
    help: 'Write the CRDs to one .yaml file, or to a folder, one a file.',
  },
  'crds-chart': { schema: TEXT, job: 'CRDs', value: 'DIR', names: 'path', help: 'Write the CRDs as a Helm chart.' },
  'crds-from': {
    ...listOf(TEXT),
    job: 'CRDs',
    value: 'SOURCE',
    names: 'source',
    forApplications: true,
    help: "Also take in CRDs from a YAML file, a folder, or a chart's crds/.",
  },

  protect: {
    ...SWITCH,
    job: 'Install safely',
    forApplications: true,
    help: 'Mark Namespaces, CRDs, volumes and volume claims so that Helm keeps them.',
  },
  remember: { ...SWITCH, job: 'Install safely', help: 'Keep these options in the release, for every later upgrade.' },
  'reset-options': { ...SWITCH, job: 'Install safely', help: 'Forget the options that the release remembers.' },
  'no-guard': {
    ...SWITCH,
    job: 'Install safely',
    forApplications: true,
    help: 'Turn the guard off: for a first install, or a deletion that is meant.',
  },
  recreate: {
    ...listOf(GLOB),
    job: 'Install safely',
    value: 'KIND/NAME',
    forApplications: true,
    help: 'Agree, for this run only, that matching objects are not pinned but made anew. A Secret gets new passwords.',
  },
  pin: {
    ...listOf(GLOB),
    job: 'Install safely',
    value: 'Secret/NAME[/KEY[=OLD]]',
    forApplications: true,
    help: 'These values of the live Secret stay. OLD is the key that a value had before.',
  },
  release: {
    schema: TEXT,
    job: 'Install safely',
    value: 'NAME',
    help: 'The release that is upgraded, when Helm is not the caller (Terraform, a pipe).',
  },
  'kube-context': {
    schema: TEXT,
    job: 'Install safely',
    value: 'NAME',
    help: 'The cluster to ask, when Helm is not the caller (Terraform, a pipe).',
  },
  kubeconfig: {
    schema: TEXT,
    job: 'Install safely',
    value: 'FILE|YAML',
    names: 'path-or-yaml',
    help: 'The kubeconfig that holds --kube-context: a file, or its text if that holds no credential.',
  },

  report: {
    schema: TEXT,
    job: 'General',
    value: 'FILE',
    names: 'path',
    help: 'Write the findings as JSON, on failure too.',
  },
  strict: { ...SWITCH, job: 'General', forApplications: true, help: 'Fail on a warning.' },
  accept: {
    ...listOf(GLOB),
    job: 'General',
    value: 'FIX[=KIND/NAME]',
    forApplications: true,
    help: 'Warnings that you have read: counted and reported, but not listed, and no failure under --strict.',
  },
  'fail-on': {
    ...choice(['change', 'warning', 'error']),
    job: 'General',
    value: 'LEVEL',
    forApplications: true,
    help: 'What makes check exit 1. The default is change.',
  },
  quiet: { ...SWITCH, job: 'General', short: 'q', forApplications: true, help: 'Print only errors.' },
} as const satisfies Record<string, OptionRow>;

export type OptionName = keyof typeof OPTION_TABLE;

/** Those that write the user's own settings into the chart's objects. */
export const EDITING_OPTIONS: readonly OptionName[] = [
  'kustomize',
  'patch',
  'patch-file',
  'image',
  'registry',
  'label',
  'annotation',
  'pod-defaults',
  'pod-security',
  'checksums',
];

export const OPTION_ROWS = Object.entries(OPTION_TABLE) as [OptionName, OptionRow][];

/** Options that were given and are valid, each by itself. It is plain data, as JSON holds it. */
export type Config = { readonly [Name in OptionName]?: v.InferOutput<(typeof OPTION_TABLE)[Name]['schema']> };

export const CONFIG_SCHEMA = v.strictObject(
  Object.fromEntries(
    OPTION_ROWS.map(([name, { schema, help }]) => [name, v.optional(v.pipe(schema, v.description(help)))]),
  ),
) as OptionSchema<Config>;

export function optionRow(name: string): OptionRow | undefined {
  return Object.hasOwn(OPTION_TABLE, name) ? OPTION_TABLE[name as OptionName] : undefined;
}
