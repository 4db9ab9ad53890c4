// Whether `name.OLD` stands as a host. The same two words can be a Java package, a file or a table.
import type { Resource } from '../../resource.ts';
import { matchAt, type Mention } from './mentions.ts';
import { nameOfValue } from './names.ts';

/** The text before a name is read only this far, so each mention costs the same however long the string is. */
const REACH = 256;

/** The labels before the namespace. A variable may stand for some. */
const LABELS = /(?<=((?:[\w.*%$-]|\$\{\w{1,64}\}|\$\(\w{1,64}\)){0,253}))/y;
const IN_URL = /(?<!\bfile:\/?)\/\/$|\/dev\/(?:tcp|udp)\/$|@$/;
const PORT = /:(?:\d{1,5}(?![\w-]|\.\w)|[$%{])/y;
const IS_A_KEY = /["']?(?:[ \t]{0,8}=|:(?:\s|$))/y;
const SQL_TABLE = /(?:^|\s)(?:from|join|into|update|table)\s{1,32}["`]?$/i;
const ENDS_VALUE = /\.?["']?[ \t]{0,8}(?:$|[\r\n,;#\]})/])|["']/y;

/** What leads up to a value: `key=`, `key: [` or a line's start, then the earlier items of a list. */
const VALUE_START =
  /(?:^\s*(?:- +)?|([\w.-]{1,64})["']?\s{0,8}[=:]\s{0,8})[["']{0,3}(?:[\w.:/-]{1,253}["']?[,;]\s{0,8}["']?){0,8}$/;
const WORD_BEFORE = /([\w.-]{1,64})\s{1,8}["']?$/;
const NETWORK_COMMAND =
  /\b(?:curl|wget|nc|ncat|netcat|nslookup|dig|ping|telnet|ssh|getent hosts|wait-for[\w.-]{0,16})(?: {1,8}(?:-[\w=-]{1,32}|\d{1,5})){0,8} {1,8}["']?$/;
const HOST_WORD =
  /(?:host(?:name)?|addr(?:ess)?|ur[li]|endpoint|server|dns(?:.?name)?|common.?name|domain|fqdn|peer|seed|broker|upstream|target|service(?:.?name)?|svc|proxy|join|^-h|^san)(?:e?s)?$/i;
const OTHER_WORD =
  /(?:table|schema|view|from|logger|log.?name|class(?:.?name)?|package|module|file(?:.?name)?|path|dir|key|property|metric(?:.?name)?|prefix|topic|queue|subject|channel|index|bucket|label|tag|group|scope|role|user(?:.?name)?|(?:^|[-_.])id)(?:e?s)?$/i;
/** One pod of a headless Service, or all of them. */
const POD_LABEL = /^(?:\*|[\w-]*-\d+|.*[$%].*)\.[^.]+\.$/;

export function standsAsHost(resource: Resource, { path, text, index, from }: Mention): boolean {
  const labels = matchAt(LABELS, text, index)?.[1] ?? '';
  const start = index - labels.length;
  const end = index + from.length;
  const reached = text.slice(Math.max(0, start - REACH), start);
  const before = reached.slice(reached.lastIndexOf('\n') + 1);
  if (IN_URL.test(before)) return true;
  if (/[/\\]$/.test(before)) return false;
  if (matchAt(PORT, text, end)) return true;
  if (matchAt(IS_A_KEY, text, end) || SQL_TABLE.test(reached)) return false;
  if (NETWORK_COMMAND.test(before)) return true;

  const value = VALUE_START.exec(before);
  if (!value) return HOST_WORD.test(WORD_BEFORE.exec(before)?.[1] ?? '');
  const name = value[1] ?? nameOfValue(resource, path);
  if (HOST_WORD.test(name)) return true;
  if (OTHER_WORD.test(name) || !matchAt(ENDS_VALUE, text, end)) return false;
  return labels.indexOf('.') === labels.length - 1 || POD_LABEL.test(labels);
}
