import { OPTION_ROWS } from './option-table.ts';

const INTRODUCTION = `helm-fixup repairs a chart's rendered manifests: they come in on stdin and go out on stdout.

Usage:
  helm-fixup [options]          the filter
  helm-fixup check [options]    list what the filter would change; exit 1 if anything
  helm-fixup argocd [options]   the generate command of an Argo CD plugin
  helm-fixup install-plugin     make "--post-renderer helm-fixup" work on Helm 4

Options ("..." may be repeated):`;

const EXAMPLES = `Examples:
  helm install app ./chart -n shop --post-renderer helm-fixup

  helm install olm ./olm -n olm --create-namespace --post-renderer helm-fixup \\
    --post-renderer-args --move=operator-lifecycle-manager --post-renderer-args --drop-namespace

  helm template app ./chart -n shop --include-crds | helm-fixup -n shop --crds-chart app-crds > app.yaml
  helm template app ./chart -n shop | helm-fixup check -n shop --diff

Exit status: 0 done; 1 the input, the guard, the cluster or a chained program stopped the run; 2 wrong usage.`;

export function helpText(): string {
  const options = OPTION_ROWS.map(([name, { short, value, choices, many, help }]) => {
    const flag = `${short ? `-${short}, ` : '    '}--${name}${value ? ` ${choices?.join('|') ?? value}` : ''}${many ? '...' : ''}`;
    return flag.length > 32 ? `  ${flag}\n${' '.repeat(36)}${help}` : `  ${flag.padEnd(34)}${help}`;
  });
  return `${INTRODUCTION}\n${options.join('\n')}\n\n${EXAMPLES}\n`;
}
