// Reads Helm's arguments as its flag parser does: the last flag wins, and a flag's value is never a flag.
import { parseArgs } from 'node:util';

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

/** Every flag of install, upgrade and template that takes the next argument, in Helm 3.19 and 4.2. */
const VALUE_FLAGS = `api-versions burst-limit ca-file cert-file color colour content-cache description history-max
  key-file keyring kube-apiserver kube-as-group kube-as-user kube-ca-file kube-context kube-tls-server-name kube-token
  kube-version kubeconfig labels log-backtrace-at log-dir log-file log-file-max-size name-template namespace output
  output-dir password post-renderer post-renderer-args qps registry-config repo repository-cache repository-config set
  set-file set-json set-literal set-string show-only stderrthreshold timeout username v values version vmodule`;

const SHORT_FLAGS: Readonly<Record<string, string>> = {
  'api-versions': 'a',
  labels: 'l',
  namespace: 'n',
  output: 'o',
  'show-only': 's',
  v: 'v',
  values: 'f',
};

export class HelmCommandLine {
  readonly verb: string | undefined;
  /** What follows the verb: the release, where it is named, and the chart. */
  readonly operands: readonly string[];
  private readonly flags: readonly { name: string; value: string | undefined }[];

  constructor(args: readonly string[]) {
    const read = (more: readonly string[]): ReturnType<typeof tokenize> =>
      tokenize(args, [...VALUE_FLAGS.split(/\s+/), ...more]);
    const first = read([]);
    // Helm 4's --server-side is a switch on install and takes a value on upgrade.
    const { positionals, flags } = first.positionals[0] === 'upgrade' ? read(['server-side']) : first;
    [this.verb, ...this.operands] = positionals;
    this.flags = flags;
  }

  values(name: string): string[] {
    return this.flags.filter((flag) => flag.name === name).map((flag) => flag.value ?? 'true');
  }

  value(name: string): string | undefined {
    return this.values(name).at(-1);
  }

  isOn(name: string): boolean {
    return isTrue(this.value(name));
  }

  /** These flags again, for another command of the same Helm. */
  repeat(names: readonly string[]): string[] {
    return names.flatMap((name) => this.values(name).map((value) => `--${name}=${value}`));
  }
}

/** As Go's strconv.ParseBool; `none` is how --dry-run says no. */
export function isTrue(value: string | undefined): boolean {
  return value !== undefined && !/^(?:0|f|false|none|)$/i.test(value);
}

function tokenize(
  args: readonly string[],
  valueFlags: readonly string[],
): { positionals: string[]; flags: { name: string; value: string | undefined }[] } {
  const options = Object.fromEntries(
    valueFlags.map((name) => [
      name,
      { type: 'string' as const, ...(SHORT_FLAGS[name] && { short: SHORT_FLAGS[name] }) },
    ]),
  );
  const { tokens, positionals } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const flags = tokens.flatMap((token) => {
    if (token.kind !== 'option') return [];
    // Node keeps the equals sign of `-n=shop`.
    const joined = token.inlineValue && !token.rawName.startsWith('--');
    return [{ name: token.name, value: joined ? token.value.replace(/^=/, '') : token.value }];
  });
  return { positionals, flags };
}
