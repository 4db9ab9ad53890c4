import { UsageFailure } from '../findings/failure.ts';
import { isNamespaceName } from './names.ts';

/** The release namespace. A run needs it only when something asks. */
export class ReleaseNamespace {
  constructor(
    readonly name: string | undefined,
    /** How to tell us, where it is not known. */
    private readonly remedy: string,
  ) {}

  /** Stops the run where it is not known. */
  required(): string {
    if (!this.name) throw new UsageFailure('the release namespace is not known', this.remedy);
    return checkedNamespace(this.name);
  }
}

export function checkedNamespace(name: string): string {
  if (isNamespaceName(name)) return name;
  const remedy = 'A namespace is 1 to 63 lower-case letters, digits and inner hyphens.';
  throw new UsageFailure(
    name === '' ? 'the namespace is empty' : `${JSON.stringify(name)} is not a valid namespace`,
    remedy,
  );
}
