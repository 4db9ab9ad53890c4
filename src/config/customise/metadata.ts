import { HOOK } from '../../kubernetes/annotations.ts';
import { isAnnotationKey, isLabelValue } from '../../kubernetes/names.ts';
import { FILENAME_MARKER } from '../../kubernetes/origin.ts';
import type { Refuse } from './refuse.ts';

const KEY_RULE =
  'A key is an optional DNS name and a slash, then up to 63 letters, digits, "-", "_" or ".", with a letter or digit at each end.';

export function readLabels(texts: readonly string[], refuse: Refuse): Map<string, string> {
  const labels = readPairs(texts, refuse);
  for (const [key, value] of labels) {
    if (/[A-Z].*\//.test(key)) refuse(`${key} has capitals before its slash`, 'Write that part in lower case.', [key]);
    if (!isLabelValue(value)) {
      const remedy =
        'A label takes up to 63 letters, digits, "-", "_" or ".", with a letter or digit at each end. An annotation takes any text.';
      refuse(`${key} has a value that Kubernetes refuses`, remedy, [key]);
    }
  }
  return labels;
}

export function readAnnotations(texts: readonly string[], refuse: Refuse): Map<string, string> {
  const annotations = readPairs(texts, refuse);
  for (const key of [HOOK, FILENAME_MARKER].filter((each) => annotations.has(each)))
    refuse(`${key} would change what Helm takes every object for`, 'Annotate single objects with a --patch.', [key]);
  return annotations;
}

function readPairs(texts: readonly string[], refuse: Refuse): Map<string, string> {
  const pairs = new Map<string, string>();
  for (const text of texts) {
    const [key = '', value] = text.split(/=(.*)/s);
    if (value === undefined)
      refuse(`takes KEY=VALUE, not ${JSON.stringify(text)}`, 'For an empty value, end with "=".');
    if (!isAnnotationKey(key)) refuse(`has the invalid key ${JSON.stringify(key)}`, KEY_RULE, [key]);
    if ((pairs.get(key) ?? value) !== value) refuse(`gives ${key} two values`, 'Keep one of the two.');
    pairs.set(key, value);
  }
  return pairs;
}
