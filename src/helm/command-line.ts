// Reads Helm's arguments as its flag parser does: the last flag wins, and a flag's value is never a flag.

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

/** Every flag of install, upgrade and template that takes the next argument, in Helm 3.19 to 4.2. */
const VALUE_FLAGS = `api-versions burst-limit ca-file cert-file color colour content-cache description history-max
  key-file keyring kube-apiserver kube-as-group kube-as-user kube-ca-file kube-context kube-tls-server-name kube-token
  kube-version kubeconfig labels name-template namespace output output-dir password post-renderer post-renderer-args
  qps registry-config repo repository-cache repository-config set set-file set-json set-literal set-string show-only
  timeout username values version`;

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

interface Flag {
  readonly name: string;
  readonly value: string | undefined;
}

export class HelmCommandLine {
  readonly verb: string | undefined;
  /** What follows the verb: the release, where it is named, and the chart. */
  readonly operands: readonly string[];
  private readonly flags: readonly Flag[];

  constructor(args: readonly string[]) {
    const first = tokenize(args, TAKES_VALUE);
    // Helm 4's --server-side is a switch on install and takes a value on upgrade.
    const { positionals, flags } =
      first.positionals[0] === 'upgrade' ? tokenize(args, new Set([...TAKES_VALUE, 'server-side'])) : first;
    [this.verb, ...this.operands] = positionals;
    this.flags = flags;
  }

  values(name: string): string[] {
    return this.flags.filter((flag) => flag.name === name).map((flag) => flag.value ?? 'true');
  }

  value(name: string): string | undefined {
    return this.values(name).at(-1);
  }

  /** Helm has refused any value that the flag does not take. `none` is how --dry-run says no. */
  isOn(name: string): boolean {
    return !/^(?:0|f|false|none|)$/i.test(this.value(name) ?? '');
  }

  /** These flags again, for another command of the same Helm. */
  repeat(names: readonly string[]): string[] {
    return names.flatMap((name) => this.values(name).map((value) => `--${name}=${value}`));
  }
}

/** As Go's strconv.ParseBool, whose error Helm takes for false. */
export function isTrue(value: string | undefined): boolean {
  return /^(?:1|t|T|true|True|TRUE)$/.test(value ?? '');
}

/** Node's own parser reads `-n=shop` and `-i=false` in another way than Go's. */
function tokenize(args: readonly string[], takesValue: ReadonlySet<string>): { positionals: string[]; flags: Flag[] } {
  const rest = [...args];
  const positionals: string[] = [];
  const flags: Flag[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') positionals.push(...rest.splice(0));
    else if (!/^-./.test(word)) positionals.push(word);
    else
      for (const { name, value } of flagsIn(word, takesValue))
        flags.push({ name, value: value ?? (takesValue.has(name) ? rest.shift() : undefined) });
  }
  return { positionals, flags };
}

/** One long flag, or a row of short ones of which the last may have a value. */
function flagsIn(word: string, takesValue: ReadonlySet<string>): Flag[] {
  if (word.startsWith('--')) {
    const [name = '', value] = word.slice(2).split(/=(.*)/s);
    return [{ name, value }];
  }
  const name = SHORT_FLAGS[word.charAt(1)] ?? word.charAt(1);
  const after = word.slice(2);
  if (after === '') return [{ name, value: undefined }];
  if (/^=./s.test(after)) return [{ name, value: after.slice(1) }];
  return takesValue.has(name)
    ? [{ name, value: after }]
    : [{ name, value: undefined }, ...flagsIn(`-${after}`, takesValue)];
}
