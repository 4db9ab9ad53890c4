import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT } from '../../scripts/support/paths.ts';

/** A new folder with these files in it. A file that starts with #! is executable. */
export function folderWith(files: Record<string, string | Buffer> = {}, folder = mkdtempSync(join(tmpdir(), 'f-'))) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: content.toString().startsWith('#!') ? 0o755 : 0o644 });
  }
  return folder;
}

/** A chart that renders these manifests as they are. `crds` go into crds/, one a file. */
export function chartOf(manifests: string[], crds: string[] = []) {
  return folderWith({
    'Chart.yaml': 'apiVersion: v2\nname: test\nversion: 1.0.0\n',
    ...Object.fromEntries(crds.map((text, index) => [`crds/${index}.yaml`, text])),
    ...Object.fromEntries(
      manifests.flatMap((text, index) => [
        [`raw/${index}`, text],
        [`templates/${index}.yaml`, `{{ .Files.Get "raw/${index}" }}\n`],
      ]),
    ),
  });
}

export const example = (path: string) => join(ROOT, 'examples', path);

export const textOf = (...path: string[]) => readFileSync(join(...path), 'utf8');
