import { dirname, isAbsolute, join } from 'node:path';
import { Failure, UsageFailure } from '../../findings/failure.ts';
import { MAX_PATCH_BYTES, MAX_PATCHES } from '../../patch/limits.ts';
import type { Files } from '../files.ts';
import { documentsOf, type LineNamer } from './documents.ts';
import type { Given } from './given.ts';

/** What one run has read so far. */
export interface Spent {
  bytes: number;
  patches: number;
}

const SPLIT = 'Take out what is not needed, or split the release.';

/** Reads the files and texts that one folder's patches name, within the limits of the run. */
export class Reading {
  constructor(
    readonly files: Files,
    readonly folder: string,
    private readonly spent: Spent,
  ) {}

  pathOf(name: string): string {
    return isAbsolute(name) ? name : join(this.folder, name);
  }

  beside(file: string): Reading {
    return new Reading(this.files, dirname(file), this.spent);
  }

  /** `location` is where the file is named. */
  text(path: string, location: string | undefined): string {
    return decoded(this.bytes(path, location), path);
  }

  file(path: string, location: string | undefined): Given[] {
    const bytes = this.bytes(path, location);
    this.spend(bytes.length, () => path);
    return documentsOf(decoded(bytes, path), (line) => `${path}:${line}`);
  }

  /** The documents of a string. One inside a file has been counted with that file, but aliases can repeat it. */
  embedded(text: string, nameLine: LineNamer, trims = false): Given[] {
    this.spend(text.length, () => nameLine(1));
    return documentsOf(withLineFeeds(trims ? text.trimEnd() : text), nameLine, trims);
  }

  count(patches: number, at: Given): void {
    if ((this.spent.patches += patches) > MAX_PATCHES)
      at.fail(
        `there are more than ${MAX_PATCHES} patches and operations`,
        `One patch with a target can change many objects. ${SPLIT}`,
      );
  }

  private spend(bytes: number, locate: () => string): void {
    if ((this.spent.bytes += bytes) > MAX_PATCH_BYTES)
      throw new UsageFailure(`the patches are over ${MAX_PATCH_BYTES / 2 ** 20} MiB in all`, SPLIT, {
        location: locate(),
      });
  }

  private bytes(path: string, location: string | undefined): Buffer {
    try {
      return this.files.read(path);
    } catch (error) {
      throw error instanceof Failure ? new UsageFailure(error.message, error.remedy, { location }) : error;
    }
  }
}

function decoded(bytes: Buffer, path: string): string {
  try {
    return withLineFeeds(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    throw new UsageFailure(`${path} is not UTF-8`, 'Save it as UTF-8.');
  }
}

function withLineFeeds(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n');
}
