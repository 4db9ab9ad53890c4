// Two ports of one number and protocol. The name that goes must not be one that anything still looks for.
import { isDeepStrictEqual } from 'node:util';
import type { Path } from '../../../../findings/path.ts';
import type { Fields } from '../../../../yaml/value.ts';
import type { Conforming } from '../repairs.ts';
import type { Pair, Resolution } from './pair.ts';
import { usesOfContainerPort, usesOfServicePort, type PortUse } from './port-uses.ts';

const PROTOCOL_IN_NAME = /(?:^|-)(udp|sctp)|(udp|sctp)$/i;

interface Port {
  readonly index: number;
  readonly path: Path;
  readonly fields: Fields;
  readonly name: string | undefined;
  readonly uses: readonly PortUse[];
}

export function resolvePorts(conforming: Conforming, pair: Pair, type: 'ContainerPort' | 'ServicePort'): Resolution {
  const { resource } = conforming;
  const isOfService = type === 'ServicePort';
  const [first, second] = [pair.first, pair.second].map((index): Port => {
    const path = [...pair.list, index];
    const name = resource.string([...path, 'name']) || undefined;
    const uses =
      name === undefined ? [] : (isOfService ? usesOfServicePort : usesOfContainerPort)(conforming, path, name);
    const fields = resource.get(path) as Fields;
    const implied: Fields = isOfService && !fields.targetPort ? { targetPort: fields.port ?? null } : {};
    return { index, path, name, uses, fields: { ...fields, ...implied } };
  }) as [Port, Port];

  const disputed = Object.keys(first.fields).find((key) => {
    const [one, other] = [first.fields[key], second.fields[key]];
    return key !== 'name' && one && other && !isDeepStrictEqual(one, other);
  });
  if (disputed) return { because: `items ${first.index} and ${second.index} differ in ${disputed}` };
  const suggested = [second, first].map(suggestedProtocol).find(Boolean);
  // No Service with both was ever stored, so there is no meaning to keep.
  if (suggested && isOfService) return { because: `one may be a repeat, or lack "protocol: ${suggested}"` };

  const isPinned = ({ uses }: Port): boolean => uses.some(({ redirect }) => !redirect);
  const isRenamed = first.name !== second.name;
  if (isRenamed && isPinned(first) && isPinned(second))
    return { because: `the names ${first.name} and ${second.name} are both in use` };
  const keepsSecond = isRenamed && (isPinned(second) || (second.uses.length > 0 && first.uses.length === 0));
  const [kept, gone] = keepsSecond ? [second, first] : [first, second];
  const which = isRenamed && gone.name && kept.name ? `the one named ${gone.name}` : 'this one';
  const stranded = isRenamed ? gone.uses : [];
  return {
    remove: gone.index,
    done: `removed ${which}${stranded.length > 0 ? ', and pointed the uses of that name at the other' : ''}`,
    hint: suggested && `If the name means ${suggested}, add "protocol: ${suggested}" to that port with --patch.`,
    prepare(): void {
      for (const key of resource.keys(gone.path).filter((each) => gone.fields[each] && !kept.fields[each]))
        resource.copy([...gone.path, key], [...kept.path, key], 'taken over from a repeated port');
      for (const { redirect } of stranded) redirect?.(kept.path);
    },
  };
}

function suggestedProtocol({ name = '', fields }: Port): string | undefined {
  const [, ahead, behind] = PROTOCOL_IN_NAME.exec(name) ?? [];
  return fields.protocol ? undefined : (ahead ?? behind)?.toUpperCase();
}
