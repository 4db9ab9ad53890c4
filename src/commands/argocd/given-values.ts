// The values that Helm is given, for pin-secrets: they tell which password a hash is of, and when a checksum must change.
import { join } from 'node:path';
import { attempt, isError, mapValues, once } from 'lodash-es';
import type { ChartInput } from '../../fixes/pin/pin.ts';
import { readData } from '../../yaml/data.ts';
import type { Fields, Value } from '../../yaml/value.ts';
import type { Parameters } from './parameters.ts';
import type { Repository } from './repository.ts';
import { findValuesFiles } from './values-files.ts';

/** The sources stand side by side and are not merged. Few charts need them, so they are read on demand. */
export function chartInputOf(parameters: Parameters, repository: Repository): ChartInput {
  const { valuesFiles, ignoresMissingFiles, values = '', set, setString, setFile } = parameters;
  const config = once((): Fields => ({
    files: findValuesFiles(valuesFiles, repository, ignoresMissingFiles).map((file) => dataIn(repository.read(file))),
    values: dataIn(Buffer.from(values)),
    set: [set, setString, mapValues(setFile, (path) => repository.read(repository.resolve(path)).toString())],
  }));
  const own = join(repository.folder, 'values.yaml');
  const defaults = once((): Fields => ({ values: repository.kind(own) ? dataIn(repository.read(own)) : null }));
  return {
    version: '',
    get config(): Fields {
      return config();
    },
    get defaults(): Fields {
      return defaults();
    },
  };
}

/** Helm has taken the file, so one that we cannot read counts as text. */
function dataIn(content: Buffer): Value {
  const data = attempt(() => readData(content, 'values'));
  return isError(data) ? content.toString() : data;
}
