// How the flags of `diff` ask for a plan to be shown.
import { attempt, isError } from 'lodash-es';
import picocolors from 'picocolors';
import type { Flags } from '../config/flags.ts';
import { UsageFailure } from '../findings/failure.ts';
import type { World } from '../system/world.ts';
import { coloursFor, type Colours } from './terminal.ts';

export interface PlanView {
  readonly format: 'diff' | 'simple' | 'json' | 'yaml';
  readonly colours: Colours;
  /** The lines around a change. */
  readonly context: number;
  /** The objects of these kinds show no lines. */
  readonly suppressedKinds: readonly string[];
  readonly suppressedLines: readonly RegExp[];
}

export function planViewOf({ control }: Flags, { stdout, env }: World): PlanView {
  const { output, context = '3', suppress = [], 'suppress-output-line-regex': patterns = [] } = control;
  if (!/^-?\d+$/.test(context))
    throw new UsageFailure('--context takes a number of lines', 'To choose a cluster, write --kube-context.');
  const format = output === 'simple' || output === 'json' || output === 'yaml' ? output : 'diff';
  // Under Helm 4, helmfile passes its --color in this variable.
  const color = control.color ?? { true: 'always', false: 'never' }[env.HELM_DIFF_COLOR ?? ''] ?? 'auto';
  const chosen = color === 'auto' ? coloursFor(stdout, env) : picocolors.createColors(color === 'always');
  return {
    format,
    colours: isData({ format }) ? picocolors.createColors(false) : chosen,
    context: Number(context) < 0 ? Infinity : Number(context),
    suppressedKinds: suppress,
    suppressedLines: patterns.map(readPattern),
  };
}

export function isData({ format }: Pick<PlanView, 'format'>): boolean {
  return format === 'json' || format === 'yaml';
}

function readPattern(text: string): RegExp {
  const pattern = attempt(() => new RegExp(text));
  if (!isError(pattern)) return pattern;
  throw new UsageFailure(`--suppress-output-line-regex: ${pattern.message}`, "Write it in JavaScript's syntax.");
}
