// Words the check's refusal so that it can be acted on from inside Terraform's error box.
import type { Refusal } from '../../findings/refusal.ts';
import { commandLine } from '../../findings/words.ts';
import { helmOf } from '../../helm/caller.ts';
import { groupKindOf } from '../../kubernetes/group-kind.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { bodyOf } from '../../manifest/placed.ts';
import { callsByHand, type KubectlCall } from '../../plan/by-hand.ts';
import { asStored } from '../../plan/client-patch.ts';
import type { Stop } from '../../plan/stops.ts';
import { isYamlText } from '../../yaml/data.ts';
import type { Fields } from '../../yaml/value.ts';
import { contextOf } from '../guard/look.ts';
import type { Run } from '../run.ts';

type ByKey = ReadonlyMap<string, KubeObject>;

interface NamedCluster {
  readonly context: string | undefined;
  readonly kubeconfig: string | undefined;
}

export async function refusalsOf(stops: readonly Stop[], stored: ByKey, next: ByKey, run: Run): Promise<Refusal[]> {
  const cluster = { context: await contextOf(run), kubeconfig: kubeconfigFileOf(run) };
  const curable = stops.filter(({ refusal }) => !refusal);
  const calls = curable.map((stop) => {
    const bodyIn = (objects: ByKey): Fields | undefined => {
      const object = objects.get(objectKey(stop.id));
      return object && asStored(bodyOf(object, stop.id));
    };
    return callsByHand(stop, { stored: bodyIn(stored), wanted: bodyIn(next) });
  });
  // A part of the lines would delete objects and still not let the upgrade through.
  const isWhole = curable.length === stops.length && calls.every((each) => each !== undefined);
  const lines = isWhole ? calls.flat().map((call) => `  ${kubectlLine(call, cluster)}`) : [];
  const byHand = lines.length > 0 ? ['Or do the same by hand, and then run this upgrade again:', ...lines] : [];
  const remedy = [...byHelmFixup(run, cluster), ...byHand].join('\n');
  return stops.map(({ id, problem, refusal }): Refusal => {
    const flags = refusal?.flags;
    // Only helm fixup can make an object anew, so that flag is no way on here.
    if (flags?.[0] === '--recreate') return { do: 'refuse', id, problem, remedy: byFlags(flags) };
    return { do: 'refuse', id, problem, remedy: refusal ? refusal.remedy : remedy, flags };
  });
}

function byFlags(flags: readonly string[]): string {
  return `If that is meant, run "helm fixup upgrade" with the same arguments and: ${commandLine(flags)}`;
}

function byHelmFixup(run: Run, { context, kubeconfig }: NamedCluster): string[] {
  if (helmOf(run.caller)) return ['"helm fixup upgrade" has a step for that. Run it with the same arguments.'];
  const place = flagsOf({ namespace: run.namespace.required(), 'kube-context': context, kubeconfig });
  const command = commandLine(['helm', 'fixup', 'upgrade', run.releaseName ?? '', 'CHART', ...place]);
  return ['helm fixup has a step for that. Give it the same chart, values and options:', `  ${command}`];
}

function kubectlLine({ verb, id, flags }: KubectlCall, cluster: NamedCluster): string {
  const place = flagsOf({ ...cluster, namespace: id.namespace });
  return commandLine(['kubectl', verb, ...place, `${groupKindOf(id).toLowerCase()}/${id.name}`, ...flags]);
}

/** The default kubeconfig may have a context of the same name for another cluster. */
function kubeconfigFileOf({ caller, settings }: Run): string | undefined {
  const given = helmOf(caller)?.cluster().kubeconfig ?? settings.kubeconfig;
  return given === undefined || isYamlText(given) ? undefined : given;
}

function flagsOf(values: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(values).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
}
