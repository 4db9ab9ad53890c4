// Each capture under each released flag, beside release 0.1.0.
import { afterAll, describe, expect, it } from 'vitest';
import { compareWithReleased, releasedCommandLines } from '../support/compatibility.ts';
import { CAPTURES } from './captures.ts';

const MOVED = ['team-a', 'default', 'kube-system', 'operators', 'tekton-pipelines'];

describe.runIf(CAPTURES.length > 0)('release 0.1.0 gives the same, but for the listed corrections', () => {
  const runs = new Map<string, number>();
  const count = (label: string) => runs.set(label, (runs.get(label) ?? 0) + 1);

  afterAll(() => console.log([...runs].map(([label, amount]) => `${amount}\t${label}`).join('\n')));

  it.for(CAPTURES)('$name', async ({ read }) => {
    const input = read();
    const moves = MOVED.filter((name) => name === 'team-a' || input.includes(name));
    for (const args of releasedCommandLines('team-a', moves)) {
      const { corrected, unlisted } = await compareWithReleased(args, input);
      expect.soft(unlisted, args.join(' ')).toEqual([]);
      ['runs compared', ...corrected].forEach(count);
    }
  });
});
