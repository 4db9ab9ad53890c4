// The time differs between renders too, but only when a second ends between them. Only Argo CD's host keeps it.
import { byPosition } from './spot.ts';

const WRITTEN_TIME = /\d{4}-\d\d-\d\d[T _-]\d\d[:-]\d\d[:-]\d\d(?:\.\d+)?(?: [+-]\d{4} \w+ m=\+[\d.]+)?/;
const LONG_NUMBER = /(?<![A-Za-z\d])\d{10,19}(?![A-Za-z\d])/;
const TIME = new RegExp(`${WRITTEN_TIME.source}|${LONG_NUMBER.source}`, 'g');
/** The first ten digits count seconds, or hours as in `20260131235959`. Two draws are this near once in five million. */
const NEAR = 1000;
const FARTHEST_ZONE = 15 * 3_600_000;

/** What may be a time. A long number need not be one. */
export function timesIn(text: string): string[] {
  return text.match(TIME) ?? [];
}

export function withoutTimes(text: string): string {
  return text.replace(TIME, '\0');
}

/** Gives each sample the times of the first. */
export function withOneClock(samples: readonly string[]): readonly string[] {
  const times = byPosition(samples.map(timesIn)) ?? [];
  return samples.map((sample) => {
    let position = 0;
    return sample.replace(TIME, (text) => {
      const all = times[position++];
      return all && isOneTime(all) ? (all[0] ?? text) : text;
    });
  });
}

function isOneTime(texts: readonly string[]): boolean {
  const [first = 0, ...others] = texts.map((text) => Number(text.slice(0, 10)));
  return Number.isNaN(first) || others.every((other) => Math.abs(other - first) < NEAR);
}

/** Whether it is the time of the render itself, in any zone, and not one that is reckoned from that. */
export function isAboutNow(time: string, now: number): boolean {
  const [, year, month, day, hour] = /^(\d{4})-?(\d\d)-?(\d\d)\D?(\d\d)/.exec(time) ?? [];
  const readings = [Date.parse(`${year}-${month}-${day}T${hour}:00Z`), Number(time.slice(0, 10)) * 1000];
  return readings.some((reading) => Math.abs(reading - now) < FARTHEST_ZONE);
}
