export interface CustomiseOptions {
  readonly labels: ReadonlyMap<string, string>;
}
