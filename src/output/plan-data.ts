// A plan for programs. docs/pipelines.md describes each field; one may be added within a version, but none changed.
import { isEqual, partition } from 'lodash-es';
import type { Failure } from '../findings/failure.ts';
import type { Finding } from '../findings/finding.ts';
import type { Findings } from '../findings/recorder.ts';
import { Refused } from '../findings/refusal.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import { rollingWorkloads } from '../plan/rolls.ts';
import { toYaml } from '../yaml/edit/write.ts';
import type { Value } from '../yaml/value.ts';
import { hasChanges, planLinesOf, shownChanges, shownSteps, type Preview } from './plan.ts';
import type { PlanView } from './plan-view.ts';
import { reportEntry } from './report.ts';

const PLAN_VERSION = 1;

/** Every field is in every plan, so that a script need not test for one. */
const EMPTY = {
  version: PLAN_VERSION,
  outcome: 'unchanged',
  provisional: false,
  objects: [],
  hooks: [],
  steps: [],
  pins: [],
  options: { added: [], dropped: [] },
  warnings: [],
  refusals: [],
};

export function formatPlanData(preview: Preview, findings: Findings, view: PlanView): string {
  const { plan, isProvisional, optionChanges } = preview;
  const rolling = new Set(rollingWorkloads(plan.changes, plan.steps).map(objectKey));
  const [pins, steps] = partition(shownSteps(plan), (step) => step.do === 'tell' && step.isPin === true);
  return written(view, findings, {
    outcome: hasChanges(preview) ? 'changes' : 'unchanged',
    provisional: isProvisional,
    objects: shownChanges(plan).map((change) => ({
      object: change.id,
      action: change.action,
      rolls: rolling.has(objectKey(change.id)),
      diff: planLinesOf(change, preview, view),
    })),
    hooks: plan.hooks.map((hook) => ({
      object: hook.id,
      events: hook.events,
      changed: !isEqual(hook.before, hook.after),
      diff: planLinesOf(hook, preview, view),
    })),
    steps: steps.map((step) => ({ action: step.do, object: step.id, message: step.why })),
    pins: pins.map(({ id, why }) => ({ object: id, message: why })),
    options: optionChanges,
  });
}

/** Without a failure it is Helm that has stopped, and the findings say how. */
export function formatStopped(failure: Failure | undefined, findings: Findings, view: PlanView): string {
  const refusals =
    failure instanceof Refused
      ? failure.refusals.map(({ id, problem, remedy, flags }) => ({ object: id, message: problem, remedy, flags }))
      : (failure ? [asFinding(failure)] : findings.at('error')).map((error) => {
          const { object, message, remedy } = reportEntry(error);
          return { object, message, remedy };
        });
  return written(view, findings, { outcome: 'refused', refusals });
}

function asFinding({ message, remedy, site }: Failure): Finding {
  return { fix: '', level: 'error', message, remedy, ...site };
}

function written({ format }: PlanView, findings: Findings, fields: object): string {
  const warnings = findings.listedWarnings().map((warning) => {
    const { fix, object, path, message, remedy } = reportEntry(warning);
    return { fix, object, path, message, remedy };
  });
  const json = JSON.stringify({ ...EMPTY, ...fields, warnings }, undefined, 2);
  return format === 'yaml' ? `---\n${toYaml(JSON.parse(json) as Value)}` : `${json}\n`;
}
