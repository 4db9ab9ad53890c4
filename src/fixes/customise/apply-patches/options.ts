export interface PatchOptions {
  readonly patches: readonly unknown[];
}
