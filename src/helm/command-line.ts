// Helm's command line, read once. The last flag of a name wins, and a flag's value is never a flag.
import { spellFlag, tokenise, type Flag, type Grammar } from '../config/tokenise.ts';

/** The flags that choose a cluster and an identity, and the variables that they override. */
export const CLUSTER_FLAGS = {
  kubeconfig: undefined,
  'kube-context': 'HELM_KUBECONTEXT',
  'kube-apiserver': 'HELM_KUBEAPISERVER',
  'kube-token': 'HELM_KUBETOKEN',
  'kube-as-user': 'HELM_KUBEASUSER',
  'kube-as-group': 'HELM_KUBEASGROUPS',
  'kube-ca-file': 'HELM_KUBECAFILE',
  'kube-tls-server-name': 'HELM_KUBETLS_SERVER_NAME',
  'kube-insecure-skip-tls-verify': 'HELM_KUBEINSECURE_SKIP_TLS_VERIFY',
} as const;

/** They take another Helm command to the same cluster and namespace. */
export const PLACE_FLAGS = ['namespace', 'burst-limit', 'qps', ...Object.keys(CLUSTER_FLAGS)];
export const VALUES_FLAGS = ['values', 'set', 'set-file', 'set-json', 'set-literal', 'set-string'];
export const HOME_FLAGS = ['registry-config', 'repository-cache', 'repository-config', 'content-cache'];
/** They pick and fetch one chart, and would be wrong, or leak a password, for any other. */
export const FETCH_FLAGS = `version devel repo username password pass-credentials ca-file cert-file key-file
  insecure-skip-tls-verify plain-http verify keyring`.split(/\s+/);

/** Every flag of our verbs that takes the next argument, in Helm 3.19 to 4.2. */
const VALUE_FLAGS = `api-versions burst-limit ca-file cascade cert-file color colour content-cache description
  history-max key-file keyring kube-apiserver kube-as-group kube-as-user kube-ca-file kube-context kube-tls-server-name
  kube-token kube-version kubeconfig labels name-template namespace output output-dir password post-renderer
  post-renderer-args qps registry-config repo repository-cache repository-config set set-file set-json set-literal
  set-string show-only timeout username values version`;

/** The same of the logging library, which Helm's help does not list. */
const HIDDEN_VALUE_FLAGS = `alsologtostderrthreshold log-backtrace-at log-dir log-file log-file-max-size stderrthreshold
  v vmodule`;

const TAKES_VALUE: ReadonlySet<string> = new Set(`${VALUE_FLAGS} ${HIDDEN_VALUE_FLAGS}`.split(/\s+/));

const SHORT_FLAGS: Readonly<Record<string, string>> = {
  a: 'api-versions',
  f: 'values',
  g: 'generate-name',
  h: 'help',
  i: 'install',
  l: 'labels',
  n: 'namespace',
  o: 'output',
  s: 'show-only',
};

export const HELM_GRAMMAR: Grammar = {
  longNameOf: (letter) => SHORT_FLAGS[letter],
  // Helm 4's --server-side is a switch on install, and takes a value where there is a release to go by.
  takes: (name, next, [verb]) =>
    name === 'server-side'
      ? !/^(?:install|template)$/.test(verb ?? '') && /^(?:true|false|auto)$/.test(next)
      : TAKES_VALUE.has(name),
};

export class HelmCommandLine {
  private constructor(
    readonly verb: string | undefined,
    /** What follows the verb: the release, where it is named, and the chart or the revision. */
    readonly operands: readonly string[],
    private readonly flags: readonly Flag[],
  ) {}

  static parse(args: readonly string[]): HelmCommandLine {
    const { flags, operands } = tokenise(args, HELM_GRAMMAR);
    return new HelmCommandLine(operands[0], operands.slice(1), flags);
  }

  get args(): string[] {
    return [this.verb ?? '', ...this.flags.map(spellFlag), '--', ...this.operands];
  }

  values(name: string): string[] {
    return this.flags.filter((flag) => flag.name === name).map((flag) => flag.value ?? 'true');
  }

  value(name: string): string | undefined {
    return this.values(name).at(-1);
  }

  /** Helm refuses any value that the flag does not take. `none` is how --dry-run says no. */
  isOn(...names: readonly string[]): boolean {
    return names.some((name) => !/^(?:0|f|false|none|)$/i.test(this.value(name) ?? ''));
  }

  /** These flags again, for another command of the same Helm. */
  repeat(names: readonly string[]): string[] {
    return this.flags.filter(({ name }) => names.includes(name)).map(spellFlag);
  }

  /** The same flags, for another verb or other operands. */
  as(verb: string | undefined, operands: readonly string[]): HelmCommandLine {
    return new HelmCommandLine(verb, operands, this.flags);
  }

  only(names: readonly string[]): HelmCommandLine {
    return this.withFlags(this.flags.filter(({ name }) => names.includes(name)));
  }

  without(names: readonly string[]): HelmCommandLine {
    return this.withFlags(this.flags.filter(({ name }) => !names.includes(name)));
  }

  /** Adds flags at the end, where they win. `true` is a bare switch, and `false` or undefined adds nothing. */
  with(more: Readonly<Record<string, string | boolean | undefined>>): HelmCommandLine {
    const added = Object.entries(more).flatMap(([name, value]) =>
      value ? { name, value: value === true ? undefined : value } : [],
    );
    return this.withFlags([...this.flags, ...added]);
  }

  /** Gives each flag of a name the value that `change` makes of its own. */
  map(name: string, change: (value: string) => string): HelmCommandLine {
    return this.withFlags(
      this.flags.map((flag) => (flag.name === name && flag.value ? { name, value: change(flag.value) } : flag)),
    );
  }

  private withFlags(flags: readonly Flag[]): HelmCommandLine {
    return new HelmCommandLine(this.verb, this.operands, flags);
  }
}

/** As Go's strconv.ParseBool, whose error Helm takes for false. */
export function isTrue(value: string | undefined): boolean {
  return /^(?:1|t|T|true|True|TRUE)$/.test(value ?? '');
}

const UNIT_SECONDS: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1, ms: 1e-3 };

/** Of a duration as Go writes it, `1m30s`. Units below a millisecond count for nothing. */
export function secondsOf(duration: string): number {
  const parts = [...duration.matchAll(/([\d.]+)([^\d.]+)/g)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_SECONDS[unit] ?? 0), 0);
}

/** Helm reads --values as CSV, where a comma in a file's name would start another path. */
export function valuesFile(path: string): string {
  return `"${path.replaceAll('"', '""')}"`;
}
