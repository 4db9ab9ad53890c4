import { mapValues } from 'lodash-es';
import { reasonOf, UsageFailure } from '../../findings/failure.ts';
import { isSubdomain } from '../../kubernetes/names.ts';
import { expandBuildVariables } from './build-variables.ts';

export interface Parameters {
  readonly releaseName: string;
  readonly valuesFiles: readonly string[];
  readonly values: string | undefined;
  readonly set: Readonly<Record<string, string>>;
  readonly setString: Readonly<Record<string, string>>;
  /** By key: the path of the file that holds the value. */
  readonly setFile: Readonly<Record<string, string>>;
  readonly ignoresMissingFiles: boolean;
  readonly skipsCrds: boolean;
  readonly skipsTests: boolean;
  readonly skipsSchemaValidation: boolean;
  /** A context of the sidecar's kubeconfig. */
  readonly cluster: string | undefined;
  readonly args: readonly string[];
}

interface Parameter {
  readonly name: string;
  readonly string?: string;
  readonly array?: string[];
  readonly map?: Record<string, string>;
}

const SHAPES = {
  'release-name': 'string',
  'values-files': 'array',
  values: 'string',
  set: 'map',
  'set-string': 'map',
  'set-file': 'map',
  'ignore-missing-values-files': 'string',
  'skip-crds': 'string',
  'skip-tests': 'string',
  'skip-schema-validation': 'string',
  cluster: 'string',
  args: 'array',
} as const;
const REMEDY = `The parameters are ${Object.entries(SHAPES)
  .map(([name, shape]) => `${name} (${shape})`)
  .join(', ')}.`;

export function readParameters(env: NodeJS.ProcessEnv): Parameters {
  const list = parse(env.ARGOCD_APP_PARAMETERS || 'null');
  const all = (name: keyof typeof SHAPES): Parameter[] => list.filter((parameter) => parameter.name === name);
  // An Application outside Argo CD's own namespace is called NAMESPACE_NAME.
  const releaseName = all('release-name').at(-1)?.string || env.ARGOCD_APP_NAME?.split('_').at(-1);
  if (!releaseName) {
    throw new UsageFailure(
      'ARGOCD_APP_NAME is not set',
      '"helm-fixup argocd" is the generate command of an Argo CD plugin.',
    );
  }
  // Helm runs this name as a template.
  if (releaseName.length > 53 || !isSubdomain(releaseName)) {
    const remedy = 'Set release-name to at most 53 lower-case letters, digits, dots and hyphens.';
    throw new UsageFailure(`${JSON.stringify(releaseName)} is not a valid release name`, remedy);
  }
  const expand = (text: string): string => expandBuildVariables(text, env);
  const pairs = (name: keyof typeof SHAPES): Record<string, string> =>
    Object.fromEntries(all(name).flatMap(({ map }) => Object.entries(mapValues(map, expand))));
  const isOn = (name: keyof typeof SHAPES): boolean => readSwitch(name, all(name).at(-1)?.string);
  return {
    releaseName,
    valuesFiles: all('values-files').flatMap(({ array }) => array?.map(expand) ?? []),
    values: all('values').at(-1)?.string,
    set: pairs('set'),
    setString: pairs('set-string'),
    setFile: pairs('set-file'),
    ignoresMissingFiles: isOn('ignore-missing-values-files'),
    skipsCrds: isOn('skip-crds'),
    skipsTests: isOn('skip-tests'),
    skipsSchemaValidation: isOn('skip-schema-validation'),
    cluster: all('cluster').at(-1)?.string || undefined,
    args: all('args').flatMap(({ array }) => array ?? []),
  };
}

/** Argo CD has no parameter that is a boolean. */
function readSwitch(name: string, text = ''): boolean {
  if (['true', 'false', ''].includes(text)) return text === 'true';
  throw new UsageFailure(`the parameter ${name} takes "true" or "false"`, 'Write it as a string, in quotes.');
}

function parse(json: string): Parameter[] {
  let list: unknown;
  try {
    list = JSON.parse(json) ?? [];
  } catch (error) {
    // The parser's message quotes the text, which may hold values that are secret.
    throw new UsageFailure(
      `ARGOCD_APP_PARAMETERS is not JSON${/ at position \d+/.exec(reasonOf(error))?.[0] ?? ''}`,
      REMEDY,
    );
  }
  if (!Array.isArray(list)) throw new UsageFailure('ARGOCD_APP_PARAMETERS is not a list', REMEDY);
  return list.map(checked);
}

function checked(parameter: unknown): Parameter {
  const { name, ...fields } = Object(parameter) as Record<string, unknown>;
  const shape = Object.entries(SHAPES).find(([known]) => known === name)?.[1];
  if (!shape) throw new UsageFailure(`there is no parameter ${JSON.stringify(name)}`, REMEDY);
  for (const [field, value] of Object.entries(fields).filter(([, given]) => given !== null)) {
    const given = Array.isArray(value) ? 'array' : typeof value === 'object' ? 'map' : 'string';
    const texts: unknown[] = given === 'string' ? [value] : Object.values(value as object);
    if (
      field !== shape ||
      given !== shape ||
      !texts.every((text) => typeof text === 'string' && !text.includes('\0'))
    ) {
      throw new UsageFailure(`the parameter ${String(name)} takes ${shape === 'array' ? 'an' : 'a'} ${shape}`, REMEDY);
    }
  }
  return parameter as Parameter;
}
