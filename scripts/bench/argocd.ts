// A generation of the Argo CD plugin that reads a cluster, beside `helm template` alone.
import { execFileSync } from 'node:child_process';
import { TRACKING_ID } from '../../src/kubernetes/tracking.ts';
import { BINARY, isolatedEnv } from '../support/paths.ts';
import { tool } from '../support/tools.ts';
import { repeat } from './inputs.ts';
import { application, chartOf, underEachHelm } from './install.ts';
import { interleave, print, WORK } from './measure.ts';

const SECRET = `---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
  annotations: {${TRACKING_ID}: "{{ .Release.Name }}:/Secret:default/{{ .Release.Name }}"}
stringData: {password: {{ randAlphaNum 20 | quote }} }
`;

/** `charts` are folders of real charts. Nothing of those is live, so theirs is the generation before a first sync. */
export function argocd(charts: readonly string[]): Promise<void> {
  const own = chartOf('drawing', SECRET + repeat(20, (index) => application(`{{ .Release.Name }}-${index}`, '1')));
  return underEachHelm((name, jobOf) => {
    const { env } = jobOf();
    execFileSync(tool(name), ['install', name, own], { env: { ...isolatedEnv(WORK), ...env } });
    for (const chart of [own, ...charts]) {
      const generation = jobOf('env', `--chdir=${chart}`, BINARY, 'argocd', '--kube-context=admin');
      const [helm, ours] = interleave(() => [
        jobOf(tool(name), 'template', name, chart, '--include-crds'),
        { ...generation, env: { ...env, ARGOCD_APP_NAME: name, ARGOCD_APP_NAMESPACE: 'default' } },
      ]);
      const what = chart === own ? '61 live objects with a drawn password' : chart;
      console.log(`A generation for Argo CD of ${what} under ${name}, by the clock`);
      print('helm-fixup argocd', ours, { helm });
      print('helm template', helm);
    }
  });
}
