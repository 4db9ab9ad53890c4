import type { Path } from '../../../../findings/path.ts';

/** Two items with one key. No item leaves the list until all its pairs are resolved, so the indexes hold. */
export interface Pair {
  readonly list: Path;
  readonly first: number;
  readonly second: number;
}

export type Resolution =
  | {
      /** The index of the one that goes. */
      readonly remove: number;
      readonly done: string;
      /** What else the author may have meant. */
      readonly hint?: string;
      /** The edits that keep the meaning of what goes. */
      readonly prepare?: () => void;
    }
  | { readonly remove?: undefined; readonly because: string };
