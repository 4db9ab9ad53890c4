// The API server's rules for names. Each tests the length first, so no pattern sees a long string.

const LABEL = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?$/;

export function isNamespaceName(name: string): boolean {
  return name.length <= 63 && LABEL.test(name);
}

export function isSubdomain(name: string): boolean {
  return name.length <= 253 && name.split('.').every((label) => LABEL.test(label));
}

export function isLabelValue(value: string): boolean {
  return /^(?:[a-z0-9](?:[-\w.]{0,61}[a-z0-9])?)?$/i.test(value);
}

/** Unlike a label's, an annotation's key may have capitals in its prefix. */
export function isAnnotationKey(key: string): boolean {
  const slash = key.indexOf('/');
  const name = key.slice(slash + 1);
  const validName = name.length <= 63 && /^[a-z0-9](?:[-\w.]*[a-z0-9])?$/i.test(name);
  return validName && (slash === -1 || isSubdomain(key.slice(0, slash).toLowerCase()));
}
