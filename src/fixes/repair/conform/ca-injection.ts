// cert-manager injects no CA where its annotation says `name` and not `namespace/name`.
import { CA_INJECTION } from '../../../kubernetes/annotations.ts';
import { isSubdomain } from '../../../kubernetes/names.ts';
import type { FixContext } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { CORRECT_IT, replaceFaulty } from './repairs.ts';

const ANNOTATIONS = ['metadata', 'annotations'];
const FAULT = 'the annotation names no namespace, so no CA is injected';

export function completeCaInjection(resources: readonly Resource[], context: FixContext): void {
  for (const resource of resources) {
    if (resource.typeAt(ANNOTATIONS) !== 'map') continue;
    for (const key of resource.keys(ANNOTATIONS).filter((each) => CA_INJECTION.test(each))) {
      const name = resource.annotation(key)?.replace(/^\//, '') ?? '';
      if (!isSubdomain(name)) continue;
      const namespace = context.namespace.required();
      const kind = key.endsWith('-secret') ? 'Secret' : 'Certificate';
      const homes = resources.flatMap(({ id }) =>
        id.kind === kind && id.name === name ? (id.namespace ?? namespace) : [],
      );
      const path = [...ANNOTATIONS, key];
      if (homes.length === 0 || homes.includes(namespace)) {
        replaceFaulty(resource, path, `${namespace}/${name}`, {
          fault: FAULT,
          done: `put ${namespace}/ before it`,
          brief: 'gave a CA-injection annotation its namespace',
        });
      } else {
        const readings = `the release namespace, or ${homes[0]}, where the chart has that ${kind}`;
        resource.warn(path, `${FAULT}; left it, since it may mean ${readings}`, CORRECT_IT);
      }
    }
  }
}
