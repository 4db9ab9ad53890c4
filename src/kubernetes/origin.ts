/** Helm 4 names each object's template in this annotation, and takes it out again afterwards. */
export const FILENAME_MARKER = 'postrenderer.helm.sh/postrender-filename';
