import type { Path } from '../findings/path.ts';
import type { Value } from '../yaml/value.ts';
import type { Files } from './files.ts';

/** The options of one config file, one command line, or one half of a release's record. */
export interface Layer {
  /** As they were given, not yet checked. */
  readonly given: Readonly<Record<string, unknown>>;
  /** Where the files that it names are read. */
  readonly files: Files;
  /** Where a relative path inside one of its values starts. The default is the working folder. */
  readonly folder?: string;
  /** It holds a command's own defaults, which the user did not give. */
  readonly isDefault?: true;
  /** Config files gave it, so its lists add to those below. A flag's list replaces them. */
  readonly isConfig?: true;
  /** The file and line of a key or of a part of its value. Flags have none. */
  locate?(path: Path): string;
}

/** One item of an option's list, or the whole value of an option that takes no list. */
export interface Item {
  readonly value: Value;
  /** As a config file writes it: the value, with its files where it carries them. */
  readonly given: Value;
  readonly layer: Layer;
  /** Where the files that it names are read, and where a relative path inside it starts. */
  readonly files: Files;
  readonly folder: string;
  /** The file and line of a part of it. A flag has none. */
  locate(path?: Path): string | undefined;
}
