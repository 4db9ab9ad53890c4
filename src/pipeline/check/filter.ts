// check-upgrade: the filter refuses a whole upgrade at which Helm would stop half way.
import { partition } from 'lodash-es';
import { Refused, type Refusal } from '../../findings/refusal.ts';
import { helmOf } from '../../helm/caller.ts';
import { HelmCommandLine } from '../../helm/command-line.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import { definedKind } from '../../kubernetes/crd.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { meetsLeftover } from '../../plan/cures/leftover-hooks.ts';
import { stopsOfNewHook, type Stop } from '../../plan/stops.ts';
import type { Revision } from '../../release/history.ts';
import { destinationOf } from '../destination.ts';
import type { Fixed } from '../fix-manifests.ts';
import type { Host } from '../host.ts';
import type { Run } from '../run.ts';
import { findStops, howHelmWrites } from './index.ts';
import { refusalsOf } from './ways-on.ts';

export async function checkUpgrade(fixed: Fixed, host: Host, base: Revision, run: Run): Promise<void> {
  const helm = helmOf(run.caller);
  const keyOf = (object: KubeObject): string => objectKey(host.reader.place(object, fixed.transformed.scopes));
  const [sentHooks, objects] = partition(fixed.objects, isHook);
  const staying = new Set(objects.map(keyOf));
  const leaving = base.objects.filter((object) => !staying.has(keyOf(object)));
  const stopsWith = (hooks: readonly KubeObject[]): Promise<Stop[]> =>
    stopsIn({ objects, hooks }, fixed, host, base, run);

  let [hooks, stops]: [readonly KubeObject[], Stop[]] = [sentHooks, await stopsWith(sentHooks)];
  const hidesHooks = helm?.major === 3 || run.caller.kind === 'provider';
  if (hidesHooks && (stops.length > 0 || leaving.length > 0 || base.hooks.some(meetsLeftover))) {
    const unseen = await host.unseenHooks?.();
    // With no way to see the next hooks, the installed ones tell best what a hook will cure.
    const judged = unseen?.length || stops.length > 0 ? await stopsWith(unseen ?? base.hooks) : [];
    [hooks, stops] = [unseen ?? [], unseen ? judged : judged.filter(({ id }) => staying.has(objectKey(id)))];
  }
  const gone = new Set(helm?.commandLine.isOn('no-hooks') ? [] : leaving.map(keyOf));
  const lost = hooks
    .filter((hook) => gone.has(keyOf(hook)))
    .flatMap((hook) => stopsOfNewHook(hook, host.reader.place(hook)));
  if (stops.length + lost.length === 0) return;
  const versionsOf = (all: readonly KubeObject[]): Map<string, KubeObject> =>
    new Map(all.map((each) => [keyOf(each), each]));
  const refusals: Refusal[] = await refusalsOf([...stops, ...lost], versionsOf(base.objects), versionsOf(objects), run);
  throw new Refused(refusals);
}

async function stopsIn(
  next: { objects: readonly KubeObject[]; hooks: readonly KubeObject[] },
  { transformed, drawn, appliedApart }: Fixed,
  { reader, revisions = [] }: Host,
  base: Revision,
  run: Run,
): Promise<Stop[]> {
  const line = helmOf(run.caller)?.commandLine ?? HelmCommandLine.parse([]);
  const isServerSide = (await destinationOf(run)).applyMethod === 'server-side';
  const apart = transformed.crds.filter(({ id }) => appliedApart.has(id.name));
  const upgrading = {
    ...howHelmWrites(line, 'upgrade', isServerSide, run.settings.recreate),
    verb: 'upgrade',
    release: { name: run.releaseName ?? '', namespace: reader.namespace },
    scopes: transformed.scopes,
    failed: revisions.filter(({ revision }) => revision > base.revision),
    changingKinds: apart.map(definedKind),
  } as const;
  const stops = await findStops({ ...upgrading, next, base, drawn }, reader);
  // In its first server-side upgrade, Helm itself takes over the fields of its client-side writes.
  const takesOver = isServerSide && !base.isServerSide;
  return stops.filter(({ steps }) => !(takesOver && steps.length > 0 && steps.every((step) => step.do === 'disown')));
}
