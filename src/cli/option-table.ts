// The one list of options. The flags, the config file's keys, its JSON Schema and the help all come from here.
import { CRD_MODES } from '../crds/split.ts';
import { DEFAULT_FIXES } from '../fixes/index.ts';

export interface OptionRow {
  readonly help: string;
  readonly short?: string;
  /** What the value is called in the help. Without it, the option is a switch. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly many?: true;
  /** In a config file, a path is relative to that file; a program is if it has a slash; a source is unless it is a chart reference. */
  readonly names?: 'path' | 'program' | 'source';
  /** It has no key in a config file. */
  readonly flagOnly?: true;
  /** An Argo CD Application may set it: it runs nothing, writes nothing and reaches no cluster. */
  readonly forApplications?: true;
}

export const OPTION_TABLE = {
  namespace: {
    short: 'n',
    value: 'NS',
    forApplications: true,
    help: "The release namespace. Under Helm it is read from Helm's command line.",
  },
  move: {
    value: 'OLD[=NEW]',
    many: true,
    forApplications: true,
    help: 'Move a hard-coded namespace and its references. NEW defaults to the release namespace.',
  },
  'drop-namespace': { forApplications: true, help: 'Leave out the Namespace object that names the release namespace.' },
  drop: {
    value: 'KIND/NAME',
    many: true,
    forApplications: true,
    help: 'Leave out matching objects. Both parts are globs.',
  },
  scope: {
    value: 'Kind.group=SCOPE',
    many: true,
    forApplications: true,
    help: 'Give the scope of a kind: Cluster or Namespaced.',
  },
  'strip-annotation': {
    value: 'GLOB',
    many: true,
    forApplications: true,
    help: 'Also strip annotations with a matching key.',
  },
  'keep-annotation': {
    value: 'GLOB',
    many: true,
    forApplications: true,
    help: 'Never strip annotations with a matching key.',
  },
  crds: {
    value: 'MODE',
    choices: CRD_MODES,
    forApplications: true,
    help: 'CRDs stay, are left out, are all that is left, or go straight to the cluster.',
  },
  'crds-out': { value: 'PATH', names: 'path', help: 'Write the CRDs to one .yaml file, or to a folder, one a file.' },
  'crds-chart': { value: 'DIR', names: 'path', help: 'Write the CRDs as a Helm chart.' },
  'crds-from': {
    value: 'SOURCE',
    many: true,
    names: 'source',
    forApplications: true,
    help: "Also take in CRDs from a YAML file, a folder, or a chart's crds/.",
  },
  protect: { forApplications: true, help: 'Mark Namespaces, CRDs, volumes and volume claims so that Helm keeps them.' },
  kubeconfig: { value: 'FILE', names: 'path', help: 'The kubeconfig that holds --kube-context.' },
  'kube-context': { value: 'NAME', help: 'The cluster for the guard and for --crds apply, where no Helm tells us.' },
  'no-guard': { forApplications: true, help: 'Turn the guard off: for a first install, or a deletion that is meant.' },
  'upgrade-apis': { forApplications: true, help: 'Convert objects whose API version Kubernetes has removed.' },
  skip: { value: 'FIX', choices: DEFAULT_FIXES, many: true, forApplications: true, help: 'Turn a default fix off.' },
  then: { value: 'PROGRAM', names: 'program', help: 'Pass our output through another post-renderer.' },
  'then-arg': { value: 'ARG', many: true, help: 'An argument for the program of --then.' },
  report: { value: 'FILE', names: 'path', help: 'Write the findings as JSON, on failure too.' },
  strict: { forApplications: true, help: 'Fail on a warning.' },
  quiet: { short: 'q', forApplications: true, help: 'Print only errors.' },
  config: {
    value: 'FILE',
    flagOnly: true,
    forApplications: true,
    help: 'Read options from a YAML file whose keys are the long flags. Flags win.',
  },
  diff: { flagOnly: true, help: 'With check: show the changes as a unified diff.' },
  help: { short: 'h', flagOnly: true, help: 'Print this help.' },
  version: { flagOnly: true, help: 'Print the version.' },
} as const satisfies Record<string, OptionRow>;

export type OptionName = keyof typeof OPTION_TABLE;

export const OPTION_ROWS = Object.entries(OPTION_TABLE) as [OptionName, OptionRow][];

/** Options as they were given, before they are checked against each other. */
export type Given = {
  -readonly [Name in OptionName]?: (typeof OPTION_TABLE)[Name] extends { many: true }
    ? string[]
    : (typeof OPTION_TABLE)[Name] extends { value: string }
      ? string
      : boolean;
};
