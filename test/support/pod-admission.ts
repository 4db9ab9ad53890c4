// The API server's own Pod Security admission, as the judge of what --pod-security fills in and warns of.
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { text } from 'node:stream/consumers';
import { TOKENS, type ServerAddress } from '../../scripts/support/server-address.ts';
import { exec, ok } from './exec.ts';

export const WARN_RESTRICTED = 'pod-security.kubernetes.io/warn=restricted';

export function isWorkload({ apiVersion, kind }: any) {
  const kinds = /^(?:Pod|PodTemplate|ReplicationController|ReplicaSet|Deployment|StatefulSet|DaemonSet|Job|CronJob)$/;
  return kinds.test(kind) && /^(?:apps\/|batch\/)?v1$/.test(apiVersion);
}

export function podOf(object: any) {
  return object.kind === 'Pod' ? object : (object.spec?.jobTemplate?.spec ?? object.spec ?? object).template;
}

/** A dry run in a namespace that has WARN_RESTRICTED. kubectl would not say which object a warning is about. */
export function admit(server: ServerAddress, namespace: string, object: any) {
  const group = object.apiVersion === 'v1' ? 'api' : 'apis';
  const url = `${server.url}/${group}/${object.apiVersion}/namespaces/${namespace}/${object.kind.toLowerCase()}s?dryRun=All`;
  const headers = { authorization: `Bearer ${TOKENS.admin}`, 'content-type': 'application/json' };
  return new Promise<{ refusal: string | undefined; violations: string[] }>((resolve, reject) => {
    request(url, { method: 'POST', headers, ca: readFileSync(server.caFile) }, async (reply) => {
      const body = JSON.parse(await text(reply));
      const warning = reply.headersDistinct.warning?.find((line) => line.includes('would violate PodSecurity')) ?? '';
      const checks = warning.replace(/^.*?restricted:latest\\": /, '').split(/(?<=\)), /);
      resolve({
        refusal: reply.statusCode === 201 ? undefined : body.message,
        violations: checks.filter(Boolean).map((check) => check.split(' (')[0]),
      });
    })
      .on('error', reject)
      .end(JSON.stringify({ ...object, metadata: { ...object.metadata, namespace } }));
  });
}

/** The server's name for a check, as our warnings have it. */
export const wordFor = (check: string) => check.replace(/ != \w+$|(?<=profile)s$/, '');

export const isViolation = ({ message }: any) => message.startsWith('the restricted level forbids');

/** The arguments that a shell makes of the --patch at the end of each remedy. */
export async function pasted(warnings: any[]) {
  const flags = warnings.flatMap(({ remedy }) => /--patch '.*$/.exec(remedy) ?? []);
  if (flags.length === 0) return [];
  return (await ok(exec('sh', [], { input: `printf '%s\\n' ${flags.join(' ')}` }))).stdout.trimEnd().split('\n');
}
