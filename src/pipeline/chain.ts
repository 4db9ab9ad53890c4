// --then: Helm takes only one post-renderer, so we run the user's other one.
import { Failure } from '../findings/failure.ts';
import { readManifests, type Manifests } from '../manifest/manifests.ts';
import { runProgram } from '../system/programs.ts';
import type { Run } from './run.ts';

const CONTRACT = 'The program of --then must read manifests on stdin and print them on stdout.';
/** kustomize says so when a patch names no namespace and its object has one. */
const PATCH_WITHOUT_NAMESPACE = /no (?:matches for Id|resource matches strategic merge patch).*\[noNs\]/;
const NAMESPACE_FIRST =
  'The namespace was filled in before it ran, so a patch that names none finds nothing. Add --skip inject-namespace, or give the kustomization to --kustomize.';

export async function chain(manifests: Manifests, { settings, messages }: Run): Promise<Manifests> {
  if (!settings.chained) return manifests;
  const { program, args } = settings.chained;
  const { stdout, stderr, problem } = await runProgram(program, args, { input: manifests.output.join('') });
  if (problem) {
    const isOurDoing = PATCH_WITHOUT_NAMESPACE.test(stderr) && !settings.skip.includes('inject-namespace');
    throw new Failure(`${program} ${problem}`, isOurDoing ? NAMESPACE_FIRST : CONTRACT);
  }
  const chained = readManifests(stdout.toString(), `the output of ${program}`);
  // Helm would take it for an empty release, and delete everything.
  if (chained.objects.length === 0 && manifests.objects.length > 0)
    throw new Failure(`${program} printed no object${stderr && `: ${stderr}`}`, CONTRACT);
  messages.relay(stderr);
  return chained.objects.length > 0 ? chained : manifests;
}
