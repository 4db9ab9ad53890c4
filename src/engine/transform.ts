// The heart of every command. It does no I/O: all that it needs to know of the world comes in as data.
import type { Settings } from '../config/settings.ts';
import { Failure } from '../findings/failure.ts';
import type { Finding } from '../findings/finding.ts';
import { Findings } from '../findings/recorder.ts';
import type { Destination, FixResult } from '../fixes/fix.ts';
import { FIXES } from '../fixes/index.ts';
import { resourcesOver, type Resource } from '../fixes/resource.ts';
import type { ReleaseNamespace } from '../kubernetes/release-namespace.ts';
import { Scopes } from '../kubernetes/scopes.ts';
import type { Manifests } from '../manifest/manifests.ts';
import type { KubeObject } from '../manifest/object.ts';
import { inOrder } from '../manifest/order.ts';
import { objectsIn, readStream, writeStream, type Part } from '../manifest/stream.ts';
import { watchForCopies } from '../secrets/shown.ts';
import { warnOfInstallOrder } from './install-order.ts';
import { splitCrds } from './split-crds.ts';
import { takeInCrds, type CrdSource } from './take-in-crds.ts';

export interface Context extends Destination {
  /** What messages call the input. */
  readonly inputName: string;
  readonly namespace: ReleaseNamespace;
  readonly crdSources: readonly CrdSource[];
  /** Whether to warn of objects that cannot be made in the release that they are in. */
  readonly checksInstallOrder: boolean;
  /** False where no report is written, which saves working out what only a report shows. */
  readonly isReported?: boolean;
}

export interface Transformed extends FixResult, Manifests {
  /** The repaired CRDs, wherever they are bound. */
  readonly crds: readonly KubeObject[];
  readonly findings: readonly Finding[];
  /** Those of the parts that joined the stream on the way. */
  readonly added: readonly Part[];
  /** The objects that came in. */
  readonly input: readonly KubeObject[];
  readonly scopes: Scopes;
}

/** Bytes in resizable memory are used up. */
export function transform(text: Buffer | string, settings: Settings, context: Context): Transformed {
  const findings = new Findings(context.isReported);
  try {
    return runSteps(text, settings, context, findings);
  } catch (error) {
    if (error instanceof Failure) error.earlier = findings.all;
    throw error;
  }
}

function runSteps(text: Buffer | string, settings: Settings, context: Context, findings: Findings): Transformed {
  const stream = findings.step('read', (recorder) => readStream(text, context.inputName, recorder));
  const input = objectsIn(stream);
  const fromSources = findings.step('crds', (recorder) => takeInCrds(context.crdSources, input, recorder));
  const parts = [...stream, ...fromSources];
  watchForCopies(objectsIn(parts));
  const result = runFixes(parts, settings, context, findings);
  const all = objectsIn(parts);
  return findings.step('crds', (recorder) => {
    const [resources, takenIn] = [resourcesOver(all, recorder), new Set(objectsIn(fromSources))];
    const crds = splitCrds(resources, takenIn, settings, recorder);
    if (context.checksInstallOrder) warnOfInstallOrder(resources, takenIn, context.stored?.map(({ id }) => id) ?? []);
    const ordered = result.order ? inOrder(parts, result.order) : parts;
    return {
      ...result,
      output: writeStream(ordered),
      crds,
      findings: findings.all,
      parts: ordered,
      added: parts.slice(stream.length),
      input,
      objects: all.filter((object) => !object.dropped),
      scopes: new Scopes(all, settings.scopes),
    };
  });
}

/** A fix may add to `parts`. */
function runFixes(parts: Part[], options: Settings, context: Context, findings: Findings): FixResult {
  const result: FixResult = {};
  for (const fix of FIXES) {
    if (options.skip.includes(fix.name) || fix.isAsked?.(options, context) === false) continue;
    findings.step(fix.name, (recorder) => {
      const all = objectsIn(parts);
      const add = (text: string, name: string): Resource[] => {
        const added = readStream(text, name, recorder);
        for (const part of added) parts.push(part);
        return resourcesOver(objectsIn(added), recorder);
      };
      const warn = (message: string, remedy: string): void => recorder.warn(message, remedy);
      const staying = all.filter((object) => !object.dropped);
      const scopes = new Scopes(all, options.scopes);
      Object.assign(result, fix.run(resourcesOver(staying, recorder), { ...context, options, scopes, warn, add }));
    });
  }
  return result;
}
