// The time differs between renders too, but only when a second ends between them. Only Argo CD's host keeps it.
import { byPosition } from './spot.ts';

const WRITTEN_TIME = /\d{4}-\d\d-\d\d[T _-]\d\d[:-]\d\d[:-]\d\d(?:\.\d+)?(?: [+-]\d{4} \w+ m=\+[\d.]+)?/;
const LONG_NUMBER = /(?<![A-Za-z\d])\d{10,19}(?![A-Za-z\d])/;
const TIME = new RegExp(`${WRITTEN_TIME.source}|${LONG_NUMBER.source}`, 'g');
const DAY = 86_400_000;

/** What may be a time. A long number need not be one. */
export function timesIn(text: string): string[] {
  return text.match(TIME) ?? [];
}

export function withoutTimes(text: string): string {
  return text.replace(TIME, '\0');
}

/** Gives each sample the times of the first. */
export function withOneClock(samples: readonly string[], now: number): readonly string[] {
  const isTime = (text: string): boolean => /\D/.test(text) || isNear(text, now);
  const times = byPosition(samples.map((sample) => sample.match(TIME)?.filter(isTime) ?? []));
  if (!times) return samples;
  return samples.map((sample) => {
    let position = 0;
    return sample.replace(TIME, (text) => (isTime(text) ? (times[position++]?.[0] ?? text) : text));
  });
}

/** Seconds since 1970, perhaps with a fraction, or `20260131235959`. */
function isNear(digits: string, now: number): boolean {
  const date = Date.parse(digits.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)\d{2,}$/, '$1-$2-$3T$4:00Z'));
  return [Number(digits.slice(0, 10)) * 1000, date].some((time) => Math.abs(time - now) < DAY);
}
