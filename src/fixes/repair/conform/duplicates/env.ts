// One of two variables of a name may go only if the container's environment comes out the same.
import { isDeepStrictEqual } from 'node:util';
import type { Path } from '../../../../findings/path.ts';
import type { Resource } from '../../../resource.ts';
import type { Pair, Resolution } from './pair.ts';

interface Variable {
  readonly name: string;
  readonly value: string;
  /** Its `valueFrom`, as JSON. */
  readonly source: string | undefined;
}

/** The list by its first indexes, with a gap for each variable that has gone. */
type Variables = readonly (Variable | undefined)[];

/** As the kubelet reads a value: `$$` is a dollar, and `$(NAME)` a variable that came before. */
const REFERENCE = /\$\$|\$\(([^)]{0,1024})\)/g;
/** Linux starts no program with a longer variable. References can double a value at each step. */
const MAX_VALUE = 128 * 1024;
const KEPT_LAST = 'removed this one, since the later one counts';

export function envResolver(resource: Resource, list: Path): (pair: Pair) => Resolution {
  let variables: (Variable | undefined)[] = resource.items(list).map((item) => variableAt(resource, item));
  const referenced = new Set(
    variables.flatMap((each) => [...(each?.value ?? '').matchAll(REFERENCE)].map(([, name]) => name)),
  );
  return ({ first, second }) => {
    const later = variables[second];
    if (later && !referenced.has(later.name) && !isOptional(later)) {
      variables[first] = undefined;
      return { remove: first, done: KEPT_LAST };
    }
    const before = variables;
    const wanted = environmentOf(before);
    const adopt = (draft: Variables): boolean => {
      const isSame = wanted !== undefined && isDeepStrictEqual(environmentOf(draft), wanted);
      if (isSame) variables = [...draft];
      return isSame;
    };
    if (adopt(before.with(first, undefined))) return { remove: first, done: KEPT_LAST };
    if (adopt(before.with(second, undefined))) return { remove: second, done: 'removed the repeat' };
    const inlined = withValueInlined(before, first, second);
    if (!adopt(inlined)) return { because: `both item ${first} and item ${second} can take effect` };
    const prepare = (): void =>
      inlined.forEach((variable, index) => {
        if (variable && variable.value !== before[index]?.value)
          resource.set([...list, index, 'value'], variable.value, 'wrote out the value of a removed variable');
      });
    return { remove: first, done: 'removed this one, and wrote its value where it was referred to', prepare };
  };
}

function variableAt(resource: Resource, item: Path): Variable {
  const source = resource.get([...item, 'valueFrom']);
  return {
    name: resource.text([...item, 'name']) ?? '',
    value: resource.text([...item, 'value']) ?? '',
    source: source
      ? JSON.stringify(source, (_, value: unknown) => (typeof value === 'bigint' ? `${value}` : value))
      : undefined,
  };
}

/** Where its key is missing, the kubelet passes over such a variable, and the earlier one counts. */
function isOptional({ source }: Variable): boolean {
  return source?.includes('"optional":true') === true;
}

/** What only the cluster knows stands between NULs, which no variable can hold. Undefined where a value is too long. */
function environmentOf(variables: Variables): Map<string, string> | undefined {
  const environment = new Map<string, string>();
  for (const variable of variables.filter((each) => each !== undefined)) {
    const { name, value, source } = variable;
    let length = 0;
    const expand = (_: string, other: string | undefined): string => {
      const text = other === undefined ? '$' : (environment.get(other) ?? `\0${other}\0`);
      return (length += text.length) > MAX_VALUE ? '' : text;
    };
    const [fetched, earlier = ''] = [`\0${source}\0`, isOptional(variable) ? environment.get(name) : ''];
    const fromSource = earlier.startsWith(fetched) ? earlier : fetched + earlier;
    environment.set(name, source === undefined ? value.replace(REFERENCE, expand) : fromSource);
    if (length > MAX_VALUE) return undefined;
  }
  return environment;
}

/** Without `first`, whose value stands in place of each reference to it. */
function withValueInlined(variables: Variables, first: number, second: number): Variables {
  const gone = variables[first];
  return variables.map((variable, index) => {
    if (index === first) return undefined;
    if (!variable || !gone || index < first || index > second) return variable;
    const value = variable.value.replace(REFERENCE, (text, name) => (name === gone.name ? gone.value : text));
    return { ...variable, value };
  });
}
