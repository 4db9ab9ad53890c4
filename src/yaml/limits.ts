export const MAX_INPUT_BYTES = 256 * 1024 * 1024;
export const MAX_DEPTH = 500;

export const TOO_DEEP = `the YAML is nested more than ${MAX_DEPTH} levels deep`;

/** Whether aliases have multiplied a document past what Go's reader takes. Both sizes are in nodes. */
export function aliasesExplode(written: number, copied: number): boolean {
  return copied > Math.min(1000 + 100 * written, 1_200_000);
}
