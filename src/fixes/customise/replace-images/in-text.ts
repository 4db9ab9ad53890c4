// Images in free text: arguments, environment values and config files.
import type { Path } from '../../../findings/path.ts';
import {
  hostOf,
  isRegistryHost,
  looksLikeRegistry,
  parseImage,
  type ImageReference,
} from '../../../kubernetes/images.ts';
import { isFileName, namesImage, namesImageRegistry, namesRegistry, type ImageMention } from './mention.ts';

/** A comment line, or a run of the characters that a reference can hold. */
const TOKEN = /^[ \t]*#.*|[\w.:/@+~-]+/gm;
const URL_END = /[^\s"'`]*/y;
/** What may stand next to a whole reference. After anything else, it is a part of a pattern or of a longer text. */
const OPENS = /^$|[\s"'`=,;|>[({]/;
const CLOSES = /^$|[\s"'`,;|<\\\])}]/;
/** `--flag=`, `key: "` and the like, at the end of the text before a value. */
const OWN_NAME = /([\w.-]+)\\?["']?(?:[ \t]*[:=][ \t]*|[ \t]+)\\?["']?$/;
export const VERSION = /^(?:v?\d+\.\d+|v\d+$|latest$)/;
/** Labels, taints and extended resources are written `example.com/key:value` too. */
const KUBERNETES_DOMAIN = /(?:^|\.)(?:kubernetes\.io|k8s\.io|x-k8s\.io)$/;
const TAINT_EFFECT = /^(?:NoSchedule|PreferNoSchedule|NoExecute)$/;

/** `name` is what the text as a whole is called: its key, its variable, or the flag before it. */
export function mentionsInText(path: Path, text: string, name: string): ImageMention[] {
  const mentions: ImageMention[] = [];
  const fallback = text.trim().includes('\n') ? '' : name;
  let done = 0;
  for (const { 0: run, index } of text.matchAll(TOKEN)) {
    if (index < done || !/[./:]/.test(run) || run.includes('#')) continue;
    if (run.includes('://')) {
      URL_END.lastIndex = index;
      done = index + (URL_END.exec(text)?.[0].length ?? 0);
      const image = run.startsWith('docker://') && parseImage(run.slice('docker://'.length));
      if (image) mentions.push({ path, index, image, verdict: 'possible' });
      continue;
    }
    const word = /[.:]$/.test(run) ? run.slice(0, -1) : run;
    const before = text.slice(Math.max(index - 80, 0), index);
    if (!/[/:]/.test(word) && !looksLikeRegistry(word) && !/registry/i.test(`${fallback} ${before}`)) continue;
    const next = text.charAt(index + run.length);
    // It is the key of a label, or of some other setting.
    if (next === '=') continue;
    const isWhole = OPENS.test(before.slice(-1)) && CLOSES.test(next);
    const ownName = OWN_NAME.exec(before)?.[1] ?? fallback;
    const judged = judge(word, isWhole, ownName);
    if (judged) mentions.push({ path, index, name: ownName, ...judged });
  }
  return mentions;
}

function judge(word: string, isWhole: boolean, name: string): Pick<ImageMention, 'image' | 'verdict'> | undefined {
  const image = isWhole ? parseImage(word) : undefined;
  if (!image) {
    const host = hostOf(word.replace(/^\w*:-/, ''));
    const isSuspect = looksLikeRegistry(host ?? '') || (!isWhole && namesImage(name) && word.includes('/'));
    return isSuspect ? { image: undefined, verdict: 'possible' } : undefined;
  }
  const host = hostOf(image.name);
  if (isFileName(image.name)) return undefined;
  const isVersioned = image.tag !== undefined || image.digest !== undefined;
  if (host !== undefined && isVersioned) {
    const verdict = namesImage(name) ? 'image' : judgeUnnamed(image, host);
    return verdict && { image, verdict };
  }
  if (namesImage(name) && isVersioned) return { image, verdict: 'likely' };
  if (namesImage(name) && image.name.includes('/')) return { image, verdict: 'possible' };
  const isOfImages = namesImageRegistry(name) || (namesRegistry(name) && looksLikeRegistry(host ?? image.name));
  if (isOfImages && isRegistryHost(host ?? image.name)) return { image, verdict: 'registry' };
  const isSuspect =
    host === undefined
      ? image.digest !== undefined || (/^[a-z][\w-]*\/[^/]+$/.test(image.name) && VERSION.test(image.tag ?? ''))
      : looksLikeRegistry(host);
  // `IMAGE_WORKER=shop/worker:1.0` says it too, though `IMAGE_PROXY=proxy:8080` does not.
  const isCalledOne = host === undefined && /(?<![a-z])image(?![a-z])/i.test(name);
  return isSuspect ? { image, verdict: isCalledOne ? 'likely' : 'possible' } : undefined;
}

/** A reference with a host and a tag or digest, which nothing calls an image. */
function judgeUnnamed({ name, tag = '', digest }: ImageReference, host: string): ImageMention['verdict'] | undefined {
  if (digest !== undefined || looksLikeRegistry(host)) return 'image';
  // "conf.d/site:ro" starts with a folder, and "10.0.0.0/8:80" with a network.
  const isHostName = /\.[a-z]{2,}$|:\d+$|^localhost$/.test(host);
  if (!isHostName || KUBERNETES_DOMAIN.test(host) || TAINT_EFFECT.test(tag)) return undefined;
  return VERSION.test(tag) || name.split('/').length > 2 ? 'image' : 'possible';
}
