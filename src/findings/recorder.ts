import { acceptanceCovers, type Acceptance } from './accepted.ts';
import { Failure } from './failure.ts';
import type { Finding, Subject } from './finding.ts';

/** Takes the findings of one fix or step, and labels them with its name. */
export class Recorder {
  constructor(
    private readonly step: string,
    private readonly findings: Finding[],
    readonly tellsResults: boolean,
  ) {}

  add(finding: Omit<Finding, 'fix'>): void {
    this.findings.push({ fix: this.step, ...finding });
  }

  /** A change that is no edit of a field, such as an object joining the stream. */
  change(message: string, subject?: Subject): void {
    this.add({ level: 'change', message, subject });
  }

  warn(message: string, remedy: string, subject?: Subject): void {
    this.add({ level: 'warning', message, remedy, subject });
  }
}

/** The findings of one run, in the order that they were made. */
export class Findings {
  readonly all: Finding[] = [];
  /** The warnings that the user has read. */
  acceptances: readonly Acceptance[] = [];
  /** By step: what must be said beside its remedies for the user to be able to follow them. */
  readonly advice = new Map<string, string>();

  /** `tellsResults` gives each change its `after`. Only a report shows that, and making sure that it is no secret takes time. */
  constructor(private readonly tellsResults = true) {}

  /** Runs one step with a recorder of its own. A failure that leaves the step gets its name too. */
  step<T>(name: string, run: (recorder: Recorder) => T): T {
    const label = (error: unknown): never => {
      if (error instanceof Failure) error.step ??= name;
      throw error;
    };
    try {
      const result = run(new Recorder(name, this.all, this.tellsResults));
      return result instanceof Promise ? (result.catch(label) as T) : result;
    } catch (error) {
      return label(error);
    }
  }

  include(findings: readonly Finding[]): void {
    for (const finding of findings) this.all.push(finding);
  }

  /** What fails outside every step has to do with how we were called. */
  fail({ earlier, step = 'options', message, remedy, site }: Failure): void {
    const advice = this.advice.get(step);
    const whole = advice === undefined ? remedy : `${remedy}\n${advice}`;
    this.include([...earlier, { fix: step, level: 'error', message, remedy: whole, ...site }]);
  }

  at(level: Finding['level']): Finding[] {
    return this.all.filter((finding) => finding.level === level);
  }

  isAccepted(finding: Finding): boolean {
    return this.acceptances.some((acceptance) => acceptanceCovers(acceptance, finding));
  }

  /** Those that are not accepted. */
  listedWarnings(): Finding[] {
    return this.at('warning').filter((warning) => !this.isAccepted(warning));
  }
}
