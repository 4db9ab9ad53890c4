// A generation of the Argo CD plugin that reads a cluster, beside `helm template` alone.
import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';
import { isHook } from '../../src/kubernetes/annotations.ts';
import { TRACKING_ID, trackingId } from '../../src/kubernetes/tracking.ts';
import { objectsIn, readStream } from '../../src/manifest/stream.ts';
import { toJson } from '../../src/yaml/edit/write.ts';
import { BINARY, isolatedEnv } from '../support/paths.ts';
import { tool } from '../support/tools.ts';
import { repeat } from './inputs.ts';
import { application, chartOf, underEachHelm } from './install.ts';
import { interleave, print, WORK, type Job } from './measure.ts';

const SECRET = `---
apiVersion: v1
kind: Secret
metadata: {name: "{{ .Release.Name }}"}
stringData: {password: {{ randAlphaNum 20 | quote }} }
`;

/** `charts` are folders of real charts. Their objects are made live first, as a sync would leave them. */
export function argocd(charts: readonly string[]): Promise<void> {
  const own = chartOf('drawing', SECRET + repeat(20, (index) => application(`{{ .Release.Name }}-${index}`, '1')));
  return underEachHelm((helmName, jobOf) => {
    for (const [index, chart] of [own, ...charts].entries()) {
      const name = `${helmName}-${index}`;
      const { env, ...job } = jobOf('env', `--chdir=${chart}`, BINARY, 'argocd', '--kube-context=admin');
      const generation = { ...job, env: { ...env, ARGOCD_APP_NAME: name, ARGOCD_APP_NAMESPACE: 'default' } };
      const count = sync(name, generation);
      const [helm, ours] = interleave(() => [
        jobOf(tool(helmName), 'template', name, chart, '--include-crds'),
        generation,
      ]);
      console.log(
        `A generation for Argo CD of ${basename(chart)} with ${count} live objects under ${helmName}, by the clock`,
      );
      print('helm-fixup argocd', ours, { helm });
      print('helm template', helm);
    }
  });
}

/** Applies what the generation gives, with Argo CD's tracking annotation. Gives the number of objects. */
function sync(name: string, { command: [program = '', ...args], env }: Job): number {
  const options = { env: { ...isolatedEnv(WORK), ...env }, stdio: 'pipe', maxBuffer: Infinity } as const;
  const manifests = execFileSync(program, args, options).toString();
  const objects = objectsIn(readStream(manifests, name)).filter((object) => !isHook(object));
  for (const object of objects) object.set(['metadata', 'annotations', TRACKING_ID], trackingId({ name }, object.id));
  const input = objects.map((object) => toJson(object.get([]) ?? null)).join('\n');
  execFileSync(tool('kubectl'), ['apply', '--server-side', '--force-conflicts', '--filename=-'], { ...options, input });
  return objects.length;
}
