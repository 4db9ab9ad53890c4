// The options that name objects by globs.
import type { Acceptance } from '../findings/accepted.ts';
import { UsageFailure } from '../findings/failure.ts';
import type { ObjectGlob } from '../findings/globs.ts';
import { nearest } from '../findings/nearest.ts';
import type { PinnedValue } from '../fixes/fix.ts';
import { FIXES, PIN_NAMES } from '../fixes/index.ts';
import type { OptionName } from './schema.ts';

function patternOf(text: string): ObjectGlob | undefined {
  const [kind, name] = text.split(/\/(.*)/s);
  return kind && name ? { kind, name } : undefined;
}

export function readPatterns(flag: OptionName, texts: readonly string[] = []): ObjectGlob[] {
  return texts.map((text) => {
    const pattern = patternOf(text);
    if (pattern) return pattern;
    throw new UsageFailure(
      `--${flag} takes KIND/NAME, not ${JSON.stringify(text)}`,
      `Write "*" for any, as in --${flag} "Job/*".`,
    );
  });
}

export function readPinnedValues(texts: readonly string[] = []): PinnedValue[] {
  return texts.map((text) => {
    const [, secret, key = '*', oldKey] = /^Secret\/([^/=]+)(?:\/([^/=]+)(?:=([^/=*]+))?)?$/i.exec(text) ?? [];
    if (secret !== undefined && (oldKey === undefined || !key.includes('*'))) return { secret, key, oldKey };
    // The text is not shown, since a user may have put a password after the "=".
    throw new UsageFailure(
      '--pin takes Secret/NAME, Secret/NAME/KEY or Secret/NAME/KEY=OLD',
      'NAME and KEY may be globs. With =OLD, which is the key that the value had before, KEY must be one key.',
    );
  });
}

export function readAcceptances(texts: readonly string[] = []): Acceptance[] {
  const fixes = [...FIXES.map(({ name }) => name), ...PIN_NAMES];
  return texts.map((text) => {
    const [fix = '', objects] = text.split(/=(.*)/s);
    const object = objects === undefined ? undefined : patternOf(objects);
    const refuse = (remedy: string): never => {
      throw new UsageFailure(`--accept takes FIX or FIX=KIND/NAME, not ${JSON.stringify(text)}`, remedy);
    };
    if (!/^[a-z*][a-z*-]*$/.test(fix) || (objects !== undefined && !object))
      refuse('FIX is the name in brackets that ends a warning, as in --accept "conform=Deployment/*".');
    // The steps around the fixes warn too, so only a slip of a fix's name is known to be wrong.
    const meant = fix.includes('*') ? undefined : nearest(fix, fixes);
    if (meant !== undefined && meant !== fix && !meant.startsWith(`${fix}-`)) refuse(`Did you mean ${meant}?`);
    return { fix, object };
  });
}
