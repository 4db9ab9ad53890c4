// Runs release 0.1.0 and this code on the same input, and lists what differs but for wording.
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isEqual, omit, once, zip } from 'lodash-es';
import { parse } from 'yaml';
import { main } from '../../src/cli/main.ts';
import { CORRECTIONS, type Departure } from './corrections.ts';
import { textOf } from './files.ts';
import { differences } from './kubectl-reading.ts';
import { buildReleased } from './released.ts';

const released = once(buildReleased);

/** `OUT` in an argument stands for a new folder, whose files are compared too. */
async function run(program: typeof main, args: string[], input: string) {
  const folder = mkdtempSync(join(tmpdir(), 'compared-'));
  const report = join(folder, 'report');
  let stdout = '';
  const status = await program([...args.map((arg) => arg.replace('OUT', folder)), '--report', report], {
    env: process.env,
    stdin: { kind: 'pipe', read: () => Buffer.from(input) },
    stdout: { kind: 'file', write: (text) => void (stdout += [text].flat().join('')) },
    stderr: { kind: 'file', write: () => undefined },
    ancestors: () => [],
  });
  const findings: any[] = existsSync(report) ? JSON.parse(textOf(report)).findings : [];
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => name !== 'report' && statSync(join(folder, name)).isFile()).sort();
  const written = new Map(files.map((name) => [name, textOf(folder, name)]));
  rmSync(folder, { recursive: true });
  // What check prints ahead of its diff, and after it, is the report in words.
  const output = args[0] === 'check' ? (/^--- a\/[^]*\n(?=\n)/m.exec(stdout)?.[0] ?? '') : stdout;
  return { status, findings, texts: new Map([['stdout', output], ...written]) };
}

const fieldsOf = ({ fix, level, object, source, path, before, after }: any) =>
  JSON.stringify({ fix, level, object, source, path, before, after });

function findingDepartures(old: any[], now: any[]): Departure[] {
  const unmatched = (some: any[], others: any[]) => {
    const left = new Map<string, number>();
    for (const key of others.map(fieldsOf)) left.set(key, (left.get(key) ?? 0) + 1);
    return some.filter((finding) => {
      const count = left.get(fieldsOf(finding)) ?? 0;
      left.set(fieldsOf(finding), count - 1);
      return count <= 0;
    });
  };
  const [gone, added] = [unmatched(old, now), unmatched(now, old)];
  const [before, after] = [old.filter((each) => !gone.includes(each)), now.filter((each) => !added.includes(each))];
  return [
    ...gone.map((finding): Departure => ({ is: 'finding gone', finding, others: added })),
    ...added.map((finding): Departure => ({ is: 'finding added', finding, others: gone })),
    ...(isEqual(before.map(fieldsOf), after.map(fieldsOf)) ? [] : [{ is: 'order of findings' } as const]),
  ];
}

function textDepartures(name: string, old: string | undefined, now: string | undefined, isDiff: boolean): Departure[] {
  if (old === now) return [];
  const [before, after] = [old, now].map((text) => text?.split(isDiff ? /^(?=--- a\/)/m : /^(?=---)/m));
  if (!before || !after || before.length !== after.length) return [{ is: 'file', name, old, now }];
  return zip(before, after).flatMap(([was = '', is = '']): Departure[] => {
    if (was === is) return [];
    if (isDiff) return [{ is: 'diff', old: was, now: is }];
    const [object, next] = [was, is].map((text) =>
      parse(text, { version: '1.1', uniqueKeys: false, logLevel: 'silent' }),
    );
    const values = differences(object, next);
    if (values.length === 0) return [{ is: 'spelling', name, object, old: was, now: is }];
    return values.map((difference) => ({ is: 'value', name, object, ...difference }));
  });
}

/** The corrections that account for what differs, and whatever none of them does. */
export async function compareWithReleased(args: string[], input: string) {
  const [old, now] = [await run(released(), args, input), await run(main, args, input)];
  const names = new Set([...old.texts.keys(), ...now.texts.keys()]);
  const departures: Departure[] =
    old.status === now.status || args[0] === 'check'
      ? [
          ...findingDepartures(old.findings, now.findings),
          ...[...names].flatMap((name) =>
            textDepartures(name, old.texts.get(name), now.texts.get(name), args[0] === 'check'),
          ),
        ]
      : [];
  if (old.status !== now.status) departures.push({ is: 'status', old: old.status, now: now.status });
  const context = { args, input, old: old.findings, now: now.findings };
  const reasons = departures.map((departure) => CORRECTIONS.find(({ covers }) => covers(departure, context))?.reason);
  return {
    corrected: new Set(reasons.filter((reason) => reason !== undefined)),
    unlisted: departures.filter((_, index) => reasons[index] === undefined).map(brief),
  };
}

function brief(departure: Departure) {
  const { object, ...rest } = omit(departure, 'others') as any;
  return `${object ? `${object.kind} ${object.metadata?.name}: ` : ''}${JSON.stringify(rest).slice(0, 1500)}`;
}

/** Every flag of release 0.1.0 that needs no cluster, alone or beside others that do not hide its effect. */
export function releasedCommandLines(namespace: string, moves: string[]): string[][] {
  const filter = [
    [],
    ['--strict', '--quiet'],
    ['--upgrade-apis'],
    ['--protect', '--drop-namespace', '--drop=Service/*-metrics', '--drop=job/*', '--then=cat', '--then-arg=-'],
    ['--strip-annotation=*', '--keep-annotation=checksum/*', '--scope=Certificate.cert-manager.io=Cluster'],
    ['--skip=inject-namespace', '--skip=strip-annotations', '--skip=drop-dummy-ca', '--crds=omit'],
    ['--crds=only'],
    ['--crds-out=OUT/crds.yaml', '--crds-chart=OUT/chart'],
    ...moves.map((from) => [`--move=${from}=elsewhere`]),
  ];
  return [...filter.map((flags) => ['-n', namespace, '--no-guard', ...flags]), ['check', '-n', namespace, '--diff']];
}
