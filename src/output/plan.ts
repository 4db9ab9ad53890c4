// A plan for people: each object against the live one, the hooks, our steps, the options, and a summary.
import { countBy, isEqual } from 'lodash-es';
import { count, describe } from '../findings/words.ts';
import type { ObjectChange } from '../plan/changes.ts';
import type { Plan } from '../plan/index.ts';
import { rollingWorkloads } from '../plan/rolls.ts';
import type { Step } from '../plan/steps.ts';
import { RECORD_TYPE } from '../remember/format.ts';
import type { Hide } from '../secrets/hide.ts';
import { objectDiff } from './plan-diff.ts';
import type { PlanView } from './plan-view.ts';
import { oneLine } from './terminal.ts';

export interface Preview {
  readonly plan: Plan;
  readonly hide: Hide;
  readonly isProvisional: boolean;
  readonly optionChanges: { readonly added: readonly string[]; readonly dropped: readonly string[] };
}

const ACTIONS = {
  create: { sign: '+', colour: 'green', words: 'to create' },
  update: { sign: '~', colour: 'yellow', words: 'to change' },
  remake: { sign: '±', colour: 'magenta', words: 'to make anew' },
  delete: { sign: '-', colour: 'red', words: 'to delete' },
} as const;

export function stepLine({ id, why }: Step): string {
  return oneLine(id ? `${describe(id)}: ${why}` : why);
}

/** The options stand in the diff as options, and not as the Secret that holds them. */
export function shownChanges({ changes }: Plan): ObjectChange[] {
  return changes.filter(({ id, before, after }) => !(id.kind === 'Secret' && (after ?? before)?.type === RECORD_TYPE));
}

/** A hook runs on every upgrade, and a kept password is kept on every one, so neither is a change by itself. */
export function hasChanges({ plan, optionChanges }: Preview): boolean {
  return (
    shownChanges(plan).length + optionChanges.added.length + optionChanges.dropped.length > 0 ||
    plan.steps.some((step) => step.do !== 'tell') ||
    plan.hooks.some(({ before, after }) => !isEqual(before, after))
  );
}

/** A CRD that is only written stands among the objects. */
export function shownSteps({ steps }: Plan): Step[] {
  return steps.filter((step) => step.do !== 'write-crd' || step.write.migration);
}

/** The lines under an object's heading. */
export function planLinesOf(
  { id, before, after }: Omit<ObjectChange, 'action'>,
  { hide }: Preview,
  view: PlanView,
): string[] {
  if (!after || view.format === 'simple' || view.suppressedKinds.includes(id.kind)) return [];
  const lines = objectDiff(before, after, hide, view.context);
  return lines.filter((line) => !view.suppressedLines.some((pattern) => pattern.test(line.slice(2))));
}

export function formatPlan(preview: Preview, view: PlanView): string {
  if (!hasChanges(preview)) return 'No changes.\n';
  const { plan, optionChanges } = preview;
  const { colours } = view;
  const paint: Record<string, (line: string) => string> = { '-': colours.red, '+': colours.green };
  const under = (change: Omit<ObjectChange, 'action'>): string[] =>
    planLinesOf(change, preview, view).map((line) => `    ${(paint[line.charAt(0)] ?? String)(line)}`);
  const changes = shownChanges(plan);
  const objects = changes.flatMap((change) => {
    const { sign, colour } = ACTIONS[change.action];
    return [colours.bold(colours[colour](`${sign} ${oneLine(describe(change.id))}`)), ...under(change)];
  });
  const hooks = plan.hooks.flatMap((hook) => [
    colours.bold(`hook: ${oneLine(describe(hook.id))} (${hook.events.join(', ') || 'does not run now'})`),
    ...under(hook),
  ]);
  const steps = shownSteps(plan);
  const rolls = rollingWorkloads(changes, plan.steps).map((id) => colours.yellow(`rolls: ${oneLine(describe(id))}`));
  const options = [
    ...optionChanges.added.map((line) => `options: + ${oneLine(line)}`),
    ...optionChanges.dropped.map((line) => `options: - ${oneLine(line)}`),
  ];
  const amounts = countBy(changes, 'action');
  const running = plan.hooks.filter(({ events }) => events.length > 0).length;
  const summary = [
    ...Object.entries(ACTIONS).flatMap(([action, { words }]) => (amounts[action] ? `${amounts[action]} ${words}` : [])),
    ...(running > 0 ? [`${count(running, 'hook')} to run`] : []),
    ...(steps.length > 0 ? [count(steps.length, 'step')] : []),
    ...(options.length > 0 ? [`${count(options.length, 'option')} changed`] : []),
  ];
  const provisional = preview.isProvisional
    ? [
        'The plan is made again once the new CRDs are served or the unfinished steps are done, so the rest of it is provisional.',
      ]
    : [];
  const lines = [
    ...objects,
    ...hooks,
    ...steps.map((step) => colours.cyan(`step: ${stepLine(step)}`)),
    ...rolls,
    ...options,
    ...provisional,
  ];
  return `${[...lines, colours.bold(`Summary: ${summary.join(', ') || 'only hooks change'}.`)].join('\n')}\n`;
}
