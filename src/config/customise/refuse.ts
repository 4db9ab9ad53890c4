import type { Path } from '../../findings/path.ts';

/** Ends the run over one option. `problem` follows the option's name, and `path` leads into its value. */
export type Refuse = (problem: string, remedy: string, path?: Path) => never;
