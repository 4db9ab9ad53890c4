// The Helm processes of one command, and the private folder that they share with it.
import { once } from 'lodash-es';
import { Failure } from '../../findings/failure.ts';
import { setUpRelay, type RelaySetup } from '../../helm/relay.ts';
import { listen, type Listener } from '../../system/channel.ts';
import { Children, type Ended, type StartOptions } from '../../system/children.ts';
import { Scratch } from '../../system/scratch.ts';

/** Helm has failed, and has told the user why itself. */
export class HelmExit extends Error {
  constructor(readonly status: number) {
    super(`Helm exited with ${status}`);
  }
}

/** A Helm that has rendered the chart, has written nothing yet, and waits for its post-renderer. */
export interface Rendered {
  readonly manifests: Buffer;
  /** Lets Helm go on with these manifests. */
  deliver(output: string): Promise<Ended>;
  /** Awaits work that Helm's going on depends on. Where that fails, or a signal comes, Helm is abandoned. */
  during<T>(work: Promise<T>): Promise<T>;
  /** Ends Helm without a word from it. */
  abandon(): Promise<void>;
}

export class HelmRuns {
  /** Known once a Helm has run the relay. */
  major: 3 | 4 | undefined;
  readonly program: string;
  readonly children = new Children();
  readonly scratch: Scratch;
  private listener: Listener | undefined;

  constructor(readonly env: NodeJS.ProcessEnv) {
    this.program = env.HELM_BIN || 'helm';
    this.scratch = new Scratch();
    // Helm dies of a signal while its plugin runs, and leaves the plugin running.
    if (env.HELM_PLUGIN_NAME === 'fixup') this.children.endWithParent();
  }

  private readonly relay = once((askMajor: () => 3 | 4): RelaySetup => setUpRelay(this.scratch, this.env, askMajor));

  get hasRendered(): boolean {
    return this.major !== undefined;
  }

  run(args: readonly string[], captures?: StartOptions['captures']): Promise<Ended> {
    return this.children.start(this.program, args, { env: this.env, captures }).ended;
  }

  /** For a step that only reads. Helm's stderr is the user's, and its failure ends the command. */
  async output(args: readonly string[]): Promise<Buffer> {
    const { status, stdout } = await this.children.unlessStopped(this.run(args, 'stdout'));
    if (status !== 0) throw new HelmExit(status);
    return stdout;
  }

  /** Starts Helm with the relay as its post-renderer. Gives its ending if it ends before it has rendered. */
  async render(
    [verb = '', ...args]: readonly string[],
    askMajor: () => 3 | 4,
    captures?: StartOptions['captures'],
  ): Promise<Rendered | Ended> {
    const { flags, env } = this.relay(askMajor);
    this.listener ??= await listen(this.scratch.folder);
    const asked = this.listener.next();
    const helm = this.children.start(this.program, [verb, ...flags, ...args], { env, captures });
    const first = await Promise.race([asked, helm.ended]);
    if ('status' in first) {
      if (first.status !== 0) return first;
      throw new Failure(`${this.program} ended without running its post-renderer`, 'Check that HELM_BIN names Helm.');
    }
    this.major = first.text.toString('latin1', 0, 1) === '4' ? 4 : 3;
    const abandon = async (): Promise<void> => {
      helm.kill();
      first.refuse();
      await helm.ended;
    };
    const during = <T>(work: Promise<T>): Promise<T> =>
      this.children.unlessStopped(work).catch(async (error: unknown) => {
        await abandon();
        throw error;
      });
    // A Helm that got a signal while it rendered would still make a revision, and only then give up.
    await during(Promise.resolve());
    const deliver = (output: string): Promise<Ended> => {
      first.answer(output);
      return helm.ended;
    };
    return { manifests: first.text.subarray(1), deliver, during, abandon };
  }

  close(): void {
    this.listener?.close();
    this.scratch.remove();
    this.children.close();
  }
}
