export const MAX_INPUT_BYTES = 256 * 1024 * 1024;
export const MAX_DEPTH = 500;
// Memory goes by the parts that are held, and not by bytes. With these, a run at every limit fits into 2 GiB.
export const MAX_DOCUMENTS = 100_000;
/** The keys and list items of a stream that are read. Those of a schema that is passed over are not. */
export const MAX_ENTRIES = 2_000_000;
/** Those of one text that `yaml` parses, which takes ten times the memory while it does. */
export const MAX_PARSED_ENTRIES = 300_000;

export const SPLIT_IT = 'Split the release into smaller ones.';

export const TOO_MANY = `the input holds more than ${MAX_ENTRIES / 1e6} million keys and list items`;
export const TOO_DEEP = `the YAML is nested more than ${MAX_DEPTH} levels deep`;

/** Whether aliases have multiplied a document past what Go's reader takes. Both sizes are in nodes. */
export function aliasesExplode(written: number, copied: number): boolean {
  return copied > Math.min(1000 + 100 * written, 1_200_000);
}
