// Installs a pair's older chart once, upgrades it in each way, and judges how each upgrade ended.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isEqual, memoize, partition } from 'lodash-es';
import type { ServerAddress } from '../support/server-address.ts';
import { drawnOnlyIn, valuesOfRenderedSecrets, type SecretValues } from './passwords.ts';
import type { Result } from './results.ts';
import { fingerprintOf, liveSecretValues, putBack, quietSnapshotOf } from './survey-cluster.ts';
import { prepareWay, type Ended, type Way } from './ways.ts';

type Chart = 'before' | 'after';
type Verdict = Pick<Result, 'outcome' | 'redrawn' | 'dropped'>;

export interface Trial {
  server: ServerAddress;
  folder: string;
  namespace: string;
  ways: ReadonlyMap<string, Way>;
}

/** It ends early if the installation cannot be put back exactly. The ways that are left then need a new one. */
export async function* upgradePair({ server, folder, namespace, ways }: Trial): AsyncGenerator<Result> {
  const name = basename(folder);
  const values = existsSync(join(folder, 'values.yaml')) ? ['--values', join(folder, 'values.yaml')] : [];
  const flags = ['-n', namespace, '--timeout=2m', ...values];
  const argsOf = (verb: string, chart: Chart): string[] => [verb, 'rel', join(folder, chart), ...flags];
  const helm = await prepareWay('helm', server.folder);
  const render = memoize(async (chart: Chart): Promise<SecretValues> =>
    valuesOfRenderedSecrets((await helm(argsOf('template', chart))).output),
  );

  const { ok: isInstalled, ...install } = await helm([...argsOf('install', 'before'), '--create-namespace']);
  console.log(`${name}, install: ${install.cpuSeconds} s`);
  if (!isInstalled) {
    for (const way of ways.keys()) yield { name, way, outcome: 'not installed', ...install, cpuSeconds: 0 };
    return;
  }
  const installation = await quietSnapshotOf(server);
  const fingerprint = await fingerprintOf(server, namespace);
  const secrets = await liveSecretValues(server, namespace);

  async function judge({ ok, messages }: Ended): Promise<Verdict> {
    if (!ok) {
      if (!isEqual(fingerprint, await fingerprintOf(server, namespace))) return { outcome: 'failed half applied' };
      return { outcome: messages.includes('refused:') ? 'refused with nothing changed' : 'failed before any write' };
    }
    const now = await liveSecretValues(server, namespace);
    const lost = await drawnOnlyIn(secrets, now, () => render('before'));
    if (lost.length === 0) return { outcome: 'upgraded' };
    const gained = await drawnOnlyIn(now, secrets, () => render('after'));
    const [redrawn, dropped] = partition(lost, (key) => gained.includes(key));
    return { outcome: redrawn.length > 0 ? 'got a new password' : 'upgraded', redrawn, dropped };
  }

  for (const [index, [way, run]] of [...ways].entries()) {
    if (index > 0 && !(await putBack(server, installation))) return;
    const ended = await run(argsOf('upgrade', 'after'));
    const { cpuSeconds, messages, output } = ended;
    yield { name, way, ...(await judge(ended)), cpuSeconds, messages, output };
  }
}
