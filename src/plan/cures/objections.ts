// What the server holds against an object, and no step cures.
import { groupBy } from 'lodash-es';
import type { Refusal } from '../../findings/refusal.ts';
import { someOf } from '../../findings/words.ts';
import type { Cause } from '../../kubernetes/live-object.ts';
import type { Cure } from '../steps.ts';

const MAX_MESSAGE = 300;
const CORRECT = "Correct it through the chart's values, or with --patch.";

export const objections: Cure = ({ objects, hooks }) => {
  // Other hooks and objects come before a hook, and may bring its role or what an admission check looks for.
  const bringsRoles = objects.some(({ id, trial }) => /Role(?:Binding)?$/.test(id.kind) && trial.kind === 'accepted');
  const judged = hooks.filter(({ trial }) => trial.kind === 'invalid' || (trial.kind === 'forbidden' && !bringsRoles));
  return [...objects, ...judged].flatMap((observed): Refusal[] => {
    const { id, object, trial } = observed;
    // The server may quote a value.
    const said = (message: string): string =>
      object.groupKind === 'Secret' ? 'the server refuses it' : shortened(message);
    switch (trial.kind) {
      case 'invalid': {
        const named = trial.causes
          .filter(({ field }) => field)
          .map(({ field, message }) => `${field}: ${said(message)}`);
        return [
          { do: 'refuse', id, problem: `it is invalid: ${named.join('; ') || said(trial.message)}`, remedy: CORRECT },
        ];
      }
      case 'denied':
        return [{ do: 'refuse', id, problem: said(trial.message), remedy: CORRECT }];
      case 'forbidden':
        return [{ do: 'refuse', id, problem: trial.message, remedy: 'Ask for that permission.', isOfRoles: true }];
      case 'conflict': {
        const edits = Object.entries(groupBy(trial.causes, managerOf)).map(
          ([manager, causes]) =>
            `${manager} has set ${someOf(
              causes.map(({ field }) => field.slice(1)),
              5,
            )}`,
        );
        return [
          {
            do: 'refuse',
            id,
            problem: `the manifest conflicts with an edit: ${edits.join('; ')}`,
            flags: ['--force-conflicts'],
          },
        ];
      }
      default:
        return [];
    }
  });
};

/** The server names it only in the text, as the first word in quotes. */
export function managerOf({ message }: Cause): string {
  return /"([^"]*)"/.exec(message)?.[1] ?? 'someone';
}

function shortened(message: string): string {
  return message.length > MAX_MESSAGE
    ? `${message.slice(0, MAX_MESSAGE / 2)} … ${message.slice(-MAX_MESSAGE / 2)}`
    : message;
}
