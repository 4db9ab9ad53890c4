/** What an admission webhook's rule applies to. A `*` in a list stands for any. */
export interface AdmissionRule {
  readonly apiGroups: readonly string[];
  readonly apiVersions: readonly string[];
  readonly resources: readonly string[];
}

export const ANY = '*';

/** Says whether any of many rules applies to a resource, without trying each rule on each object. */
export class AdmissionRules {
  private readonly byGroup = new Map<string, Set<AdmissionRule>>();
  private readonly byResource = new Map<string, Set<AdmissionRule>>();
  private readonly versions = new Map<string, ReadonlySet<string>>();

  constructor(rules: readonly AdmissionRule[]) {
    const file = (index: Map<string, Set<AdmissionRule>>, key: string, rule: AdmissionRule): unknown =>
      index.set(key, (index.get(key) ?? new Set()).add(rule));
    for (const rule of rules) {
      for (const group of rule.apiGroups) file(this.byGroup, group, rule);
      for (const resource of rule.resources) file(this.byResource, resource === '*/*' ? ANY : resource, rule);
    }
  }

  cover(group: string, version: string, plural: string): boolean {
    return [group, ANY]
      .flatMap((each) => [this.versionsOf(each, plural), this.versionsOf(each, ANY)])
      .some((versions) => versions.has(version) || versions.has(ANY));
  }

  /** The versions in the rules that list both the group and the resource. */
  private versionsOf(group: string, resource: string): ReadonlySet<string> {
    const key = `${group} ${resource}`;
    let versions = this.versions.get(key);
    if (!versions) {
      const [fewer, more] = [this.byGroup.get(group), this.byResource.get(resource)]
        .map((rules) => rules ?? new Set<AdmissionRule>())
        .sort((a, b) => a.size - b.size);
      versions = new Set([...(fewer ?? [])].flatMap((rule) => (more?.has(rule) ? rule.apiVersions : [])));
      this.versions.set(key, versions);
    }
    return versions;
  }
}
