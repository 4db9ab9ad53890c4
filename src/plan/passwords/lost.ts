// A draw that the release lacks is a new password, unless an old one is going away beside it.
import { isBinary } from './encodings.ts';
import type { Evidence } from './evidence.ts';
import { isInMetadata, isInSecret } from './places.ts';
import { nameOfPlace, refuse } from './refusal.ts';
import { chartOf, type OldPlace, type Release } from './release.ts';
import { areAlike, BCRYPT, PASSWORD_NAME, PEM, randomWordsIn } from './shapes.ts';
import type { Site } from './sites.ts';

/** `site` holds a draw that the release lacks. `stays` says whether a text is anywhere in the final manifests. */
export function refuseIfLost(site: Site, release: Release, evidence: Evidence, stays: (text: string) => boolean): void {
  const isLost = (old: OldPlace): boolean => passwordsIn(old).some((password) => !stays(password));
  if (release.at(site).some(isLost) || evidence.doubts.get(site)?.some((text) => !stays(text))) {
    refuse(site, "the text there has changed too much to tell where the release's password belongs");
  }
  const former = release.formerOf(site.object);
  const mayBeIt = (old: OldPlace): boolean => {
    if (isInMetadata(old)) return false;
    if (!isInSecret(old)) return /pass|pwd/i.test(old.name) && areAlike(old.name, site.name);
    if (former.includes(old.object)) return !isOfOtherSort(old, site);
    const isReplaced = former.length === 0 && release.isDropped(old.object);
    return areAlike(old.name, site.name) || (isReplaced && chartOf(old.object) === chartOf(site.object));
  };
  const lost = release.gone().find((old) => mayBeIt(old) && isLost(old));
  if (lost) refuse(site, `drops ${nameOfPlace(lost)}, which may be the same password under another name`);
}

/** An `ADMIN_PASSWORD` that goes is not an `ENCRYPTION_KEY` of another length that comes. */
function isOfOtherSort(old: OldPlace, site: Site): boolean {
  const [sort, other] = [old, site].map(({ name }) =>
    name
      .toLowerCase()
      .match(/pass|key|token|salt|cookie/g)
      ?.at(-1),
  );
  return sort !== undefined && other !== undefined && sort !== other && old.text.length !== site.text.length;
}

function passwordsIn({ name, text }: OldPlace): string[] {
  if (text.search(PEM) !== -1 || text.search(BCRYPT) !== -1) return randomWordsIn(text);
  const isWhole = isBinary(text) || (PASSWORD_NAME.test(name) && /^\S+$/.test(text) && !text.includes('://'));
  return isWhole ? [text] : [...randomWordsIn(text), ...(/(?<=:\/\/[^\s/:@]*:)[^\s@$]+(?=@)/.exec(text) ?? [])];
}
