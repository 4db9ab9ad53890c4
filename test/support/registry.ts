import { createHash } from 'node:crypto';
import { serve } from './relay.ts';

/** Just enough of an OCI registry to pull one chart from. */
export async function registryOf(archive: Buffer) {
  const blobs = new Map<string, Buffer>();
  const describe = (mediaType: string, content: Buffer) => {
    const digest = `sha256:${createHash('sha256').update(content).digest('hex')}`;
    blobs.set(digest, content);
    return { mediaType, digest, size: content.length };
  };
  const config = describe(
    'application/vnd.cncf.helm.config.v1+json',
    Buffer.from('{"name":"test","version":"1.0.0","apiVersion":"v2"}'),
  );
  const layers = [describe('application/vnd.cncf.helm.chart.content.v1.tar+gzip', archive)];
  const manifest = describe(
    'application/vnd.oci.image.manifest.v1+json',
    Buffer.from(JSON.stringify({ schemaVersion: 2, config, layers })),
  );
  return serve(({ url }, response) => {
    const digest = url!.includes('/manifests/') ? manifest.digest : url!.split('/').at(-1)!;
    const content = blobs.get(digest) ?? Buffer.from('{"tags":["1.0.0"]}');
    response
      .writeHead(200, {
        'Content-Type': manifest.mediaType,
        'Docker-Content-Digest': digest,
        'Content-Length': content.length,
      })
      .end(content);
  });
}
