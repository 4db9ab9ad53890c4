// Argo CD expands its build variables for a native Helm source, and leaves that to a plugin.

/** Nothing else of the sidecar's environment is an Application's to read. */
const BUILD_VARIABLES: readonly string[] = [
  'ARGOCD_APP_NAME',
  'ARGOCD_APP_NAMESPACE',
  'ARGOCD_APP_PROJECT_NAME',
  'ARGOCD_APP_REVISION',
  'ARGOCD_APP_REVISION_SHORT',
  'ARGOCD_APP_REVISION_SHORT_8',
  'ARGOCD_APP_SOURCE_PATH',
  'ARGOCD_APP_SOURCE_REPO_URL',
  'ARGOCD_APP_SOURCE_TARGET_REVISION',
  'KUBE_VERSION',
  'KUBE_API_VERSIONS',
];

/**
 * Expands `$NAME` and `${NAME}`; in front of such a name, `$$` is one `$`. Every other `$` stays, where a native source
 * would drop it with the word after it: it may be part of a password.
 */
export function expandBuildVariables(text: string, env: NodeJS.ProcessEnv): string {
  return text.replace(/(\$+)(\w+|\{\w+\})?/g, (whole, dollars: string, word: string | undefined = '') => {
    const name = word.replace(/[{}]/g, '');
    if (!BUILD_VARIABLES.includes(name)) return whole;
    return '$'.repeat(Math.floor(dollars.length / 2)) + (dollars.length % 2 === 0 ? word : (env[name] ?? ''));
  });
}
